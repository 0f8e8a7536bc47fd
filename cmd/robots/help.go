package main

import (
	"flag"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/robots/robots/internal/spell"
)

func printOverview(w io.Writer) {
	fmt.Fprint(w, "robots reads robots.txt as a crawler does.\n\nusage: robots COMMAND [flags] [arguments]\n\n")
	for _, cmd := range commands {
		fmt.Fprintf(w, "  %-8s %s\n", cmd.name, cmd.summary)
	}
	fmt.Fprint(w, "\nRun \"robots help COMMAND\" for flags and examples, \"robots -version\" for the version.\n")
}

func (cmd command) printHelp(w io.Writer, flags *flag.FlagSet) {
	fmt.Fprintf(w, "usage: robots %s %s\n\n%s\n\nFlags:\n", cmd.name, cmd.usage, cmd.help)
	flags.SetOutput(w)
	flags.PrintDefaults()
}

func printUnknown(w io.Writer, typed string) {
	names := []string{"help", "version"}
	for _, cmd := range commands {
		names = append(names, cmd.name)
	}
	if name, ok := spell.Nearest(typed, names); ok {
		fmt.Fprintf(w, "robots: unknown command %q; did you mean %q?\n", typed, name)
	} else {
		fmt.Fprintf(w, "robots: unknown command %q; \"robots help\" lists the commands\n", typed)
	}
}

// version returns the module version that the go command stamped on the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
