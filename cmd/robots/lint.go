package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/robots/robots/internal/spell"
	"github.com/robots/robots/lint"
)

var lintCommand = command{
	name:    "lint",
	usage:   "[flags] FILE|URL|-...",
	summary: "find the lines of a robots.txt that do not do what they read",
	help: `Lint prints each mistake with its line and, where it can, a fix and a URL that
shows it. A clean file prints no finding. Given a site's URL, it fetches the
site's robots.txt and also says how that was served.

The exit status is 1 if there is an error, or with -strict a warning.

  robots lint public/robots.txt
  robots lint https://example.com
  robots lint -strict -ignore sensitive-path -json robots.txt`,
	setup: func(flags *flag.FlagSet) action {
		var l linter
		flags.BoolVar(&l.json, "json", false, "print JSON Lines")
		flags.BoolVar(&l.strict, "strict", false, "exit 1 on a warning too")
		flags.Func("ignore", "drop the findings with this `code`; repeat it, or list several with commas", l.ignore)
		return l.run
	},
}

type linter struct {
	json, strict bool
	ignored      []lint.Code
}

func (l *linter) ignore(list string) error {
	var codes []string
	for _, code := range lint.Codes() {
		codes = append(codes, string(code))
	}
	for code := range strings.SplitSeq(list, ",") {
		if code = strings.TrimSpace(code); slices.Contains(codes, code) {
			l.ignored = append(l.ignored, lint.Code(code))
		} else if nearest, ok := spell.Nearest(code, codes); ok {
			return fmt.Errorf("unknown code; did you mean %q?", nearest)
		} else {
			return fmt.Errorf("unknown code; the codes are %s", strings.Join(codes, ", "))
		}
	}
	return nil
}

func (l *linter) run(ctx context.Context, con *console, args []string) error {
	if len(args) == 0 {
		return usageError("name a file, a URL, or - for standard input")
	}
	if err := checkSources(args); err != nil {
		return err
	}
	var outcome error
	unread := 0
	for _, arg := range args {
		src, err := readSource(ctx, con, arg)
		if err != nil {
			if len(args) == 1 {
				return err
			}
			fmt.Fprintln(con.stderr, "robots lint:", printable(err.Error()))
			unread++
			continue
		}
		findings := l.check(src)
		if err := l.print(con, src, findings); err != nil {
			return err
		}
		if slices.ContainsFunc(findings, l.fails) {
			outcome = errFound
		}
	}
	if unread > 0 {
		return fmt.Errorf("could not read %d of %d", unread, len(args))
	}
	return outcome
}

func (l *linter) check(src source) (findings []lint.Finding) {
	if src.response != nil {
		findings = src.response.Check()
	} else {
		findings = lint.Check(src.body)
	}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool { return slices.Contains(l.ignored, f.Code) })
}

func (l *linter) fails(f lint.Finding) bool {
	return f.Severity == lint.Error || l.strict && f.Severity == lint.Warning
}

// A lintRecord is one line of -json.
type lintRecord struct {
	File string `json:"file"`
	lint.Finding
}

func (l *linter) print(con *console, src source, findings []lint.Finding) error {
	out := bufio.NewWriter(con.stdout)
	if src.response != nil {
		var to io.Writer = out
		if l.json {
			to = con.stderr
		}
		fmt.Fprintln(to, printable(src.summary()))
	}
	records := newJSONLines[lintRecord](out)
	for _, f := range findings {
		if !l.json {
			lintPrintFinding(out, con.colour, src.name, f)
		} else if err := records.write(lintRecord{src.name, f}); err != nil {
			return err
		}
	}
	return out.Flush()
}

var lintColours = map[lint.Severity]string{lint.Error: "\x1b[1;31m", lint.Warning: "\x1b[1;33m", lint.Note: "\x1b[1;36m"}

func lintPrintFinding(w io.Writer, colour bool, name string, f lint.Finding) {
	severity := string(f.Severity)
	if colour {
		severity = lintColours[f.Severity] + severity + "\x1b[0m"
	}
	if f.Line > 0 {
		name += ":" + strconv.Itoa(f.Line)
	}
	fmt.Fprintf(w, "%s: %s: %s [%s]\n", printable(name), severity, printable(f.Message), f.Code)
	if f.Source != "" {
		fmt.Fprintf(w, "    %s\n", sourceExcerpt(f.Source))
	}
	for line := range strings.Lines(f.Fix) {
		fmt.Fprintf(w, "    fix: %s\n", sourceExcerpt(strings.TrimSuffix(line, "\n")))
	}
	if f.URL != "" {
		fmt.Fprintf(w, "    see: agent %s, URL %s\n", sourceExcerpt(f.Agent), printable(f.URL))
	}
}
