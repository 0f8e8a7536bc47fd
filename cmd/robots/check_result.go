package main

import (
	"fmt"
	"strconv"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/live"
)

// A checkResult is one line of check's output.
type checkResult struct {
	Agent string `json:"agent,omitempty"`
	audit.Verdict
	Robots *live.Site `json:"robots,omitempty"`
}

func siteSummary(s *live.Site) string {
	text := s.URL
	if s.FinalURL != s.URL {
		text += " -> " + s.FinalURL
	}
	text += ": status " + strconv.Itoa(s.Status)
	switch {
	case !s.Found:
		text += ", so there are no rules"
	case s.Truncated:
		text += "; " + truncatedNote
	}
	return text
}

// print writes r. As text that is, for example:
//
//	disallowed /admin/users  group *, line 2: Disallow: /admin
func (c *checker) print(r *checkResult) error {
	if c.json != nil {
		return c.json.write(*r)
	}
	if r.Robots != nil {
		if summary := siteSummary(r.Robots); summary != c.lastSite {
			c.lastSite = summary
			fmt.Fprintln(c.out, "#", harmless(summary))
		}
	}
	// Appending is several times faster than fmt, which a million URLs notice.
	line := appendOutcome(c.out.AvailableBuffer(), c.con, r.Outcome)
	line = append(append(line, harmless(r.URL)...), "  "...)
	if r.Agent != "" {
		line = append(append(append(line, "for "...), harmless(r.Agent)...), ": "...)
	}
	if r.Group != "" {
		line = append(append(append(line, "group "...), harmless(r.Group)...), ", "...)
	} else if r.Allowed {
		line = append(line, "no group, "...)
	}
	if r.Line == 0 {
		line = append(line, harmless(r.Reason)...)
	} else {
		line = strconv.AppendInt(append(line, "line "...), int64(r.Line), 10)
		line = append(append(line, ": "...), harmless(r.Rule)...)
	}
	_, err := c.out.Write(append(line, '\n'))
	return err
}

// appendOutcome appends the first column of a verdict's line.
func appendOutcome(line []byte, con *console, outcome audit.Outcome) []byte {
	c := yellow
	switch outcome {
	case audit.Allowed:
		c = green
	case audit.Disallowed:
		c = red
	}
	line = append(line, con.paint(c, string(outcome))...)
	return append(line, "           "[min(len(outcome), len(audit.Disallowed)):]...)
}
