//go:build unix

package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/robots/robots/conformance"
)

func TestConformSignalIsNoVerdict(t *testing.T) {
	got := robotsCommand(t, "", "conform", "-run", "^line-end/lf$", "--", "sh", "-c", "kill -KILL $$", "sh", "{file}", "{agent}", "{url}")
	if got.Status != 1 || !strings.Contains(got.Stdout, `no verdict: "signal: killed"`) {
		t.Errorf("got %+v, want a failure that names the signal", got)
	}
}

// The script's child holds a pipe open, so the pipe ends only when it does.
func TestConformEndsAScriptsChildren(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := exec.Command("mkfifo", pipe).Run(); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var asking sync.WaitGroup
	defer asking.Wait()
	defer cancel()
	program := conformProgram{"sh", []string{"-c", `sleep 30 >"$0" & wait`, pipe}, time.Minute}
	asking.Go(func() { program.ask(ctx, conformance.Case{}) })

	held, err := os.Open(pipe) // returns once the child has opened the other end
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	held.SetReadDeadline(time.Now().Add(10 * time.Second))
	cancel()
	if _, err := io.ReadAll(held); err != nil {
		t.Errorf("the child outlived its script: %v", err)
	}
}
