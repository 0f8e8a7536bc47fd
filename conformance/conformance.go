// Package conformance tests a robots.txt parser against RFC 9309.
//
// A case is a file, an agent, a URL and the right verdict. [Run] puts every case
// to a parser and returns those that it gets wrong. Each case has a [Level], so
// that breaking the RFC is told apart from settling an open question another way.
//
// The package imports no parser. For one in another language, use [Export] or
// the command "robots conform".
package conformance

import (
	"bytes"
	"fmt"
	"strconv"
)

// A Level says how firmly RFC 9309 settles a case.
type Level string

const (
	// Required means that a MUST forces the verdict on every parser.
	Required Level = "required"
	// Recommended means that a SHOULD gives the verdict, or that the RFC
	// states or shows it without a key word.
	Recommended Level = "recommended"
	// Choice means that the RFC is silent or can be read two ways. The verdict
	// is that of package robots, and a parser with another still conforms.
	Choice Level = "choice"
)

// A Case is one question for a parser, with its answer.
type Case struct {
	ID        string // a topic and a name, as in "longest/allow-first"
	Level     Level
	Section   string // of RFC 9309; for a Choice, the nearest
	Reason    string // one line on why the verdict is right
	RobotsTxt []byte
	Agent     string
	URL       string
	Allowed   bool // the right verdict
}

// A Failure is a case that a parser got wrong.
type Failure struct {
	Case
	Err error // why there was no verdict; nil if there was a wrong one
}

// Run puts every case to allowed, one at a time, and returns the failures in
// the order of [Cases]. A panic in allowed fails that case alone.
func Run(allowed func(robotsTxt []byte, agent, url string) bool) []Failure {
	var failures []Failure
	for _, c := range Cases() {
		if got, err := ask(allowed, c); err != nil || got != c.Allowed {
			failures = append(failures, Failure{c, err})
		}
	}
	return failures
}

func ask(allowed func(robotsTxt []byte, agent, url string) bool, c Case) (verdict bool, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	// A parser that works in place must not change what its failure shows.
	return allowed(bytes.Clone(c.RobotsTxt), c.Agent, c.URL), nil
}

// String describes the failure on several lines, with its reason and input.
// Inputs are quoted as Go strings, and long ones lose their middle.
func (f Failure) String() string {
	got := verdict(!f.Allowed)
	if f.Err != nil {
		got = "no verdict: " + quote(f.Err.Error())
	}
	return fmt.Sprintf(`%s (%s, RFC 9309 section %s)
  %s
  file:  %s
  agent: %s
  url:   %s
  want:  %s
  got:   %s`,
		f.ID, f.Level, f.Section, f.Reason,
		quote(string(f.RobotsTxt)), quote(f.Agent), quote(f.URL), verdict(f.Allowed), got)
}

func verdict(allowed bool) string {
	if allowed {
		return "allowed"
	}
	return "disallowed"
}

func quote(s string) string {
	const longest, kept = 400, 100
	if len(s) <= longest {
		return strconv.Quote(s)
	}
	return fmt.Sprintf("%q ... %d more bytes ... %q", s[:kept], len(s)-2*kept, s[len(s)-kept:])
}
