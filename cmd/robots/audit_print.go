package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/outline"
)

func (r *auditReport) print(w io.Writer, con *console) {
	fmt.Fprintf(w, "%s, as read by the crawlers known in %s\n", harmless(r.name), crawlers.Date)
	purpose := ""
	for _, row := range audit.Rows(r.Entries) {
		if row[0].Purpose != purpose {
			purpose = row[0].Purpose
			fmt.Fprintln(w, con.paint(bold, strings.Replace(purpose, audit.UnknownPurpose, "not known", 1)))
		}
		r.printRow(w, con, row)
	}
	audiences := audit.Audiences(r.Entries)
	if audiences != nil {
		fmt.Fprintln(w, con.paint(bold, "AI preferences"))
	}
	for _, a := range audiences {
		fmt.Fprintln(w, " ", harmless(phrase.Audience(a)))
	}
	if r.isTest() {
		r.printOutcome(w, con)
	}
}

var reachColours = map[outline.Reach]colour{outline.Open: green, outline.PartlyOpen: yellow, outline.Blocked: red}

// mostVerdicts is how many URLs a row lists one by one. More are counted by rule.
const mostVerdicts = 10

func (r *auditReport) printRow(w io.Writer, con *console, row audit.Row) {
	var names []string
	for _, e := range row {
		names = append(names, e.Agent)
	}
	who, e := harmless(r.lister.Names(names)), row[0]
	if e.MayIgnoreFile {
		who += ", which may ignore the file"
	}
	if e.Verdicts == nil {
		reach := con.paint(reachColours[e.Site.Reach], fmt.Sprintf("%-*s", len(outline.PartlyOpen), e.Site.Reach))
		fmt.Fprintf(w, "  %s %s (%s%s)\n", reach, who, rowGrounds(row, e.Site.Rule, func(e audit.Entry) int { return e.Site.Line }), e.Site.OtherRules())
		return
	}
	fmt.Fprintln(w, " ", who)
	printVerdict := func(i int, subject string) {
		v := e.Verdicts[i]
		fmt.Fprintf(w, "    %s%s  %s\n", appendOutcome(nil, con, v.Outcome), subject, rowGrounds(row, v.Rule, func(e audit.Entry) int { return e.Verdicts[i].Line }))
	}
	if len(e.Verdicts) <= mostVerdicts || r.lister.All {
		for i, v := range e.Verdicts {
			printVerdict(i, harmless(v.URL))
		}
		return
	}
	for _, t := range audit.Tallies(e.Verdicts) {
		// What no rule matches needs no example, unless it should have been blocked.
		if printVerdict(t.First, phrase.Counted(len(t.URLs), "URL")); t.Line > 0 || r.Fails(e.Agent) {
			printExamples(w, "      ", t.URLs, false)
		}
	}
}

// mostLines is how many line numbers a row shows. JSON has each crawler's.
const mostLines = 5

// rowGrounds returns, for example, "own group, lines 4, 9: Disallow: /".
func rowGrounds(row audit.Row, rule string, lineOf func(audit.Entry) int) string {
	group := harmless(phrase.Group(row[0]))
	if row[0].Group == "" {
		return group
	} else if rule == "" {
		return group + ", no rule matches"
	}
	lines := make([]int, len(row))
	for i, e := range row {
		lines[i] = lineOf(e)
	}
	slices.Sort(lines)
	return fmt.Sprintf("%s, %s: %s", group, phrase.ListLines(slices.Compact(lines), mostLines), inert(sourceExcerpt(rule)))
}

func (r *auditReport) printOutcome(w io.Writer, con *console) {
	fmt.Fprintln(w)
	list := func(lead string, names []string) {
		if names != nil {
			fmt.Fprintf(w, "%s:\n%s\n", lead, wrapParagraph(harmless(phrase.Lister{All: true}.Names(names))))
		}
	}
	if r.Passes() {
		var facts []string
		if r.want.Blocked != 0 {
			facts = append(facts, fmt.Sprintf("are blocked for the %v crawlers", r.want.Blocked))
		}
		if r.want.Allowed != 0 {
			facts = append(facts, fmt.Sprintf("are open to the %v crawlers", r.want.Allowed))
		}
		fmt.Fprintf(w, "%s: the pages tested %s\n", con.paint(green, "ok"), strings.Join(facts, ", and "))
		list("Only / was tested. These can still reach other pages, so give the paths that matter", r.PartlyOpen)
	}
	fail := con.paint(red, "FAIL") + ": "
	list(fail+"these should be blocked, but get in", r.NotBlocked)
	list(fail+"these should get in, but are blocked", r.NotAllowed)
	list(fail+"these should get in, but may fetch only the home page", r.HomePageOnly)
	if r.command == "" {
		return
	}
	fmt.Fprintf(w, "\nTo block them and change nothing else, run:\n    %s\n", harmless(r.command))
	if slices.ContainsFunc(r.NotBlocked, func(name string) bool { return outline.Known(name).Has(crawlers.GovernsAIInput) }) {
		fmt.Fprintln(w, "A ban on Google-Extended also gives up grounding in Gemini.")
	}
	if r.lines != nil {
		fmt.Fprintln(w, "\n# Or add these lines at the end of the file.")
	}
	for _, line := range r.lines {
		fmt.Fprintln(w, harmless(line))
	}
}

// An auditRecord is one line of -json: a crawler, or how to mend the file.
type auditRecord struct {
	Kind string `json:"kind"`
	*audit.Entry
	Passed  *bool    `json:"passed,omitempty"`
	Lines   []string `json:"lines,omitempty"`
	Command string   `json:"command,omitempty"`
}

func (r *auditReport) printJSON(w io.Writer) error {
	out := newJSONLines[auditRecord](w)
	for _, e := range r.Entries {
		record := auditRecord{Kind: "crawler", Entry: &e}
		if r.isTest() {
			record.Passed = new(!r.Fails(e.Agent))
		}
		if err := out.write(record); err != nil {
			return err
		}
	}
	if r.command == "" {
		return nil
	}
	kind := "add"
	if r.lines == nil {
		kind = "edit"
	}
	return out.write(auditRecord{Kind: kind, Lines: r.lines, Command: r.command})
}
