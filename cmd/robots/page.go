package main

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/live"
	"github.com/robots/robots/cmd/robots/internal/pagecheck"
	"github.com/robots/robots/internal/fetch"
)

var pageCommand = command{
	name:    "page",
	usage:   "-agent NAME [flags] URL...",
	summary: "say whether a page may be fetched, indexed, followed and trained on",
	help: `Page fetches a site's robots.txt and then each page, as the crawler NAME. It
reports whether the page may be fetched, indexed, followed, used to train a model
and given to one as input, and which line, header or tag said so. A page that
robots.txt blocks is not fetched without -owner.

The exit status is 0 if every page may be fetched and indexed, 1 if one may not
or is gone, and 2 if one could not be read.

  robots page -agent Googlebot https://example.com/about
  robots page -agent Googlebot -owner https://example.com/drafts/
  robots page -agent Googlebot,GPTBot -file robots.txt https://example.com/`,
	setup: func(flags *flag.FlagSet) action {
		agents := newAgentFlags(flags)
		draft := newPathFlag(flags, "file", "judge by the draft robots.txt at this `path`; - is standard input")
		var options pagecheck.Checker
		flags.BoolVar(&options.Owner, "owner", false, "fetch the page even if robots.txt blocks it, to find a noindex hidden there")
		asJSON := flags.Bool("json", false, "print each report as one line of JSON")
		return func(ctx context.Context, con *console, args []string) error {
			crawlers, err := agents.crawlers(con)
			if err != nil {
				return err
			}
			urls, err := parsePageURLs(args)
			if err != nil {
				return err
			}
			if draft.path != "" {
				if _, options.Draft, err = readRules(ctx, con, draft.path, false); err != nil {
					return err
				}
			}
			return reportPages(ctx, con, crawlers, urls, options, *asJSON)
		}
	},
}

func parsePageURLs(args []string) (urls []*url.URL, err error) {
	if len(args) == 0 {
		return nil, usageError("give a URL")
	}
	for _, arg := range args {
		u, err := url.Parse(strings.TrimSpace(arg))
		if err != nil {
			return nil, usageError("the URL is malformed") // err quotes it, password and all
		}
		if _, err := fetch.Locate(u); err != nil {
			return nil, usageError(err.Error())
		}
		urls = append(urls, u)
	}
	return urls, nil
}

func reportPages(ctx context.Context, con *console, crawlers []audit.Crawler, urls []*url.URL, options pagecheck.Checker, asJSON bool) (outcome error) {
	out := pagePrinter{con: con, asJSON: asJSON}
	total, unread := len(crawlers)*len(urls), 0
	for _, crawler := range crawlers {
		checker := pagecheck.Checker{Sites: live.NewSites(con.client, crawler), Owner: options.Owner, Draft: options.Draft}
		for _, u := range urls {
			report, failure := checker.Check(ctx, u)
			if failure == nil {
				if err := out.print(report); err != nil {
					return err
				}
				failure = report.Unread
			}
			switch {
			case failure != nil && total == 1:
				return failure
			case failure != nil:
				con.warn("%s: %v", fetch.WithoutUser(u), failure)
				unread++
			case report.Stopped || report.Index.Answer == pagecheck.No:
				outcome = errFound
			}
		}
	}
	if unread > 0 {
		return fmt.Errorf("could not read %d of %d", unread, total)
	}
	return outcome
}
