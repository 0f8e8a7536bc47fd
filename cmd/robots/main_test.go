package main

import (
	"strings"
	"testing"
)

// A result is all that a user sees of one run.
type result struct {
	Status         int
	Stdout, Stderr string
}

// robotsCommand runs the program, not on a terminal.
func robotsCommand(t testing.TB, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), &console{stdin: strings.NewReader(stdin), stdout: &stdout, stderr: &stderr}, args)
	return result{status, stdout.String(), stderr.String()}
}
