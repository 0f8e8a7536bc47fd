package ext

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/robots/robots"
)

// TrainingToken is the agent whose group says what may be trained on.
const TrainingToken = "__usage_ai-training"

// Preferences are what a robots.txt tells one crawler about using the site's
// content. They are immutable, safe for concurrent use, and do not keep the File.
// Make them with [NewPreferences]. The zero Preferences are those of an empty file.
type Preferences struct {
	crawl     *robots.Group // nil in the zero Preferences
	token     *robots.Group // nil unless the file names TrainingToken
	tokenLine int
	tables    []table
}

// NewPreferences returns the preferences that f states to the crawler which
// f.Group(agents...) picks. For a site without a robots.txt, pass new(robots.File).
func NewPreferences(f *robots.File, agents ...string) *Preferences {
	p := &Preferences{crawl: f.Group(agents...), tables: tablesFor(f, agents)}
	p.crawl.Compile() // The preferences must not keep the whole File in memory.
	if token := f.Group(TrainingToken); token.Agent() != "" && token.Agent() != "*" {
		p.token, p.tokenLine = token, f.AgentLines(TrainingToken)[0]
		token.Compile()
	}
	return p
}

// noRules stands in for the group of the zero Preferences.
var noRules robots.Group

// Crawl returns the verdict on fetching url, on which some preferences depend.
func (p *Preferences) Crawl(url string) robots.Decision {
	return cmp.Or(p.crawl, &noRules).Explain(url)
}

// A Verdict is a site's answer about one use of one URL.
type Verdict struct {
	Answer     Answer
	Statements []Statement // those that gave this answer; none if it is NotStated
}

// Ask returns what the site says about one use of url, such as [Training]. The
// header is that of the response for url, or nil. Any no wins, else any yes.
//
// A URL or an agent that package robots refuses is an error, and so is a header
// past [MaxHeaderSize]. The answer is then No.
func (p *Preferences) Ask(use, url string, header http.Header) (Verdict, error) {
	statements, err := p.Statements(url, header)
	if err != nil {
		return Verdict{Answer: No}, err
	}
	var v Verdict
	for _, s := range statements {
		if s.About(use) == NotStated || s.Answer < v.Answer {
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
	crawl := p.Crawl(url)
	if crawl.Reason.Refused() {
		return nil, fmt.Errorf("ext: %v", crawl.Reason)
	}
	inHeader, err := headerStatements(header)
	if err != nil {
		return nil, err
	}
	var statements []Statement
	for _, t := range p.tables {
		statements = t.appendAt(statements, url, crawl.Allowed)
	}
	if p.token != nil {
		statements = append(statements, p.tokenStatement(url))
	}
	slices.SortStableFunc(statements, func(a, b Statement) int { return a.Line - b.Line })
	return append(statements, inHeader...), nil
}

func (p *Preferences) tokenStatement(url string) Statement {
	d := decide(p.token, url)
	s := Statement{Use: Training, Answer: No, Line: p.tokenLine, Text: "User-agent: " + TrainingToken}
	if d.Allowed {
		s.Answer = Yes
	}
	if d.Rule.Line != 0 {
		s.Line, s.Text = d.Rule.Line, d.Rule.String()
	}
	return s
}
