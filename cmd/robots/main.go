// Robots audits, checks, lints and compares robots.txt files.
//
// Usage:
//
//	robots COMMAND [flags] [arguments]
//
// Run "robots help" for the commands and "robots help COMMAND" for their flags.
// Every command exits 0 if all is well, 1 if it found what it looks for, and 2
// if it could not run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/robots/robots/internal/fetch"
)

// A command is one verb of the program.
type command struct {
	name    string
	usage   string // what follows the name
	summary string // one line, for the list of commands
	help    string // paragraphs and examples, shown above the flags
	offline bool   // it fetches nothing, and so has no -header
	// setup declares the flags and returns what to do once they are parsed.
	setup func(flags *flag.FlagSet) action
}

// An action returns nil for exit status 0, errFound for 1, and any other error,
// which is printed, for 2.
type action func(ctx context.Context, con *console, args []string) error

// errFound says that a command ran, and has already printed what is wrong.
var errFound = errors.New("found a problem")

// A usageError is a wrong call. It is printed with the command's usage.
type usageError string

func (e usageError) Error() string { return string(e) }

var commands = []command{auditCommand, checkCommand, lintCommand, diffCommand, editCommand, serveCommand, pageCommand, conformCommand}

func main() {
	os.Exit(run(context.Background(), systemConsole(), os.Args[1:]))
}

// run runs one command line and returns its exit status.
func run(ctx context.Context, con *console, args []string) int {
	if len(args) == 0 {
		io.WriteString(con.stderr, overview())
		return 2
	}
	name, args := args[0], args[1:]
	switch name {
	case "version", "-version", "--version":
		if len(args) > 0 {
			return show(con, versionHelp)
		}
		return show(con, "robots "+version()+"\n")
	case "help", "-h", "-help", "--help":
		if len(args) == 0 || slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
			return show(con, overview())
		}
		return run(ctx, con, []string{args[0], "-h"})
	}
	for _, cmd := range commands {
		if cmd.name == name {
			return cmd.run(ctx, con, args)
		}
	}
	printUnknown(con.stderr, name)
	return 2
}

// show prints the whole output of a run, and returns its exit status.
func show(con *console, text string) int {
	if _, err := io.WriteString(con.stdout, text); err != nil {
		fmt.Fprintln(con.stderr, "robots:", err)
		return 2
	}
	return 0
}

func (cmd command) run(ctx context.Context, con *console, args []string) int {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := cmd.setup(flags)
	var login loginFlags
	if !cmd.offline {
		login.declare(flags)
	}
	con.command, con.client = cmd.name, fetch.Client{UserAgent: "robots/" + strings.Trim(version(), "()")}
	defer con.client.CloseIdleConnections()
	args, err := parseFlags(flags, args)
	if err == nil {
		con.client.Base, err = login.transport(flags, args)
	}
	if err == nil {
		err = act(ctx, con, args)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	case errors.Is(err, flag.ErrHelp):
		return show(con, cmd.helpText(flags))
	}
	con.warn("%v", err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(con.stderr, "usage: robots %s %s\n", cmd.name, cmd.usage)
	}
	return 2
}
