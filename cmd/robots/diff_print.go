package main

import (
	"fmt"
	"io"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
)

var changeColours = map[string]colour{"allowed": green, "blocked": red}

func (r *diffReport) print(w io.Writer, con *console) {
	printPassages(w, con, r.lister.Describe(r.Diff))
	if r.hasURLs && r.shifts == nil {
		fmt.Fprintln(w, "\nNo crawler loses or gains any of your URLs.")
	}
	for _, shift := range r.shifts {
		fmt.Fprintf(w, "\n%s:\n", con.paint(bold, "Your URLs, for "+harmless(r.lister.Names(shift.Agents))))
		for _, t := range audit.Tallies(shift.Lost) {
			fmt.Fprintf(w, "  %s by line %d of the new file: %s\n", con.paint(red, fmt.Sprint(len(t.URLs), " lost")), t.Line, inert(sourceExcerpt(t.Rule)))
			printExamples(w, "    ", t.URLs, r.lister.All)
		}
		for _, t := range audit.Tallies(shift.Gained) {
			fmt.Fprintf(w, "  %s, which line %d of the old file blocked: %s\n", con.paint(green, fmt.Sprint(len(t.URLs), " gained")), t.Line, inert(sourceExcerpt(t.Rule)))
			printExamples(w, "    ", t.URLs, r.lister.All)
		}
	}
	for _, habits := range phrase.ExplainHabits(r.Report) {
		fmt.Fprintf(w, "# %s\n", habits)
	}
}

func printPassages(w io.Writer, con *console, passages []phrase.Passage) {
	for _, passage := range passages {
		fmt.Fprintf(w, "%s:\n", con.paint(bold, harmless(passage.Headline)))
		for _, item := range passage.Items {
			lead := "  "
			if item.Now != "" {
				lead += con.paint(changeColours[item.Now], "now "+item.Now) + ": "
			}
			fmt.Fprintln(w, lead+harmless(item.Text))
			for _, line := range item.Grounds {
				fmt.Fprintln(w, "    "+harmless(line))
			}
		}
	}
}

// mostExamples is how many URLs are listed for one rule, without -all.
const mostExamples = 3

func printExamples(w io.Writer, indent string, urls []string, all bool) {
	for i, url := range urls {
		if i == mostExamples && len(urls) > mostExamples+1 && !all {
			fmt.Fprintf(w, "%sand %d more; -all lists them\n", indent, len(urls)-i)
			return
		}
		fmt.Fprintln(w, indent+harmless(url))
	}
}
