package page

// This file combines robots.txt, the headers, the page and tdmrep.json into one answer for
// each use of a response.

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
	AIInput Use // give it to a model while the model answers, as in grounding

	Directives Directives // all that its X-Robots-Tag header and meta tags ask
}

// A Use is the answer about one use. The use is allowed unless something forbids it, and a
// no wins over any yes.
type Use struct {
	Allowed bool

	// Stated reports whether the site explicitly allowed or forbade the use.
	Stated bool

	// Reasons says where the site did so, or what could not be read. Those from
	// robots.txt come first, then those from the header, the page and tdmrep.json.
	Reasons []Reason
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

// A Place is the part of a site that a [Reason] comes from.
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
// [NewPolicy]. The zero Policy is for a crawler with no name, on a site with no
// robots.txt.
type Policy struct {
	agents      []string // the names that address the crawler on a page
	habits      crawlers.Habits
	preferences ext.Preferences
	hasNoGroup  bool // No group applies, perhaps because the crawler ignores "*".

	training      *robots.Group // the rules for the crawler's training token; nil if it has none
	trainingToken string
	tdm           tdmRep
}

// NewPolicy returns the policy of the site whose robots.txt is f, for the crawler with
// these agents. In robots.txt, the later agents are fallbacks, as for [robots.File.Group].
// On a page, the rules for all the agents add up, as for [Read]. For a site without a
// robots.txt, pass new(robots.File).
//
// Some crawlers in package crawlers have opt-outs of their own: a Disallow for a training
// token such as Google-Extended, or a nosnippet or noarchive that the operator treats as a
// refusal of AI use. The Policy obeys the opt-outs of the first agent that package
// crawlers knows.
func NewPolicy(f *robots.File, agents ...string) *Policy {
	var known crawlers.Crawler
	for _, name := range slices.Backward(agents) {
		if c, ok := crawlers.Lookup(name); ok {
			known = c
		}
	}
	return newPolicy(f, agents, known)
}

// PolicyFor is like [NewPolicy], for somebody else's crawler. It uses the crawler's
// fallbacks, and skips the group for "*" if the crawler does. On a page, rules for another
// operator's crawler do not apply: Applebot obeys Googlebot's group in robots.txt, but not
// a meta tag for Googlebot.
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
	if training, ok := crawlers.Lookup(known.TrainingToken); ok {
		p.training, p.trainingToken = robots.NewGroup(slices.Collect(training.Group(f).Rules())), training.Token // A copy does not keep f alive.
		p.habits |= training.Habits & crawlers.GovernsAIInput
	}
	return p
}

// Uses returns what may be done, as of now, with the response for url, which is the URL
// after any redirects. It reads body as [Read] does, unless body is nil or the header
// gives a Content-Type other than HTML.
//
// Uses fails if Read or [ext.Preferences.Ask] would, or if the body is still compressed.
// After an error no use is allowed, because the unread part might forbid it. A use that
// the site was seen to forbid still has Stated set.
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
	// ask returns the answer for one use. label is the use's name among the AI preferences, or
	// "" if it has none. onPage says what a page's directives mean for the use.
	ask := func(label string, onPage func(Directives) ext.Answer) (t tally) {
		if fetch.answer == ext.No {
			t.add(ext.No, fetch.reasons...)
		}
		if label == ext.Training || label == ext.AIInput && p.has(crawlers.GovernsAIInput) {
			t.add(p.trainingTokenBan(url))
		}
		if label != "" {
			for _, s := range statements {
				t.add(s.About(label), reasonIn(InRobotsTxt, s.Line, s.Text))
			}
		}
		t.add(onPage(r.total)) // The total counts too, because r.sources may be incomplete.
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

// trainingTokenBan returns a no, with its reason, if the crawler's training token is banned from url.
func (p *Policy) trainingTokenBan(url string) (ext.Answer, Reason) {
	if p.training == nil {
		return ext.NotStated, Reason{}
	}
	d := p.training.Explain(url)
	return answer(d.Rule.Line > 0 && !d.Allowed, false), Reason{InRobotsTxt, d.Rule.Line, fmt.Sprintf("%v (for %s)", d.Rule, p.trainingToken)}
}

// answer returns No if no is set, or else Yes if yes is set, or else NotStated.
func answer(no, yes bool) ext.Answer {
	switch {
	case no:
		return ext.No
	case yes:
		return ext.Yes
	}
	return ext.NotStated
}

// reasonIn returns a Reason for text on a line of document. Line 0 means the header.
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
		// One line can give the same answer twice. Such duplicates are close together, so it is
		// enough to search the latest reasons.
		if a == t.answer && a != ext.NotStated && !slices.Contains(t.reasons[max(len(t.reasons)-MaxSources, 0):], r) {
			t.reasons = append(t.reasons, r)
		}
	}
}

// use converts t to a Use. Unless everything was read, the use is not allowed.
func (t *tally) use(allWasRead bool) Use {
	if t.answer != ext.No && !allWasRead {
		return Use{}
	}
	return Use{Allowed: t.answer != ext.No, Stated: t.answer != ext.NotStated, Reasons: t.reasons}
}
