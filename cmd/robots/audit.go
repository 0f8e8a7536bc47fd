package main

import (
	"context"
	"flag"
	"strings"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/audit"
)

var auditCommand = command{
	name:    "audit",
	usage:   "[flags] FILE|URL|- [PATH...]",
	summary: "show which crawlers can reach what",
	help: `Audit lists the well-known crawlers by purpose, and the file's other names. It
says whether the site is open, partly open or blocked to each or, given paths,
the verdict on each path, with the deciding line and the AI preferences that apply.

With -blocked or -allowed it tests the paths, or /, and the exit status is 1 if a
crawler fails. If -blocked training fails, it prints the lines to add.
The purposes are ` + crawlers.AnyPurpose.String() + `.

  robots audit https://example.com
  robots audit robots.txt / /shop/ /img/logo.png
  robots audit robots.txt -blocked training -allowed search`,
	setup: func(flags *flag.FlagSet) action {
		var want audit.Expectation
		flags.Func("blocked", "test that crawlers with this `purpose` are kept out; list several with commas", addPurposes(&want.Blocked))
		flags.Func("allowed", "test that crawlers with this `purpose` get in; list several with commas", addPurposes(&want.Allowed))
		urls := newPathFlag(flags, "urls", urlsUsage)
		asJSON := flags.Bool("json", false, "print JSON Lines")
		return func(ctx context.Context, con *console, args []string) error {
			switch both := want.Blocked & want.Allowed; {
			case len(args) == 0:
				return usageError("name a file, a site's URL, or - for standard input")
			case both != 0:
				return usageError(both.String() + " cannot be both blocked and allowed")
			}
			if err := checkSources([]string{args[0], urls.path}); err != nil {
				return err
			}
			if isPageURL(args[0]) {
				return usageError("give the site's URL, and then the page's path as an argument of its own")
			}
			paths, err := collectURLs(ctx, con, args[1:], urls.path)
			if err != nil {
				return err
			}
			report, err := runAudit(ctx, con, args[0], paths, want)
			if err != nil {
				return err
			}
			if err := con.printReport(report, *asJSON); err != nil || report.failed == nil {
				return err
			}
			return errFound
		}
	},
}

func addPurposes(purposes *crawlers.Purposes) func(string) error {
	return func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			purpose, err := crawlers.ParsePurpose(name)
			if err != nil {
				return err
			}
			*purposes |= purpose
		}
		return nil
	}
}

// An auditReport is all that audit prints.
type auditReport struct {
	name    string
	entries []audit.Entry
	want    audit.Expectation
	failed  []audit.Entry
	ban     []string // the lines that would block training

	partlyOpen []audit.Entry // those that a test of / alone takes for blocked
}

func (r *auditReport) isTest() bool { return r.want != audit.Expectation{} }

func runAudit(ctx context.Context, con *console, arg string, paths []string, want audit.Expectation) (*auditReport, error) {
	src, file, err := readRules(ctx, con, arg)
	if err != nil {
		return nil, err
	}
	if warning := audit.OtherSites(src.name, paths); warning != "" {
		con.warn("%s", warning)
	}
	r := &auditReport{name: src.name, want: want}
	if !r.isTest() {
		r.entries, err = audit.Audit(file, audit.Everyone(file), paths)
		return r, err
	}
	if paths == nil {
		paths = []string{"/"}
		if r.partlyOpen, err = want.PartlyOpen(file); err != nil {
			return nil, err
		}
	}
	if r.entries, err = audit.Audit(file, want.Crawlers(), paths); err != nil {
		return nil, err
	}
	if r.failed = want.Failures(r.entries); want.NeedsTrainingBan(r.failed) {
		if r.ban, err = audit.BanTraining(src.body); err != nil {
			con.warn("cannot offer lines to add: %v", err)
		}
	}
	return r, nil
}
