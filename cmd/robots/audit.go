package main

import (
	"bytes"
	"context"
	"flag"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/edit"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/internal/urlpath"
)

var auditCommand = command{
	name:    "audit",
	usage:   "[flags] FILE|URL|- [PATH...]",
	summary: "show which crawlers can reach what",
	help: `Audit lists the well-known crawlers by purpose, and the file's other names. It
says whether the site is open, partly open or blocked to each or, given paths,
the verdict on each path, with the deciding line and the AI preferences that apply.

With -blocked or -allowed it tests the paths, or else the home page, and the exit
status is 1 if a crawler fails. With no paths, -allowed also fails if the home page
is the only open page. If -blocked fails, it prints the command that mends the file.
The purposes are ` + crawlers.AnyPurpose.String() + `.

  robots audit https://example.com
  robots audit robots.txt / /shop/ /img/logo.png
  robots audit robots.txt -blocked training -allowed search`,
	setup: func(flags *flag.FlagSet) action {
		var want audit.Expectation
		flags.Func("blocked", "test that crawlers with this `purpose` are kept out; list several with commas", addPurposes(&want.Blocked))
		flags.Func("allowed", "test that crawlers with this `purpose` get in; list several with commas", addPurposes(&want.Allowed))
		urls := newURLFlags(flags)
		all := flags.Bool("all", false, "name every crawler, and list every URL")
		asJSON := flags.Bool("json", false, "print JSON Lines")
		return func(ctx context.Context, con *console, args []string) error {
			switch both := want.Blocked & want.Allowed; {
			case len(args) == 0:
				return usageError("name a file, a site's URL, or - for standard input")
			case both != 0:
				return usageError(both.String() + " cannot be both blocked and allowed")
			}
			if err := urls.check(con, args[1:], args[0]); err != nil {
				return err
			}
			if isPageURL(args[0]) {
				return usageError("give the site's URL, and then the page's path as an argument of its own")
			}
			report := &auditReport{want: want, lister: phrase.Lister{All: *all}}
			if err := report.run(ctx, con, args, urls); err != nil {
				return err
			}
			err := con.printReport(report, *asJSON)
			if err == nil && !report.Passes() {
				err = errFound
			}
			return urls.finish(con, err)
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
	*audit.Result
	name   string
	want   audit.Expectation
	lister phrase.Lister

	// These are set if crawlers that should be blocked get in.
	command string   // It mends the file.
	lines   []string // what that adds, if it only appends
}

func (r *auditReport) isTest() bool { return r.want != audit.Expectation{} }

func (r *auditReport) run(ctx context.Context, con *console, args []string, urls *urlFlags) error {
	paths, err := urls.collect(ctx, con, args[1:])
	if err != nil {
		return err
	}
	src, _, err := readRules(ctx, con, args[0], false)
	if err != nil {
		return err
	}
	urls.warnOfOtherSite(con, src)
	file := outline.New(src.body, outline.NewBudget())
	if r.name, r.Result = src.name, new(audit.Result); !r.isTest() {
		r.Entries, err = audit.Audit(file, audit.Everyone(file), paths)
		return err
	}
	if r.Result, err = r.want.Test(file, paths); err == nil && r.NotBlocked != nil {
		r.advise(con, src, paths)
	}
	return err
}

// advise works out the edit that blocks the crawlers: on the paths if they are few, or else on the whole site.
func (r *auditReport) advise(con *console, src source, urls []string) {
	name := src.name
	if src.response != nil || name == "stdin" {
		name = "robots.txt"
	} else if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	words := []string{"robots", "edit", shellQuote(name), "-w", "-block", strings.ReplaceAll(r.want.Blocked.String(), " ", "")}
	var patterns []string
	for _, url := range urls {
		if len(urls) <= mostVerdicts {
			pattern := urlpath.Split(url).AsPattern()
			patterns, words = append(patterns, pattern), append(words, shellQuote(pattern))
		}
	}
	edited, err := edit.Block(src.body, edit.Who{Purposes: r.want.Blocked}, patterns...)
	if err != nil {
		con.warn("cannot offer an edit: %v", err)
		return
	}
	r.command = strings.Join(words, " ")
	if added, ok := bytes.CutPrefix(edited, src.body); ok {
		r.lines = strings.Split(strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(added)), "\n"), "\n")
	}
}
