package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/audit"
)

func (r *auditReport) print(w io.Writer, con *console) {
	fmt.Fprintf(w, "%s, as read by the crawlers known in %s\n", harmless(r.name), crawlers.Date)
	purpose := ""
	for _, row := range audit.Rows(r.entries) {
		heading := ""
		if row[0].Purpose != purpose {
			purpose = row[0].Purpose
			heading = strings.Replace(purpose, audit.UnknownPurpose, "not known", 1)
		}
		if row[0].Verdicts == nil {
			printSiteRow(w, con, heading, row)
		} else {
			printVerdictRow(w, con, heading, row)
		}
	}
	printPreferences(w, con, r.entries)
	if r.isTest() {
		r.printOutcome(w, con)
	}
}

var reachColours = map[audit.Reach]colour{audit.Open: green, audit.PartlyOpen: yellow, audit.Blocked: red}

const screenWidth = 100

// These are the widths of the columns before a row's names.
const (
	purposeWidth = len("not known ")
	reachWidth   = len("partly open ")
)

func caveatOf(row audit.Row) string {
	if row[0].MayIgnoreFile {
		return "; may ignore the file"
	}
	return ""
}

func printVerdictRow(w io.Writer, con *console, heading string, row audit.Row) {
	if heading != "" {
		fmt.Fprintln(w, con.paint(bold, heading))
	}
	fmt.Fprintf(w, "  %s%s\n", wrapNames(agentsOf(row), "  "), caveatOf(row))
	for i, v := range row[0].Verdicts {
		grounds := rowGrounds(row, v.Rule, func(e audit.Entry) int { return e.Verdicts[i].Line })
		fmt.Fprintf(w, "    %s%s  %s\n", appendOutcome(nil, con, v.Outcome), harmless(v.URL), grounds)
	}
}

func printSiteRow(w io.Writer, con *console, heading string, row audit.Row) {
	indent := strings.Repeat(" ", purposeWidth+reachWidth)
	names, grounds := wrapNames(agentsOf(row), indent), "("+siteGrounds(row)+caveatOf(row)+")"
	gap, soFar := " ", indent+names
	if lastLine := soFar[strings.LastIndexByte(soFar, '\n')+1:]; len(lastLine)+len(grounds) >= screenWidth {
		gap = "\n" + indent
	}
	lead, reach := indent[:purposeWidth-len(heading)], row[0].Site.Reach
	if heading != "" {
		lead = con.paint(bold, heading) + lead
	}
	fmt.Fprintln(w, lead+con.paint(reachColours[reach], string(reach))+indent[:reachWidth-len(reach)]+names+gap+grounds)
}

// siteGrounds cites a group's line once, in the row of the name that the group is
// for. The crawlers that borrow the group point there.
func siteGrounds(row audit.Row) string {
	group, site := row[0].Group, row[0].Site
	if group != "" && !slices.ContainsFunc(row, func(e audit.Entry) bool { return e.Agent == group }) {
		return "as " + harmless(group)
	}
	return rowGrounds(row, site.Rule, func(e audit.Entry) int { return e.Site.Line }) + site.OtherRules()
}

// printPreferences lists each line once, with the groups whose crawlers it speaks to.
func printPreferences(w io.Writer, con *console, entries []audit.Entry) {
	audiences := audit.Audiences(entries)
	if audiences != nil {
		fmt.Fprintln(w, con.paint(bold, "AI preferences"))
	}
	for _, a := range audiences {
		fmt.Fprintln(w, " ", harmless(a.String()))
	}
}

func agentsOf(entries []audit.Entry) (names []string) {
	for _, e := range entries {
		names = append(names, e.Agent)
	}
	return names
}

// mostLines is how many line numbers a row shows. JSON has each crawler's.
const mostLines = 5

// rowGrounds returns, for example, "own group, lines 4, 9: Disallow: /".
func rowGrounds(row audit.Row, rule string, lineOf func(audit.Entry) int) string {
	group := "group " + harmless(row[0].Group)
	switch {
	case row[0].Group == "":
		return "no group applies"
	case row[0].HasOwnGroup():
		group = "own group"
	}
	if rule == "" {
		return group + ", no rule matches"
	}
	lines := make([]int, len(row))
	for i, e := range row {
		lines[i] = lineOf(e)
	}
	slices.Sort(lines)
	return fmt.Sprintf("%s, %s: %s", group, audit.ListLines(slices.Compact(lines), mostLines), inert(sourceExcerpt(rule)))
}

// wrapNames lists crawlers for a line that is as far in as indent.
func wrapNames(names []string, indent string) string {
	var text strings.Builder
	column := len(indent)
	for i, name := range names {
		if name = inert(sourceExcerpt(name)); name == "*" {
			name = "* (any other crawler)"
		}
		if i > 0 && column+len(", ")+len(name) >= screenWidth {
			text.WriteString(",\n" + indent)
			column = len(indent)
		} else if i > 0 {
			text.WriteString(", ")
			column += len(", ")
		}
		text.WriteString(name)
		column += len(name)
	}
	return text.String()
}

func (r *auditReport) printOutcome(w io.Writer, con *console) {
	if r.failed == nil {
		fmt.Fprintf(w, "\n%s: every crawler tested fares as wanted\n", con.paint(green, "ok"))
		if r.partlyOpen != nil {
			fmt.Fprintf(w, "Only / was tested. These can still reach other pages, so give the paths that matter:\n  %s\n", wrapNames(agentsOf(r.partlyOpen), "  "))
		}
		return
	}
	fmt.Fprintln(w)
	for _, want := range []audit.Outcome{audit.Disallowed, audit.Allowed} {
		failed := slices.DeleteFunc(slices.Clone(r.failed), func(e audit.Entry) bool { return r.want.Wants(e) != want })
		if len(failed) > 0 {
			fmt.Fprintf(w, "%s: not %s:\n  %s\n", con.paint(red, "FAIL"), strings.Replace(string(want), "disallowed", "blocked", 1), wrapNames(agentsOf(failed), "  "))
		}
	}
	if r.ban != nil {
		fmt.Fprint(w, "\n# Add these lines at the end. They block training on the whole site, and leave search as it is.")
		fmt.Fprint(w, "\n# A ban on Google-Extended also gives up grounding in Gemini.")
		for _, line := range r.ban {
			fmt.Fprintln(w, harmless(line))
		}
	}
}

// An auditRecord is one line of -json: a crawler, or the lines to add.
type auditRecord struct {
	Kind string `json:"kind"`
	*audit.Entry
	Passed *bool    `json:"passed,omitempty"`
	Lines  []string `json:"lines,omitempty"`
}

func (r *auditReport) printJSON(w io.Writer) error {
	out := newJSONLines[auditRecord](w)
	for _, e := range r.entries {
		record := auditRecord{Kind: "crawler", Entry: &e}
		if r.isTest() {
			record.Passed = new(!r.want.Fails(e))
		}
		if err := out.write(record); err != nil {
			return err
		}
	}
	if r.ban == nil {
		return nil
	}
	return out.write(auditRecord{Kind: "add", Lines: r.ban})
}
