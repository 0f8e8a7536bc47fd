//go:build unix

package main

import (
	"os/exec"
	"syscall"
)

// conformCancelTree makes cancelling cmd end its children too: the program is
// often a script, and the parser that hangs is the script's child.
func conformCancelTree(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
