package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/robots/robots/conformance"
)

var conformCommand = command{
	name:    "conform",
	offline: true,
	usage:   "[flags] -- COMMAND {file} {agent} {url}",
	summary: "test any robots.txt parser against RFC 9309",
	help: `Conform runs COMMAND once for each conformance case, without a shell, with
{file}, {agent} and {url} replaced wherever they stand in its arguments. COMMAND
must exit 0 for allowed and 1 for disallowed. Anything else fails the case.

It prints each failure, then a score for each level: required by RFC 9309,
recommended by it, or a choice where it is silent. The exit status is 1 if a
required case fails.

  robots conform -- ./tester {file} {agent} {url}
  robots conform -required -- ./tester {file} {agent} {url}
  robots conform -run '^longest/' -- python3 tester.py {file} {agent} {url}
  robots conform -export > cases.json`,
	setup: func(flags *flag.FlagSet) action {
		export := flags.Bool("export", false, "write all the cases as JSON, and run nothing")
		pattern := flags.String("run", "", "run only the cases whose ID matches this `regexp`")
		onlyRequired := flags.Bool("required", false, "run only the cases that RFC 9309 requires")
		timeout := flags.Duration("timeout", 10*time.Second, "the time limit for each case")
		return func(ctx context.Context, con *console, args []string) error {
			if *export {
				if len(args) > 0 || *pattern != "" || *onlyRequired {
					return usageError("-export takes no command, -run or -required")
				}
				return conformance.Export(con.stdout)
			}
			program, err := newConformProgram(args, *timeout)
			if err != nil {
				return err
			}
			cases, err := conformCases(*pattern, *onlyRequired)
			if err != nil {
				return err
			}
			// An interrupt has to end the program and remove its file.
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
			return conform(ctx, con, program, cases)
		}
	},
}

func conformCases(pattern string, onlyRequired bool) ([]conformance.Case, error) {
	id, err := regexp.Compile(pattern)
	if err != nil {
		return nil, usageError("-run: " + err.Error())
	}
	cases := slices.DeleteFunc(conformance.Cases(), func(c conformance.Case) bool {
		return !id.MatchString(c.ID) || onlyRequired && c.Level != conformance.Required
	})
	if len(cases) == 0 {
		return nil, fmt.Errorf("-run %q matches no case; -export shows their IDs", pattern)
	}
	return cases, nil
}

func conform(ctx context.Context, con *console, program *conformProgram, cases []conformance.Case) error {
	report := conformReport{out: con.stdout}
	for i, c := range cases {
		if why := conformObstacle(c); why != "" {
			fmt.Fprintf(con.stdout, "SKIP %s (%s): %s\n\n", c.ID, c.Level, why)
			continue
		}
		erase := conformProgress(con, fmt.Sprintf("%d/%d %s", i+1, len(cases), c.ID))
		answer, err := program.ask(ctx, c)
		erase()
		if err != nil {
			return err
		}
		report.add(c, answer)
	}
	return report.finish()
}

// conformProgress shows a line on a terminal until erase is called.
func conformProgress(con *console, line string) (erase func()) {
	if !con.progress {
		return func() {}
	}
	fmt.Fprint(con.stderr, line)
	return func() { fmt.Fprintf(con.stderr, "\r%s\r", strings.Repeat(" ", len(line))) }
}

// A conformReport prints failures as they come, and the scores at the end.
type conformReport struct {
	out      io.Writer
	ran      []conformance.Case
	failures []conformance.Failure
	// Python, Node and Java exit 1 on an uncaught exception, which reads as
	// "disallowed". Only a person can tell their message from a mere warning.
	doubtful   int
	firstDoubt string
}

func (r *conformReport) add(c conformance.Case, answer conformAnswer) {
	r.ran = append(r.ran, c)
	switch {
	case answer.crash != nil || answer.allowed != c.Allowed:
		failure := conformance.Failure{Case: c, Err: answer.crash}
		r.failures = append(r.failures, failure)
		fmt.Fprintln(r.out, "FAIL", failure)
		if answer.stderr != "" {
			fmt.Fprintln(r.out, "  said: ", printable(answer.stderr))
		}
		fmt.Fprintln(r.out)
	case !answer.allowed && answer.stderr != "":
		r.doubtful++
		r.firstDoubt = cmp.Or(r.firstDoubt, c.ID+": "+printable(answer.stderr))
	}
}

func (r *conformReport) finish() error {
	if r.doubtful > 0 {
		fmt.Fprintf(r.out, "NOTE In %d of its passes the command exited 1 and wrote to standard error.\n"+
			"  If those are crashes, make it exit 2 for them. The first is\n  %s\n\n", r.doubtful, r.firstDoubt)
	}
	var found error
	for _, score := range conformance.Scores(r.ran, r.failures) {
		if _, err := fmt.Fprintf(r.out, "%-11s %3d of %3d\n", score.Level, score.Passed, score.Total); err != nil {
			return err
		}
		if score.Level == conformance.Required && score.Passed < score.Total {
			found = errFound
		}
	}
	return found
}
