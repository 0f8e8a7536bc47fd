package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/conformance"
)

// A conformProgram is the parser under test.
type conformProgram struct {
	name    string
	args    []string // with their placeholders
	timeout time.Duration
}

func newConformProgram(argv []string, timeout time.Duration) (*conformProgram, error) {
	if len(argv) == 0 {
		return nil, usageError("no command to test")
	}
	if timeout <= 0 {
		return nil, usageError("-timeout must be more than zero")
	}
	for _, placeholder := range []string{"{file}", "{agent}", "{url}"} {
		if !slices.ContainsFunc(argv[1:], func(arg string) bool { return strings.Contains(arg, placeholder) }) {
			return nil, usageError("no argument of the command has " + placeholder + "; give each as a word of its own, as no shell splits them")
		}
	}
	return &conformProgram{argv[0], argv[1:], timeout}, nil
}

// conformObstacle says why c cannot be put on a command line, if it cannot.
func conformObstacle(c conformance.Case) string {
	const windowsRoom = 30_000 // of 32,767 characters, leaving some for the other arguments
	switch {
	case strings.Contains(c.Agent+c.URL, "\x00"):
		return "an argument cannot hold a NUL byte"
	case runtime.GOOS == "windows" && len(c.URL) > windowsRoom:
		return "the URL is too long for a Windows command line"
	}
	return ""
}

// A conformAnswer is what came of one run of the program.
type conformAnswer struct {
	allowed bool
	crash   error  // why there is no verdict
	stderr  string // the start of it
}

// ask runs the program on c. An error means that it could not be run, which is
// no fault of its parser.
func (p *conformProgram) ask(ctx context.Context, c conformance.Case) (conformAnswer, error) {
	// Each case gets a directory of its own, since a program may cache by file name.
	dir, err := os.MkdirTemp("", "robots-conform-")
	if err != nil {
		return conformAnswer{}, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "robots.txt")
	if err := os.WriteFile(file, c.RobotsTxt, 0o600); err != nil {
		return conformAnswer{}, err
	}

	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, p.name, p.argsFor(file, c)...)
	var stderr conformExcerpt
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second // for a child of the program that keeps stderr open
	conformCancelTree(cmd)
	err = cmd.Run()

	answer := conformAnswer{stderr: strings.TrimSpace(string(stderr))}
	switch state := cmd.ProcessState; {
	case ctx.Err() != nil:
		return conformAnswer{}, context.Cause(ctx)
	case limited.Err() != nil: // before the status, since a process killed on Windows exits 1
		answer.crash = fmt.Errorf("timed out after %v", p.timeout)
	case state == nil:
		return conformAnswer{}, err
	case state.ExitCode() == 0, state.ExitCode() == 1:
		answer.allowed = state.Success()
	default:
		answer.crash = err
	}
	return answer, nil
}

func (p *conformProgram) argsFor(file string, c conformance.Case) []string {
	fill := strings.NewReplacer("{file}", file, "{agent}", c.Agent, "{url}", c.URL)
	var args []string
	for _, arg := range p.args {
		args = append(args, fill.Replace(arg))
	}
	return args
}

// A conformExcerpt keeps the start of what is written to it.
type conformExcerpt []byte

func (e *conformExcerpt) Write(p []byte) (int, error) {
	const size = 500
	*e = append(*e, p[:min(len(p), size-len(*e))]...)
	return len(p), nil
}
