package page

// One answer for each use of a response, from all that the site says.

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
)

// Uses says what one crawler may do with one response. The zero Uses allows nothing.
type Uses struct {
	Fetch   Use // request it at all; a no here is a no to every other use
	Index   Use // list it in search results
	Follow  Use // follow its links
	Train   Use // train a model on it
	AIInput Use // give it to a model as that answers, as in grounding

	Directives Directives // all that its X-Robots-Tag header and meta tags ask
}

// A Use is the answer about one use. Any no wins, and silence allows.
type Use struct {
	Allowed bool
	Stated  bool     // the site said so
	Reasons []Reason // where it did: robots.txt first, then the header, then the page
}

// A Reason is one thing that the site said.
type Reason struct {
	Place Place
	Line  int    // in robots.txt or the page, counted from 1; 0 in the header
	Text  string // the record, header line or tag, which may hold any bytes
}

// String returns the place, the line and the text, which is quoted so that it
// cannot forge a line in a log.
func (r Reason) String() string {
	if r.Line == 0 {
		return fmt.Sprintf("%s: %.200q", r.Place, r.Text)
	}
	return fmt.Sprintf("%s line %d: %.200q", r.Place, r.Line, r.Text)
}

// A Place is where a site says something.
type Place string

// The three places.
const (
	InRobotsTxt Place = "robots.txt"
	InHeader    Place = "header"
	InPage      Place = "page"
)

// A Policy tells one crawler what it may do with the responses of one site. It is
// immutable and safe for concurrent use. Make it once for each robots.txt, with
// [NewPolicy]. The zero Policy is that of a nameless crawler on a site without one.
type Policy struct {
	agents      []string
	preferences ext.Preferences
}

// NewPolicy returns the policy of the site whose robots.txt is f, for the crawler
// with these agents. In robots.txt the later ones are fallbacks, as for
// [robots.File.Group], and on the page they add up, as for [Read]. For a site
// without a robots.txt, pass new(robots.File).
func NewPolicy(f *robots.File, agents ...string) *Policy {
	return &Policy{slices.Clone(agents), *ext.NewPreferences(f, agents...)}
}

// Uses returns what may be done, as of now, with the response for url, which is
// the URL after any redirects. It reads body as [Read] does, unless that is nil or
// the header gives a Content-Type other than HTML.
//
// It fails if Read or [ext.Preferences.Ask] would, or if the body is still
// compressed. Something unread might say no, so then no use is allowed; those
// that the site was seen to forbid are Stated.
func (p *Policy) Uses(url string, header http.Header, body io.Reader) (Uses, error) {
	body, bodyErr := htmlBody(header, body)
	total, sources, pageErr := Explain(header, body, p.agents...)
	statements, fileErr := p.preferences.Statements(url, header)
	err := cmp.Or(fileErr, bodyErr, pageErr)

	var fetch tally
	if d := p.preferences.Crawl(url); d.Rule.Line > 0 {
		fetch.add(answer(!d.Allowed, d.Allowed), Reason{InRobotsTxt, d.Rule.Line, d.Rule.String()})
	}
	// ask answers for one use, given its label among the AI preferences, if it has
	// one, and what a page's directives say about it.
	ask := func(label string, onPage func(Directives) ext.Answer) Use {
		var t tally
		if fetch.answer == ext.No {
			t.add(ext.No, fetch.reasons...)
		}
		if label != "" {
			for _, s := range statements {
				t.add(s.About(label), reasonIn(InRobotsTxt, s.Line, s.Text))
			}
		}
		t.add(onPage(total)) // The list of sources has a limit, and the total has none.
		for _, s := range sources {
			t.add(onPage(s.Directives), reasonIn(InPage, s.Line, s.Text))
		}
		return t.use(err == nil)
	}
	now := time.Now()
	return Uses{
		Fetch: fetch.use(err == nil),
		Index: ask(ext.Search, func(d Directives) ext.Answer {
			return answer(!d.Indexable(now), !d.UnavailableAfter.IsZero())
		}),
		Follow: ask("", func(d Directives) ext.Answer { return answer(d.NoFollow, false) }),
		Train: ask(ext.Training, func(d Directives) ext.Answer {
			return answer(d.NoAI || d.TDMReserved || d.AITraining == Disallow, d.AITraining == Allow)
		}),
		AIInput: ask(ext.AIInput, func(d Directives) ext.Answer {
			return answer(d.NoAI || d.AIGrounding > Allow, d.AIGrounding == Allow)
		}),
		Directives: total,
	}, err
}

func answer(no, yes bool) ext.Answer {
	switch {
	case no:
		return ext.No
	case yes:
		return ext.Yes
	}
	return ext.NotStated
}

// reasonIn places text on a line of a document, or for line 0 in the header.
func reasonIn(document Place, line int, text string) Reason {
	if line == 0 {
		document = InHeader
	}
	return Reason{document, line, text}
}

// A tally keeps the strongest answer, and the reasons for it.
type tally struct {
	answer  ext.Answer
	reasons []Reason
}

func (t *tally) add(a ext.Answer, reasons ...Reason) {
	if a > t.answer {
		*t = tally{answer: a}
	}
	if a == t.answer && a != ext.NotStated {
		t.reasons = append(t.reasons, reasons...)
	}
}

func (t *tally) use(allWasRead bool) Use {
	if t.answer != ext.No && !allWasRead {
		return Use{}
	}
	// One line can give the same answer under two labels.
	return Use{Allowed: t.answer != ext.No, Stated: t.answer != ext.NotStated, Reasons: slices.Compact(t.reasons)}
}
