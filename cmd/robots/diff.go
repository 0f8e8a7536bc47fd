package main

import (
	"cmp"
	"context"
	"flag"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
)

var diffCommand = command{
	name:    "diff",
	usage:   "[flags] OLD NEW",
	summary: "say what an edit to a robots.txt changes for each crawler",
	help: `Diff compares the meaning of two files or URLs; either may be - for standard
input. For each crawler it lists what became blocked or allowed, with an example
URL and the deciding line on each side, then changed delays, AI preferences, other
records and sitemaps. Reordering, redundant rules and other ways to write a path
are no change. A well-known crawler is compared as it reads the file, named or not.
With -urls it also counts, for each rule, those of your URLs that crawlers lose or gain.

The exit status is 0, with no output, only if it has proved that nothing changed.

  robots diff https://example.com public/robots.txt
  robots diff https://example.com public/robots.txt -urls sitemap.xml
  git show HEAD:robots.txt | robots diff - robots.txt`,
	setup: func(flags *flag.FlagSet) action {
		urls := newURLFlags(flags)
		all := flags.Bool("all", false, "name every crawler, and list every one of your URLs that changes")
		asJSON := flags.Bool("json", false, "print JSON Lines")
		return func(ctx context.Context, con *console, args []string) error {
			report, err := compareSources(ctx, con, args, urls)
			if err != nil {
				return err
			} else if report.Same() && report.shifts == nil {
				return urls.finish(con, nil)
			}
			report.lister.All = *all
			return urls.finish(con, cmp.Or(con.printReport(report, *asJSON), errFound))
		}
	},
}

// A diffReport is all that diff prints.
type diffReport struct {
	phrase.Diff
	lister  phrase.Lister
	hasURLs bool
	shifts  []audit.Shift
}

func compareSources(ctx context.Context, con *console, args []string, urls *urlFlags) (*diffReport, error) {
	if len(args) != 2 {
		return nil, usageError("name two files or URLs, the old and the new")
	}
	if err := urls.check(con, nil, args...); err != nil {
		return nil, err
	}
	var sources [2]source
	for i, arg := range args {
		src, err := readOpenSource(ctx, con, arg, false)
		switch {
		case err != nil:
			return nil, err
		case src.response != nil && src.response.Status/100 != 2:
			con.warn("%s", src.summary())
		case diffUnreadable(src.body):
			con.warn("%s: no group can be read in it, so it allows everything; robots lint says why", src.name)
		case len(src.body) > robots.MaxSize:
			con.warn("%s: %s", src.name, truncatedNote)
		}
		sources[i] = src
	}
	report := &diffReport{Diff: phrase.NewDiff(sources[0].body, sources[1].body)}
	list, err := urls.collect(ctx, con, nil)
	urls.warnOfOtherSite(con, sources[0])
	if report.hasURLs = list != nil; report.hasURLs && err == nil {
		report.shifts, err = audit.CompareURLs(report.Before, report.After, audit.Everyone(report.Before, report.After), list)
	}
	return report, err
}

// diffUnreadable reports whether body has lines that mean nothing and no group,
// as a web page or a compressed file has. Any two of those compare the same.
func diffUnreadable(body []byte) (unreadable bool) {
	for d := range robots.Directives(body) {
		if d.Kind == robots.KindUserAgent {
			return false
		}
		unreadable = unreadable || d.Kind == robots.KindIgnored
	}
	return unreadable
}
