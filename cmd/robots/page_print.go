package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/pagecheck"
)

// A pagePrinter prints reports as JSON Lines, or as text with blank lines between them.
type pagePrinter struct {
	con    *console
	asJSON bool
	gap    string // what to print before the next report
}

func (p *pagePrinter) print(r pagecheck.Report) error {
	if p.asJSON {
		return newJSONLines[pagecheck.Report](p.con.stdout).write(r)
	}
	_, err := io.WriteString(p.con.stdout, p.gap+pageText(p.con, r))
	p.gap = "\n"
	return err
}

func pageText(con *console, r pagecheck.Report) string {
	var out strings.Builder
	status := "not fetched"
	if r.Status != 0 {
		status = fmt.Sprint("status ", r.Status)
	}
	fmt.Fprintf(&out, "%s for %s (%s)\n", con.paint(bold, harmless(r.URL)), harmless(r.Agent), status)
	for _, url := range r.RedirectedFrom {
		fmt.Fprintf(&out, "  redirected from %s\n", harmless(url))
	}
	printFinding(&out, con, "fetch", r.Fetch)
	printFinding(&out, con, "index", r.Index)
	printFinding(&out, con, "follow", r.Follow)
	printFinding(&out, con, "train", r.Train)
	printFinding(&out, con, "ai-input", r.AIInput)
	for _, note := range r.Notes {
		fmt.Fprintf(&out, "\n%s [%s]\n", harmless(note.Message), note.Code)
	}
	return out.String()
}

var answerColours = map[pagecheck.Answer]colour{pagecheck.Yes: green, pagecheck.No: red, pagecheck.Unknown: yellow}

func printFinding(out *strings.Builder, con *console, question string, f pagecheck.Finding) {
	fmt.Fprintf(out, "  %-8s %s", question, con.paint(answerColours[f.Answer], string(f.Answer)))
	gap := strings.Repeat(" ", max(1, 5-len(f.Answer)))
	for _, source := range f.Sources {
		from := string(source.From)
		if source.Line > 0 {
			from += fmt.Sprint(" line ", source.Line)
		}
		// A tag may span lines.
		fmt.Fprintf(out, "%s%s: %s", gap, from, harmless(strings.Join(strings.Fields(source.Text), " ")))
		gap = "\n" + strings.Repeat(" ", 16)
	}
	out.WriteByte('\n')
}
