package cache

// What the cache charges for an origin: what it holds, and the tables that later
// verdicts can make it build. TestCacheSizeBoundsMemory compares this with the heap.

import (
	"crypto/tls"
	"errors"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/ext"
)

func itemSize(origin Origin, e *Entry) int {
	const perItem = 330 // structs, and a slot in a map that churn leaves mostly empty
	size := perItem + len(origin.Host)
	if e.Good != nil {
		size += e.Good.size
		if list := e.Good.text.sitemaps.Load(); list != nil {
			size += list.size
		}
		if policy := e.Good.text.policy.Load(); policy != nil {
			size += policy.size
		}
	}
	if e.Failure != nil {
		size += errorSize(e.Failure)
	}
	return size
}

// tdmRepSize allows for the file, and for a Group with an automaton for each of its items.
func tdmRepSize(file *tdmRep) int {
	const perFile, perByte = 400, 20
	if file == nil {
		return 0
	} else if file.err != nil {
		return perFile + errorSize(file.err)
	}
	return perFile + perByte*len(file.data)
}

// allocated allows for the allocator, which rounds a size up to its class, or to whole pages.
func allocated(size int) int {
	switch {
	case size > 32<<10:
		return size + 8<<10
	case size > 2<<10:
		return size + size/5
	}
	return size + size/8 + 8
}

func copySize(g *Copy) int {
	const perCopy, perRate = 380, 64
	return perCopy + allocated(len(g.Source.URL)) + allocated(len(g.text.data)) + perRate*len(g.rates) + groupSize(g.Group)
}

// groupSize also compiles the rules, after which the Group no longer holds its File.
func groupSize(group *robots.Group) int { return allocated(group.Compile()) }

func errorSize(err error) int {
	const perError, perCertificate, perCertificateByte = 256, 2048, 8 // once parsed
	size := perError + 2*len(err.Error())                             // A wrapped error holds its text twice.
	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		for _, certificate := range bad.UnverifiedCertificates {
			size += perCertificate + perCertificateByte*len(certificate.Raw)
		}
	}
	return size
}

func sitemapsSize(sitemaps []string) int {
	const perList, perURL = 32, 32
	size := perList
	for _, u := range sitemaps {
		size += perURL + allocated(len(u))
	}
	return size
}

// policySize allows for the policy's own copy of the crawler's rules, the training
// tokens' rules, and a table for each preference line, full of one-letter labels.
func policySize(file *robots.File, group *robots.Group, agents []string) int {
	const perPolicy, perLine, perValueByte = 600, 700, 48
	size := perPolicy + groupSize(group)
	if token := file.Group(ext.TrainingToken); token.Agent() != "*" {
		size += groupSize(token)
	}
	for _, name := range agents {
		if known, _ := crawlers.Lookup(name); known.TrainingToken != "" {
			size += groupSize(file.Group(known.TrainingToken))
		}
	}
	for record := range file.Records() {
		if ext.IsPreference(record.Key) {
			size += perLine + perValueByte*len(record.Value)
		}
	}
	return size
}
