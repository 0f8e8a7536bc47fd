package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/edit"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/internal/spell"
)

var editCommand = command{
	name:    "edit",
	usage:   "[flags] FILE|- [PATH...]",
	summary: "change a robots.txt by saying what you want",
	offline: true,
	help: `Edit blocks or allows some paths for some crawlers, and proves that nothing else
changes for anyone. It prints the new file, and on standard error what changed.
A file that does not exist starts empty.

Who is a purpose, names with commas, or "all", which means * and every crawler that
the file names. The purposes are ` + crawlers.AnyPurpose.String() + `.
A path is a pattern, as in a rule. With none, the edit is for the whole site.
For the whole site, several -block and -allow flags are applied in order.

  robots edit robots.txt -block training
  robots edit robots.txt -block all /cart/ /checkout/
  robots edit robots.txt -block all -param color
  robots edit robots.txt -allow Googlebot '/*.css$'
  robots edit robots.txt -w -sitemap https://example.com/sitemap.xml`,
	setup: func(flags *flag.FlagSet) action {
		var e editor
		flags.Func("block", "keep these crawlers from the paths; `who` is a purpose, names or all", e.add(edit.Block))
		flags.Func("allow", "let these crawlers fetch the paths; `who` is as for -block", e.add(edit.Allow))
		flags.Var(&e.params, "param", "edit only the URLs that have the query parameter with this `name`; repeat it for more")
		flags.Var(&e.sitemaps, "sitemap", "list the sitemap at this `URL`; repeat it for more")
		flags.BoolVar(&e.write, "w", false, "replace the file, and do not print it")
		return e.run
	},
}

type editor struct {
	steps            []editStep
	params, sitemaps listFlag
	write            bool
}

type editStep struct {
	who   edit.Who
	apply func([]byte, edit.Who, ...string) ([]byte, error)
}

func (e *editor) add(apply func([]byte, edit.Who, ...string) ([]byte, error)) func(string) error {
	return func(who string) error {
		step := editStep{edit.ParseWho(who), apply}
		for _, name := range step.who.Names {
			for purpose := range crawlers.AnyPurpose.Each() {
				if len(name) > len("user") && spell.Within(1, name, purpose.String()) {
					return fmt.Errorf("did you mean %s?", purpose)
				}
			}
		}
		e.steps = append(e.steps, step)
		return nil
	}
}

func (e *editor) run(ctx context.Context, con *console, args []string) error {
	switch {
	case len(args) == 0:
		return usageError("name a file, or - for standard input")
	case e.steps == nil && (e.sitemaps == nil || len(args) > 1 || e.params != nil):
		return usageError("say what you want, as in -block training, -allow Googlebot or -sitemap URL")
	case len(e.steps) > 1 && (len(args) > 1 || e.params != nil):
		return usageError("it is not clear which -block or -allow the paths are for; run one command for each")
	}
	if err := checkEditable(args[0], e.write); err != nil {
		return err
	}
	var src source
	if _, err := os.Stat(args[0]); args[0] == "-" || !errors.Is(err, fs.ErrNotExist) {
		if src, err = readSource(ctx, con, args[0]); err != nil {
			return err
		}
	} else {
		con.warn("%s does not exist, so it starts empty", args[0])
	}
	edited, err := e.edit(con, src.body, args[1:])
	if err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	if !e.write {
		err = printFile(con, edited)
	} else if !bytes.Equal(edited, src.body) {
		err = replaceFile(args[0], edited)
	}
	if err == nil {
		e.explain(con, src.body, edited)
	}
	return err
}

func (e *editor) edit(con *console, file []byte, paths []string) (_ []byte, err error) {
	var patterns []string
	for _, name := range e.params {
		more, err := edit.Param(name, paths...)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, more...)
	}
	if e.params == nil {
		patterns = paths
	}
	for _, step := range e.steps {
		if file, err = step.apply(file, step.who, patterns...); err != nil {
			return nil, err
		}
		for _, name := range step.who.Names {
			if warning := phrase.UnknownName(name); warning != "" {
				con.warn("%s", warning)
			}
		}
	}
	for _, address := range e.sitemaps {
		if file, err = edit.AddSitemap(file, address); err != nil {
			return nil, err
		}
	}
	return file, nil
}

// explain says on standard error what changed.
func (e *editor) explain(con *console, before, after []byte) {
	if bytes.Equal(before, after) {
		con.warn("the file says that already, so nothing was changed")
		return
	}
	diff := printChanges(con, before, after)
	for _, note := range slices.Concat(phrase.SideEffects(diff), phrase.Unaffected(diff.Report)) {
		fmt.Fprintf(con.stderr, "# %s\n", note)
	}
}

// printChanges prints on standard error what an edit changes for crawlers.
func printChanges(con *console, before, after []byte) phrase.Diff {
	diff := phrase.NewDiff(before, after)
	printPassages(con.stderr, &console{}, phrase.Lister{}.Describe(diff))
	return diff
}

// printFile writes a file's own bytes, unless they could drive a terminal.
func printFile(con *console, file []byte) (err error) {
	if !con.isTerminal {
		_, err = con.stdout.Write(file)
		return err
	}
	for line := range strings.Lines(string(file)) {
		_, err = fmt.Fprintln(con.stdout, printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", " ")))
	}
	return err
}

func checkEditable(arg string, write bool) error {
	if strings.Contains(arg, "://") {
		return usageError(fetch.HideUser(arg) + " is a URL, and only a file can be changed; save it first")
	} else if arg == "-" && write {
		return usageError("standard input (-) cannot be replaced; name a file")
	}
	return nil
}
