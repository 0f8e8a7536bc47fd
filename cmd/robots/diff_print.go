package main

import (
	"fmt"
	"io"

	"github.com/robots/robots/internal/audit"
)

var changeColours = map[string]colour{"allowed": green, "blocked": red}

func (r *diffReport) print(w io.Writer, con *console) {
	for _, passage := range audit.Describe(r.Report) {
		indent := ""
		if passage.Who != "" {
			fmt.Fprintf(w, "%s:\n", con.paint(bold, harmless(passage.Who)))
			indent = "  "
		}
		for _, item := range passage.Items {
			lead := indent
			if item.Now != "" {
				lead += con.paint(changeColours[item.Now], "now "+item.Now) + ": "
			}
			fmt.Fprintln(w, lead+harmless(item.Text))
			for _, line := range item.Grounds {
				fmt.Fprintln(w, "    "+harmless(line))
			}
		}
	}
	if r.hasURLs {
		printShifts(w, con, r.shifts)
	}
	for _, habits := range audit.ExplainHabits(r.Report) {
		fmt.Fprintf(w, "# %s\n", habits)
	}
}

func printShifts(w io.Writer, con *console, shifts []audit.Shift) {
	if shifts == nil {
		fmt.Fprintln(w, "\nNo crawler loses or gains any of your URLs.")
	}
	for _, shift := range shifts {
		fmt.Fprintf(w, "\n%s:\n  of your URLs, %d lost and %d gained\n", con.paint(bold, wrapNames(shift.Agents, "")), len(shift.Lost), len(shift.Gained))
		for _, url := range shift.Lost {
			fmt.Fprintf(w, "  %s   %s\n", con.paint(red, "lost"), harmless(url))
		}
		for _, url := range shift.Gained {
			fmt.Fprintf(w, "  %s %s\n", con.paint(green, "gained"), harmless(url))
		}
	}
}
