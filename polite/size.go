package polite

// What the cache charges for an origin. These are upper estimates, which
// TestCacheSizeBoundsMemory compares with the heap.

import (
	"bytes"
	"crypto/tls"
	"errors"
	"strings"

	"github.com/robots/robots"
)

func originSize(o *origin) int {
	const perOrigin, perKey = 1200, 128 // structs, channels, and slots in the map
	size := perOrigin + perKey + len(o.key.host)
	for _, alias := range o.aliases {
		size += perKey + len(alias.host)
	}
	if s := o.state; s != nil && s.good != nil {
		size += s.good.size
	}
	if s := o.state; s != nil && s.failure != nil {
		size += errorSize(s.failure)
	}
	return size
}

// rulesSize returns the bytes that the File parsed from body, and group, can come to hold.
func rulesSize(body []byte, group *robots.Group) int {
	const (
		perByte         = 3   // copies of the text
		perLine         = 100 // tables
		worstPerByte    = 12  // both together, for a file of very short lines
		perWildcardByte = 16  // the automaton that inner wildcards may later need
	)
	lines := max(bytes.Count(body, []byte("\n")), bytes.Count(body, []byte("\r")))
	size := min(perByte*len(body)+perLine*lines, worstPerByte*len(body))
	for rule := range group.Rules() {
		canonical := rule.Canonical()
		size += 2 * max(len(canonical)-len(rule.Pattern), 0) // escaping can treble a rule
		if strings.Contains(strings.TrimRight(canonical, "*"), "*") {
			size += perWildcardByte * len(canonical)
		}
	}
	return size
}

func errorSize(err error) int {
	const perCertificate, perCertificateByte = 2048, 8 // once parsed
	size := 2 * len(err.Error())                       // a wrapped error holds its text twice
	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		for _, certificate := range bad.UnverifiedCertificates {
			size += perCertificate + perCertificateByte*len(certificate.Raw)
		}
	}
	return size
}
