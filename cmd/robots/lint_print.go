package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/lint"
)

// A lintRecord is one line of -json.
type lintRecord struct {
	File string `json:"file"`
	lint.Finding
}

func (l *linter) print(con *console, src source, findings []lint.Finding) error {
	out := bufio.NewWriter(con.stdout)
	switch {
	case src.response == nil:
	case l.github:
		fmt.Fprintf(out, "::notice::%s\n", githubText.Replace(printable(src.summary())))
	case l.json:
		fmt.Fprintln(con.stderr, harmless(src.summary()))
	default:
		fmt.Fprintln(out, harmless(src.summary()))
	}
	records := newJSONLines[lintRecord](out)
	for _, f := range fold(findings, l.all || l.json) {
		if l.github {
			f.annotate(out, src)
		} else if !l.json {
			f.print(out, con, src.name)
		} else if err := records.write(lintRecord{src.name, f.Finding}); err != nil {
			return err
		}
	}
	return out.Flush()
}

// A foldedFinding is a finding, and the lines of the later ones that it stands for.
type foldedFinding struct {
	lint.Finding
	more []int
}

// shownRepeats is how many findings of one sort are printed before the rest are folded.
const shownRepeats = 3

// particulars are what differs between the messages of one repeated mistake.
var particulars = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\.\.\.)?|\d+`)

func fold(findings []lint.Finding, showAll bool) (folded []foldedFinding) {
	type sort struct {
		code     lint.Code
		severity lint.Severity
		message  string
	}
	shown := map[sort][]int{}
	for _, f := range findings {
		if !showAll {
			key := sort{f.Code, f.Severity, particulars.ReplaceAllString(f.Message, "")}
			if len(shown[key]) == shownRepeats {
				last := &folded[shown[key][shownRepeats-1]]
				last.more = append(last.more, f.Line)
				continue
			}
			shown[key] = append(shown[key], len(folded))
		}
		folded = append(folded, foldedFinding{Finding: f})
	}
	return folded
}

var lintColours = map[lint.Severity]colour{lint.Error: boldRed, lint.Warning: boldYellow, lint.Note: boldCyan}

func (f foldedFinding) print(w io.Writer, con *console, name string) {
	severity := con.paint(lintColours[f.Severity], string(f.Severity))
	if f.Line > 0 {
		name += ":" + strconv.Itoa(f.Line)
	}
	fmt.Fprintf(w, "%s: %s: %s [%s]\n", harmless(name), severity, harmless(f.Message), f.Code)
	if f.Source != "" {
		fmt.Fprintf(w, "    %s\n", inert(sourceExcerpt(f.Source)))
	}
	for _, line := range f.details() {
		fmt.Fprintf(w, "    %s\n", inert(line))
	}
}

// mostFixLines is how much of a fix is printed. JSON has all of it.
const mostFixLines = 12

// details returns the printable lines that follow a finding's message and source.
func (f foldedFinding) details() (lines []string) {
	for _, s := range f.Patch {
		indent := "       "
		switch {
		case f.Fix != "":
			indent = "fix: "
		case s.Remove == 0:
			lines = append(lines, fmt.Sprintf("fix: after line %d, add", s.Line-1))
		case s.Insert != nil:
			lines = append(lines, fmt.Sprintf("fix: replace line %d with", s.Line))
		case s.Remove == 1:
			lines = append(lines, fmt.Sprintf("fix: remove line %d", s.Line))
		default:
			lines = append(lines, fmt.Sprintf("fix: remove lines %d to %d", s.Line, s.Line+s.Remove-1))
		}
		for _, line := range s.Insert {
			lines = append(lines, strings.TrimRight(indent+sourceExcerpt(line), " "))
		}
	}
	if len(lines) > mostFixLines+1 {
		lines = append(lines[:mostFixLines], fmt.Sprintf("fix: and %d more lines, which -json gives", len(lines)-mostFixLines))
	}
	if f.Withheld != "" {
		lines = append(lines, "no fix is offered: "+f.Withheld)
	}
	if f.URL != "" {
		may := "may not"
		if f.Allowed {
			may = "may"
		}
		lines = append(lines, printable(fmt.Sprintf("for example, %s %s fetch %q", phrase.Lister{}.Names([]string{f.Agent}), may, f.URL)))
	}
	if n := len(f.more); n == 1 {
		lines = append(lines, fmt.Sprintf("and 1 more like it, on line %d; -all shows it", f.more[0]))
	} else if n > 1 {
		lines = append(lines, fmt.Sprintf("and %d more like it, from line %d to %d; -all shows them", n, f.more[0], f.more[n-1]))
	}
	return lines
}

// These escape the parts of a GitHub Actions workflow command.
var (
	githubText     = strings.NewReplacer("%", "%25", "\n", "%0A", "##[", `##\x5b`)
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	githubLevels   = map[lint.Severity]string{lint.Error: "error", lint.Warning: "warning", lint.Note: "notice"}
)

// annotate prints f as a workflow command. Only a file has lines for GitHub to mark.
func (f foldedFinding) annotate(w io.Writer, src source) {
	location, message := "", printable(f.Message)
	if src.response == nil && src.name != "stdin" {
		location = fmt.Sprintf("file=%s,line=%d,", githubProperty.Replace(printable(workspacePath(src.name))), f.Line)
	} else if f.Line > 0 {
		message = fmt.Sprintf("%s:%d: %s", printable(src.name), f.Line, message)
	}
	text := strings.Join(append([]string{message}, f.details()...), "\n")
	fmt.Fprintf(w, "::%s %stitle=%s::%s\n", githubLevels[f.Severity], location, f.Code, githubText.Replace(text))
}

// workspacePath returns a file's path from the root of the repository, which is how GitHub finds it.
func workspacePath(name string) string {
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" {
		absolute, _ := filepath.Abs(name)
		if inside, err := filepath.Rel(workspace, absolute); err == nil && filepath.IsLocal(inside) {
			name = inside
		}
	}
	return filepath.ToSlash(filepath.Clean(name))
}

// printTotals ends a run on a terminal, where silence would leave doubt.
func (l *linter) printTotals(con *console, totals map[lint.Severity]int) {
	var parts []string
	for _, severity := range []lint.Severity{lint.Error, lint.Warning, lint.Note} {
		parts = append(parts, phrase.Counted(totals[severity], string(severity)))
	}
	line := strings.Join(parts, ", ")
	if len(totals) > 0 {
		line += `; "robots lint -explain CODE" says more`
	}
	if con.colour && !l.json {
		fmt.Fprintln(con.stdout, line)
	} else if con.progress {
		fmt.Fprintln(con.stderr, line)
	}
}

func (l *linter) printExplanations(con *console) error {
	out := bufio.NewWriter(con.stdout)
	records := newJSONLines[lint.Explanation](out)
	for i, code := range l.explained {
		about, _ := lint.Explain(code)
		if l.json {
			if err := records.write(about); err != nil {
				return err
			}
			continue
		}
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "%s: %s", code, about.Severity)
		if about.OnRequest {
			fmt.Fprintf(out, ", shown only with -enable %s", code)
		}
		fmt.Fprintf(out, "\n%s\n%s\n", wrapParagraph(about.Mistake), wrapParagraph("Fix: "+about.Advice))
	}
	return out.Flush()
}

// wrapParagraph indents text and wraps it for a terminal.
func wrapParagraph(text string) string {
	const indent, width = "    ", 80
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, indent+word)
		}
	}
	return strings.Join(lines, "\n")
}
