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
	"github.com/robots/robots/crawlers"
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
	Reasons []Reason // where it did, or what could not be read: robots.txt first, then the header, the page and tdmrep.json
}

// A Reason is one thing that the site said.
type Reason struct {
	Place Place
	Line  int    // in robots.txt or the page, counted from 1; 0 elsewhere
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

// The places.
const (
	InRobotsTxt Place = "robots.txt"
	InHeader    Place = "header"
	InPage      Place = "page"
	InTDMRep    Place = "tdmrep.json"
)

// A Policy tells one crawler what it may do with the responses of one site. It is
// immutable and safe for concurrent use. Make it once for each robots.txt, with
// [NewPolicy]. The zero Policy is that of a nameless crawler on a site without one.
type Policy struct {
	agents      []string // the names that it answers to on a page
	habits      crawlers.Habits
	preferences ext.Preferences
	hasNoGroup  bool // It ignores the only group that there is for it.

	control      *robots.Group // the rules for its training token; nil if it has none
	controlToken string
	tdm          tdmRep
}

// NewPolicy returns the policy of the site whose robots.txt is f, for the crawler
// with these agents. In robots.txt the later ones are fallbacks, as for
// [robots.File.Group], and on the page they add up, as for [Read]. For a site
// without a robots.txt, pass new(robots.File).
//
// A crawler that package crawlers knows has opt-outs of its own: a ban on its training
// token, and nosnippet or noarchive where its operator reads those as a no. The Policy
// goes by those of the first known crawler among the agents.
func NewPolicy(f *robots.File, agents ...string) *Policy {
	var known crawlers.Crawler
	for _, name := range slices.Backward(agents) {
		if c, ok := crawlers.Lookup(name); ok {
			known = c
		}
	}
	return newPolicy(f, agents, known)
}

// PolicyFor is [NewPolicy] for a crawler that is not your own. It also follows the
// crawler's fallbacks, and whether it ignores "*". On a page, the crawler does not answer
// to another operator's name: Applebot obeys Googlebot's group, but not a tag for Google.
func PolicyFor(f *robots.File, c crawlers.Crawler) *Policy {
	p := newPolicy(f, c.Agents(), c)
	p.hasNoGroup = c.Group(f).Agent() == "" && p.preferences.Crawl("/").Reason != robots.BrowserAgent
	p.agents = slices.DeleteFunc(p.agents, func(name string) bool {
		other, ok := crawlers.Lookup(name)
		return ok && c.Operator != "" && other.Operator != c.Operator
	})
	return p
}

func newPolicy(f *robots.File, agents []string, known crawlers.Crawler) *Policy {
	p := &Policy{agents: slices.Clone(agents), habits: known.Habits, preferences: *ext.NewPreferences(f, agents...)}
	if control, ok := crawlers.Lookup(known.TrainingToken); ok {
		p.control, p.controlToken = robots.NewGroup(slices.Collect(control.Group(f).Rules())), control.Token // A copy does not keep f alive.
		p.habits |= control.Habits & crawlers.GovernsAIInput
	}
	return p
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
	r := reader{explain: true}
	pageErr := r.read(header, body, p.agents)
	statements, fileErr := p.preferences.Statements(url, header)
	err := cmp.Or(fileErr, bodyErr, pageErr)

	var fetch tally
	if d := p.preferences.Crawl(url); d.Rule.Line > 0 && !p.hasNoGroup {
		fetch.add(answer(!d.Allowed, d.Allowed), Reason{InRobotsTxt, d.Rule.Line, d.Rule.String()})
	}
	// ask answers for one use, given its label among the AI preferences, if it has
	// one, and what a page's directives say about it.
	ask := func(label string, onPage func(Directives) ext.Answer) (t tally) {
		if fetch.answer == ext.No {
			t.add(ext.No, fetch.reasons...)
		}
		if label == ext.Training || label == ext.AIInput && p.has(crawlers.GovernsAIInput) {
			t.add(p.controlBan(url))
		}
		if label != "" {
			for _, s := range statements {
				t.add(s.About(label), reasonIn(InRobotsTxt, s.Line, s.Text))
			}
		}
		t.add(onPage(r.total)) // The list of sources has a limit, and the total has none.
		for _, s := range r.sources {
			t.add(onPage(s.Directives), reasonIn(InPage, s.Line, s.Text))
		}
		if label == ext.Training && p.has(crawlers.NoArchiveBansTraining) || label == ext.AIInput && p.has(crawlers.NoArchiveBansAIInput) {
			for _, s := range r.noArchive {
				t.add(ext.No, reasonIn(InPage, s.Line, s.Text))
			}
		}
		return t
	}
	now := time.Now()
	index := ask(ext.Search, func(d Directives) ext.Answer { return answer(!d.Indexable(now), !d.UnavailableAfter.IsZero()) })
	follow := ask("", func(d Directives) ext.Answer { return answer(d.NoFollow, false) })
	train := ask(ext.Training, func(d Directives) ext.Answer {
		return answer(d.NoAI || d.TDMReserved || d.AITraining == Disallow, d.AITraining == Allow)
	})
	aiInput := ask(ext.AIInput, func(d Directives) ext.Answer {
		return answer(d.NoAI || d.AIGrounding > Allow || d.NoSnippet && p.has(crawlers.NoSnippetBansAIInput), d.AIGrounding == Allow)
	})
	isWaived := r.tdmWaived || waivesTDM(header)
	if reason, isReserved := p.tdm.reservation(url); isReserved && !isWaived {
		train.add(ext.No, reason)
	}
	ok := err == nil
	uses := Uses{fetch.use(ok), index.use(ok), follow.use(ok), train.use(ok), aiInput.use(ok), r.total}
	if p.tdm.unread != nil && !isWaived && uses.Train.Allowed {
		uses.Train = Use{Reasons: []Reason{{Place: InTDMRep, Text: "not read: " + p.tdm.unread.Error()}}}
	}
	return uses, err
}

func (p *Policy) has(habit crawlers.Habits) bool { return p.habits&habit != 0 }

// controlBan returns a no, with its reason, if the crawler's training token is banned from url.
func (p *Policy) controlBan(url string) (ext.Answer, Reason) {
	if p.control == nil {
		return ext.NotStated, Reason{}
	}
	d := p.control.Explain(url)
	return answer(d.Rule.Line > 0 && !d.Allowed, false), Reason{InRobotsTxt, d.Rule.Line, fmt.Sprintf("%v (for %s)", d.Rule, p.controlToken)}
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
	for _, r := range reasons {
		// One line can give the same answer in two ways, which are never far apart.
		if a == t.answer && a != ext.NotStated && !slices.Contains(t.reasons[max(len(t.reasons)-MaxSources, 0):], r) {
			t.reasons = append(t.reasons, r)
		}
	}
}

func (t *tally) use(allWasRead bool) Use {
	if t.answer != ext.No && !allWasRead {
		return Use{}
	}
	return Use{Allowed: t.answer != ext.No, Stated: t.answer != ext.NotStated, Reasons: t.reasons}
}
