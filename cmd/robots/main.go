// Robots checks, lints and compares robots.txt files.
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
)

// A command is one verb of the program.
type command struct {
	name    string
	usage   string // what follows the name
	summary string // one line, for the list of commands
	help    string // paragraphs and examples, shown above the flags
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

var commands = []command{checkCommand, lintCommand, diffCommand, pageCommand, conformCommand}

func main() {
	os.Exit(run(context.Background(), systemConsole(), os.Args[1:]))
}

// run runs one command line and returns its exit status.
func run(ctx context.Context, con *console, args []string) int {
	if len(args) == 0 {
		printOverview(con.stderr)
		return 2
	}
	name, args := args[0], args[1:]
	switch name {
	case "version", "-version", "--version":
		fmt.Fprintln(con.stdout, "robots", version())
		return 0
	case "help", "-h", "-help", "--help":
		if len(args) == 0 || args[0] == "help" {
			printOverview(con.stdout)
			return 0
		}
		name, args = args[0], []string{"-h"}
	}
	for _, cmd := range commands {
		if cmd.name == name {
			return cmd.run(ctx, con, args)
		}
	}
	printUnknown(con.stderr, name)
	return 2
}

func (cmd command) run(ctx context.Context, con *console, args []string) int {
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := cmd.setup(flags)
	args, err := parseFlags(flags, args)
	if err == nil {
		err = act(ctx, con, args)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return 1
	case errors.Is(err, flag.ErrHelp):
		cmd.printHelp(con.stdout, flags)
		return 0
	}
	fmt.Fprintf(con.stderr, "robots %s: %s\n", cmd.name, printable(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(con.stderr, "usage: robots %s %s\n", cmd.name, cmd.usage)
	}
	return 2
}
