package ext

// A robots.txt can state a preference in three ways. Each becomes a robots.Group,
// so that paths match as rules do: the policy token's own group, and one group
// each for the paths of Content-Usage and of Content-Signal, whose rules lead back
// to statements by their line.

import (
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots"
)

// trainingToken is the agent whose group says what may be trained on.
const trainingToken = "__usage_ai-training"

// Preferences are what a robots.txt tells one crawler about using the site's
// content. They are immutable, safe for concurrent use, and do not keep the File.
// Make them with [NewPreferences].
type Preferences struct {
	crawl         *robots.Group
	token         *robots.Group // nil unless the file names trainingToken
	tokenLine     int
	usage, signal pathStatements
}

// NewPreferences returns the preferences that f states to the crawler which
// f.Group(agents...) picks. For a site without a robots.txt, pass new(robots.File).
func NewPreferences(f *robots.File, agents ...string) *Preferences {
	p := &Preferences{
		crawl:  f.Group(agents...),
		usage:  newPathStatements(records(f, contentUsage, agents), parseUsage),
		signal: newPathStatements(records(f, contentSignal, agents), parseSignal),
	}
	if token := f.Group(trainingToken); token.Agent() != "" && token.Agent() != "*" {
		p.token, p.tokenLine = token, f.AgentLines(trainingToken)[0]
	}
	return p
}

// A Verdict is a site's answer about one use of one URL.
type Verdict struct {
	Answer     Answer
	Statements []Statement // those that gave this answer; none if it is NotStated
}

// Ask returns what the site says about one use of url, such as [Training]. The
// header is that of the response for url, or nil. Any no wins, else any yes.
//
// A URL or an agent that package robots refuses is an error, and the answer is No.
func (p *Preferences) Ask(use, url string, header http.Header) (Verdict, error) {
	statements, err := p.Statements(url, header)
	if err != nil {
		return Verdict{Answer: No}, err
	}
	use = useOf(use)
	var v Verdict
	for _, s := range statements {
		if s.Use != use || s.Answer == NotStated || s.Answer < v.Answer {
			continue
		}
		if s.Answer > v.Answer {
			v = Verdict{Answer: s.Answer}
		}
		v.Statements = append(v.Statements, s)
	}
	return v, nil
}

// Statements returns all that is said about url, whatever the label: the file's
// lines in order, then the header. It fails as [Preferences.Ask] does.
func (p *Preferences) Statements(url string, header http.Header) ([]Statement, error) {
	crawl := p.crawl.Explain(url)
	if crawl.Reason.Refused() {
		return nil, fmt.Errorf("ext: %v", crawl.Reason)
	}
	statements := p.signal.at(url)
	if crawl.Allowed {
		statements = append(statements, p.usage.at(url)...)
	} else {
		// Content-Usage says nothing of such a URL. Content-Signal has no such rule,
		// but a site-wide yes is not meant for what may not even be fetched.
		statements = slices.DeleteFunc(statements, func(s Statement) bool { return s.Answer == Yes })
	}
	if p.token != nil {
		statements = append(statements, p.tokenStatement(url))
	}
	slices.SortStableFunc(statements, func(a, b Statement) int { return a.Line - b.Line })

	// RFC 9651 (4.2) reads the lines of a header as one dictionary.
	value := strings.Join(header.Values(contentUsage), ", ")
	inHeader, _ := parseUsage(value)
	return append(statements, withSource(inHeader, 0, contentUsage+": "+value)...), nil
}

func (p *Preferences) tokenStatement(url string) Statement {
	d := p.token.Explain(url)
	if d.Reason == robots.RobotsTxt { // that exception is for fetching
		for _, rule := range p.token.Longest(url) {
			if d.Rule.Line == 0 || rule.Allow {
				d.Allowed, d.Rule = rule.Allow, rule
			}
		}
	}
	s := Statement{Use: Training, Answer: No, Line: p.tokenLine, Text: "User-agent: " + trainingToken}
	if d.Allowed {
		s.Answer = Yes
	}
	if d.Rule.Line != 0 {
		s.Line, s.Text = d.Rule.Line, d.Rule.String()
	}
	return s
}

// pathStatements are the statements of one kind of record, found by path.
type pathStatements struct {
	paths  *robots.Group
	byLine map[int][]Statement
}

func newPathStatements(records iter.Seq[robots.Record], parse func(string) ([]Statement, error)) pathStatements {
	var withPath, withoutPath []robots.Rule
	byLine := make(map[int][]Statement)
	for record := range records {
		path, labels := cutPath(record.Value)
		statements, _ := parse(labels) // a bad line still claims its path
		byLine[record.Line] = withSource(statements, record.Line, record.Key+": "+record.Value)
		if path != "" {
			withPath = append(withPath, robots.Rule{Pattern: path, Line: record.Line})
		} else {
			withoutPath = append(withoutPath, robots.Rule{Pattern: "/", Line: record.Line})
		}
	}
	// No path is shorter than any path. As "/" it would tie with a written / or *,
	// and those leave no URL for it.
	if !slices.ContainsFunc(withPath, func(r robots.Rule) bool { return r.Length() == 1 }) {
		withPath = append(withPath, withoutPath...)
	}
	return pathStatements{paths: robots.NewGroup(withPath), byLine: byLine}
}

// at returns a copy of the statements whose path is the longest to match url.
func (p pathStatements) at(url string) []Statement {
	var statements []Statement
	for _, rule := range p.paths.Longest(url) {
		statements = append(statements, p.byLine[rule.Line]...)
	}
	return statements
}

func withSource(statements []Statement, line int, text string) []Statement {
	for i := range statements {
		statements[i].Line, statements[i].Text = line, text
	}
	return statements
}
