package lint

import (
	"cmp"
	"slices"

	"github.com/robots/robots"
)

// A check looks for the mistakes of one code. The list of them drives [Check], [Explain]
// and the table in docs/lint.md, which "go test ./lint -update" writes.
type check struct {
	code      Code
	topic     Topic
	severity  Severity // for a finding that has none of its own
	onRequest bool     // whether its notes are shown only on request

	mistake, advice string
	run             func(*pass) []Finding
}

var checks []check

// The list is built in init to avoid an initialisation cycle. One check refers to the list, to
// validate the codes in ignore comments.
func init() {
	checks = slices.Concat(accessChecks, effectChecks, preferenceChecks, groupChecks, nameChecks, pathChecks, keyChecks, valueChecks, garblingChecks, fileChecks)
}

// Check returns the mistakes in a robots.txt file, in the order of their lines.
// Pass at least [robots.MaxSize]+1 bytes of a longer file, or it cannot tell that
// the file is too large.
//
// Check omits the findings that a "# robots-lint: ignore CODE" comment names. It also omits the
// notes that are shown only on request, unless their codes are among requested.
func Check(src []byte, requested ...Code) []Finding { return newPass(src, nil).report(requested) }

// Errors returns the findings of [Check] whose severity is Error, without their fixes. It is faster
// than Check, which tests each fix.
func Errors(src []byte) (errors []Finding) {
	p := newPass(src, nil)
	for _, f := range p.shown(p.findAll(), nil) {
		if f.Severity == Error {
			errors = append(errors, f.withoutFix(""))
		}
	}
	return errors
}

// A Response is how a server answered a request for a robots.txt.
type Response struct {
	URL         string   // the URL that was requested
	Redirects   []string // the URLs that the request was redirected to, in order
	Status      int      // the last response's status; 3xx if the client stopped following redirects
	ContentType string
	Body        []byte
}

// Check returns the mistakes in how the file is served, which have line 0. If crawlers would read
// the body, the findings of the function [Check] follow.
func (r Response) Check(requested ...Code) []Finding { return newPass(r.Body, &r).report(requested) }

// findAll runs the checks and returns every finding. The fixes are not yet tested.
func (p *pass) findAll() (findings []Finding) {
	for _, c := range checks {
		if !p.isText && c.topic != AboutFile {
			continue
		}
		for _, f := range c.run(p) {
			// A garbled line's effect is an accident, so report only that the line is garbled.
			if fault := p.faults[f.Line]; fault == c.code || c.topic == AboutFile || fault != Template && fault != JoinedLines {
				f.Code, f.Severity = c.code, cmp.Or(f.Severity, c.severity)
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func (p *pass) report(requested []Code) []Finding {
	all := p.findAll()
	shown := p.shown(all, requested)
	p.vetFixes(shown, all)
	return shown
}

// shown returns the findings that are to be shown, in the order of their lines.
func (p *pass) shown(all []Finding, requested []Code) (shown []Finding) {
	ignored := readIgnores(p.Lines)
	for _, f := range all {
		about, _ := Explain(f.Code)
		isUnwanted := about.OnRequest && f.Severity == Note && !slices.Contains(requested, f.Code)
		if !isUnwanted && !ignored.covers(f, about.Topic) {
			shown = append(shown, f)
		}
	}
	slices.SortStableFunc(shown, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return shown
}

// eachLine returns a run function that calls find for each readable line. If the line is fine, find
// returns a Finding with no message.
func eachLine(find func(*pass, robots.Directive) Finding) func(*pass) []Finding {
	return func(p *pass) (findings []Finding) {
		for _, d := range p.readable {
			if f := find(p, *d); f.Message != "" {
				findings = append(findings, f)
			}
		}
		return findings
	}
}

// eachFault returns a run function that calls describe for each line whose fault is code.
func eachFault(code Code, describe func(*pass, robots.Directive) Finding) func(*pass) []Finding {
	return func(p *pass) (findings []Finding) {
		for _, line := range p.linesByFault[code] {
			findings = append(findings, describe(p, p.At(line)))
		}
		return findings
	}
}
