//go:build !unix

package main

import "os/exec"

// conformCancelTree leaves cmd as it is: without process groups, cancelling
// ends only the program itself.
func conformCancelTree(*exec.Cmd) {}
