package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/input"
	"github.com/robots/robots/cmd/robots/internal/live"
)

var checkCommand = command{
	name:    "check",
	usage:   "-agent NAME[,NAME...] [-file PATH] [-urls PATH] [flags] [URL...]",
	summary: "say whether a crawler may fetch each URL, and why",
	help: `Check prints a verdict for each URL, with the group and the rule that decided.
With no URL it reads a list of them from standard input. Without -file it fetches each
site's own robots.txt, once, and says what it got. A well-known crawler is judged
as its operator says that it reads the file.

The exit status is 1 unless every verdict is the wanted one. A URL that cannot
be judged, or whose robots.txt is unreachable, is never the wanted one.

  robots check -agent Googlebot https://example.com/shop/
  robots check -agent Googlebot -file robots.txt / /shop/ '/search?q=x'
  robots check -agent Googlebot -file robots.txt -urls sitemap.xml -unwanted
  robots check -agent GPTBot,ClaudeBot -file robots.txt -want disallowed /`,
	setup: func(flags *flag.FlagSet) action {
		agents := newAgentFlags(flags)
		file := newPathFlag(flags, "file", "judge by the robots.txt at this `path`; - is standard input")
		urls := newURLFlags(flags)
		want := flags.String("want", "allowed", "the `verdict` that every URL should get: allowed or disallowed")
		onlyUnwanted := flags.Bool("unwanted", false, "print only the verdicts that are not the wanted one")
		asJSON := flags.Bool("json", false, "print JSON Lines")
		return func(ctx context.Context, con *console, args []string) error {
			crawlers, err := agents.crawlers(con)
			if err != nil {
				return err
			}
			c := checker{con: con, want: audit.Outcome(*want), onlyUnwanted: *onlyUnwanted, progress: newProgress(con)}
			switch {
			case c.want != audit.Allowed && c.want != audit.Disallowed:
				return usageError(fmt.Sprintf("-want is allowed or disallowed, not %q", *want))
			case file.path == "-" && (urls.paths.path == "-" || len(args) == 0 && urls.paths.all == nil):
				return usageError("with -file -, give the URLs as arguments or with -urls")
			}
			if err := urls.check(con, args, file.path); err != nil {
				return err
			}
			c.out = bufio.NewWriterSize(c.progress, 64<<10)
			if *asJSON {
				c.json = newJSONLines[checkResult](c.out)
			}
			if err := c.load(ctx, file.path, crawlers); err != nil {
				return err
			}
			return c.run(ctx, urls, args)
		}
	},
}

// A checker judges URLs for some crawlers, and prints as it goes.
type checker struct {
	judges       []judge
	want         audit.Outcome
	onlyUnwanted bool

	con      *console
	progress *progress
	out      *bufio.Writer
	json     *jsonLines[checkResult] // nil for text
	lastSite string                  // what the text last said of a robots.txt
}

// A judge goes by each site's own file or, if sites is nil, by one file.
type judge struct {
	agent string // empty if there is only one crawler
	file  audit.Judge
	sites *live.Sites
}

func (c *checker) load(ctx context.Context, path string, crawlers []audit.Crawler) (err error) {
	var file *robots.File
	isKnown := func(c audit.Crawler) bool { return c.Known.Token != "" }
	if path != "" {
		if _, file, err = readRules(ctx, c.con, path, !slices.ContainsFunc(crawlers, isKnown)); err != nil {
			return err
		}
	}
	for i, crawler := range crawlers {
		var j judge
		if len(crawlers) > 1 {
			j.agent = crawler.Token()
		}
		if file != nil {
			j.file = audit.NewJudge(crawler.Group(file))
		} else {
			j.sites = live.NewSites(c.con.client, crawler)
			if i == 0 { // Each crawler fetches the file, and one warning is enough.
				j.sites.Fetched = func(url string, body []byte) {
					c.progress.erase()
					warnOfMistakes(c.con, url, body)
				}
			}
		}
		if habits := crawler.Habits(); habits != "" {
			c.con.warn("%s", habits)
		}
		c.judges = append(c.judges, j)
	}
	return nil
}

func (c *checker) run(ctx context.Context, urls *urlFlags, args []string) error {
	defer c.progress.erase()
	var totals checkTotals
	err := urls.each(ctx, c.con, flushingReader{c.con.stdin, c.out}, args, func(target input.Target) error {
		totals.urls++
		for i := range c.judges {
			j := &c.judges[i]
			result := checkResult{Agent: j.agent}
			if j.sites == nil {
				result.Verdict = j.file.Verdict(target.URL)
			} else {
				if err := c.out.Flush(); err != nil { // A fetch may take a while.
					return err
				}
				result.Verdict, result.Robots = j.sites.Judge(ctx, target)
			}
			totals.add(result.Outcome, c.want)
			if result.Outcome != c.want || !c.onlyUnwanted {
				if err := c.print(&result); err != nil {
					return err
				}
			}
		}
		c.progress.update(totals.urls)
		return nil
	})
	if err := cmp.Or(err, c.out.Flush()); err != nil {
		return err
	}
	c.progress.erase()
	if totals.urls*len(c.judges) >= longRun || c.onlyUnwanted {
		c.con.warn("%s", totals.text(len(c.judges)))
	}
	if slices.ContainsFunc(c.judges, func(j judge) bool { return j.sites != nil && j.sites.WasDenied }) {
		err = errors.New("a login or a firewall refused the request for robots.txt; save the file and give it with -file, or send a login with -header")
	} else if totals.unwanted > 0 {
		err = errFound
	}
	return urls.finish(c.con, err)
}

// A flushingReader flushes out before it waits for input, so that each verdict
// shows at once in a terminal or a pipeline, and in bulk otherwise.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	r.out.Flush() // A Writer keeps its error for the next write.
	return r.in.Read(p)
}
