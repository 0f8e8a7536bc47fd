package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/lint"
)

var lintCommand = command{
	name:    "lint",
	usage:   "[flags] FILE|URL|-...",
	summary: "find the lines of a robots.txt that do not do what they read",
	help: `Lint prints each mistake with its line and, where it can, a fix and a URL that
shows it. Repeats of one mistake are folded. Given a site's URL, it fetches the
site's robots.txt and also says how that was served.

To keep what a finding reports, write "# robots-lint: ignore CODE" on its line
or above it.

The exit status is 1 if there is an error, or with -strict a warning.

  robots lint public/robots.txt
  robots lint -fix public/robots.txt
  robots lint https://example.com
  robots lint -strict -ignore sensitive-path -json robots.txt
  robots lint -explain reopens`,
	setup: func(flags *flag.FlagSet) action {
		var l linter
		flags.BoolVar(&l.json, "json", false, "print JSON Lines")
		flags.BoolVar(&l.strict, "strict", false, "exit 1 on a warning too")
		flags.BoolVar(&l.github, "github", false, "print annotations for GitHub Actions")
		flags.BoolVar(&l.fix, "fix", false, "apply every fix to the file, and report the findings that remain")
		flags.BoolVar(&l.all, "all", false, "print every repeat of a mistake")
		flags.Func("ignore", "drop the findings with this `code`; repeat it, or list several with commas", l.ignored.add)
		flags.Func("enable", "also report the notes of this `code`, which show only on request: blank-line, or no-effect for harmless repeats", l.enabled.add)
		flags.Func("explain", "say what this `code` means, or all of them for \"all\", and check nothing", func(list string) error {
			if list != "all" {
				return l.explained.add(list)
			}
			l.explained = lint.Codes()
			return nil
		})
		return l.run
	},
}

type linter struct {
	json, github, strict, all, fix bool
	ignored, enabled, explained    codeList
}

type codeList []lint.Code

func (codes *codeList) add(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		code, err := lint.ParseCode(text)
		if err != nil {
			return err
		}
		*codes = append(*codes, code)
	}
	return nil
}

func (l *linter) run(ctx context.Context, con *console, args []string) error {
	switch {
	case l.json && l.github:
		return usageError("choose one of -json and -github")
	case l.explained != nil && len(args) > 0:
		return usageError("-explain takes a code and no file")
	case l.explained != nil:
		return l.printExplanations(con)
	case len(args) == 0:
		return usageError("name a file, a URL, or - for standard input")
	}
	if err := checkSources(args); err != nil {
		return err
	}
	for _, arg := range args {
		if err := checkEditable(arg, true); l.fix && err != nil {
			return err
		}
	}
	var outcome error
	unread, totals := 0, map[lint.Severity]int{}
	for _, arg := range args {
		src, err := readSource(ctx, con, arg)
		if err == nil && l.fix {
			err = l.applyFixes(con, &src)
		}
		if err = cmp.Or(err, src.checkAccess()); err != nil {
			if len(args) == 1 {
				return err
			}
			con.warn("%v", err)
			unread++
			continue
		}
		findings := l.check(src)
		if err := l.print(con, src, findings); err != nil {
			return err
		}
		for _, f := range findings {
			if totals[f.Severity]++; l.fails(f) {
				outcome = errFound
			}
		}
	}
	if unread < len(args) {
		l.printTotals(con, totals)
	}
	if unread > 0 {
		return fmt.Errorf("could not read %d of %d", unread, len(args))
	}
	return outcome
}

// applyFixes replaces the file of src, and says on standard error what that changes for crawlers.
func (l *linter) applyFixes(con *console, src *source) error {
	fixed := lint.Fix(src.body, l.enabled, l.ignored)
	if bytes.Equal(fixed, src.body) {
		return nil
	}
	if err := replaceFile(src.name, fixed); err != nil {
		return err
	}
	con.warn("fixed %s", src.name)
	if printChanges(con, src.body, fixed).Same() {
		fmt.Fprintln(con.stderr, "Crawlers that forgave the mistakes read it as before.")
	}
	src.body = fixed
	return nil
}

func (l *linter) check(src source) (findings []lint.Finding) {
	if src.response != nil {
		findings = src.response.Check(l.enabled...)
	} else {
		findings = lint.Check(src.body, l.enabled...)
	}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool { return slices.Contains(l.ignored, f.Code) })
}

func (l *linter) fails(f lint.Finding) bool {
	return f.Severity == lint.Error || l.strict && f.Severity == lint.Warning
}
