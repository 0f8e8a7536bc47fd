package main

import (
	"fmt"
	"time"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/page"
)

// A pageReport is what "robots page" prints.
type pageReport struct {
	URL            string      `json:"url"`
	RedirectedFrom []string    `json:"redirected_from,omitempty"`
	Agent          string      `json:"agent"`
	Status         int         `json:"status,omitempty"`
	Fetch          pageFinding `json:"fetch"`
	Index          pageFinding `json:"index"`
	Follow         pageFinding `json:"follow"`
	Train          pageFinding `json:"train"`
	Notes          []pageNote  `json:"notes,omitempty"`
}

// A pageFinding is an answer, and who gave it.
type pageFinding struct {
	Answer  pageAnswer   `json:"answer"`
	Sources []pageSource `json:"sources,omitempty"`
}

type pageAnswer string

const (
	pageYes       pageAnswer = "yes"
	pageNo        pageAnswer = "no"
	pageNotStated pageAnswer = "not stated"
	pageUnknown   pageAnswer = "unknown" // something that might say no was not read
)

type pageSource struct {
	From string `json:"from"` // "robots.txt", "header" or "page"
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// newPageSource places text on a line of a document, or for line 0 in the header.
func newPageSource(document string, line int, text string) pageSource {
	if line == 0 {
		document = "header"
	}
	return pageSource{document, line, text}
}

type pageNote struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func newPageReport(v *pageVisit, now time.Time) (pageReport, error) {
	train, err := v.trainFinding()
	r := pageReport{
		URL:    v.last().url.String(),
		Agent:  v.agents[0],
		Status: v.status,
		Fetch:  v.fetchFinding(),
		Index:  v.unless(func(d page.Directives) bool { return !d.Indexable(now) }),
		Follow: v.unless(func(d page.Directives) bool { return d.NoFollow }),
		Train:  train,
	}
	if r.Index.Answer == pageYes { // but perhaps not for ever
		r.Index.Sources = v.saying(func(d page.Directives) bool { return !d.UnavailableAfter.IsZero() })
	}
	for _, hop := range v.hops[:len(v.hops)-1] {
		r.RedirectedFrom = append(r.RedirectedFrom, hop.url.String())
	}
	r.Notes = v.notes(r.Index.Answer == pageNo)
	return r, err
}

func (v *pageVisit) wasRead() bool { return v.status != 0 && v.unread == nil }

func (v *pageVisit) fetchFinding() pageFinding {
	because := func(answer pageAnswer, line int, text string) pageFinding {
		return pageFinding{answer, []pageSource{{"robots.txt", line, text}}}
	}
	if refusal := v.last().refusal; refusal != nil && refusal.Cause != nil {
		return because(pageNo, 0, fmt.Sprintf("unreachable (%v), so nothing may be crawled", refusal.Cause))
	} else if refusal != nil {
		return because(pageNo, refusal.Decision.Rule.Line, refusal.Decision.Rule.String())
	}
	group := new(robots.Group)
	if v.site != nil {
		if group = v.site.Group; !v.site.Found {
			return because(pageYes, 0, fmt.Sprintf("there is none (status %d)", v.site.Status))
		}
	}
	d := group.ExplainURL(v.last().url)
	if d.Rule.Line == 0 {
		return because(pageYes, 0, d.Reason.String())
	}
	return because(pageYes, d.Rule.Line, d.Rule.String())
}

// saying returns the header lines and tags whose directives pass the test.
func (v *pageVisit) saying(test func(page.Directives) bool) []pageSource {
	var sources []pageSource
	for _, s := range v.sources {
		if test(s.Directives) {
			sources = append(sources, newPageSource("page", s.Line, s.Text))
		}
	}
	return sources
}

// unless answers yes unless the page forbids it, or could have.
func (v *pageVisit) unless(forbids func(page.Directives) bool) pageFinding {
	if sources := v.saying(forbids); len(sources) > 0 {
		return pageFinding{pageNo, sources}
	}
	if !v.wasRead() {
		return pageFinding{Answer: pageUnknown}
	}
	return pageFinding{Answer: pageYes}
}

func (v *pageVisit) trainFinding() (pageFinding, error) {
	file := new(robots.File)
	if v.site != nil {
		file = v.site.File
	}
	verdict, err := ext.NewPreferences(file, v.agents...).Ask(ext.Training, v.last().url.String(), v.header)
	if err != nil {
		return pageFinding{}, err
	}
	said := map[ext.Answer][]pageSource{}
	for _, s := range verdict.Statements {
		said[s.Answer] = append(said[s.Answer], newPageSource("robots.txt", s.Line, s.Text))
	}
	no := append(said[ext.No], v.saying(func(d page.Directives) bool { return d.NoAI || d.AITraining == page.Disallow })...)
	yes := append(said[ext.Yes], v.saying(func(d page.Directives) bool { return d.AITraining == page.Allow })...)
	switch {
	case len(no) > 0:
		return pageFinding{pageNo, no}, nil
	case !v.wasRead() || v.site == nil:
		return pageFinding{Answer: pageUnknown}, nil
	case len(yes) > 0:
		return pageFinding{pageYes, yes}, nil
	}
	return pageFinding{Answer: pageNotStated}, nil
}

func (v *pageVisit) notes(saysNoIndex bool) []pageNote {
	var notes []pageNote
	for _, hop := range v.hops[:len(v.hops)-1] {
		if hop.refusal != nil {
			notes = append(notes, pageNote{"blocked-redirect", fmt.Sprintf("A crawler may not fetch %s, so it never sees that redirect.", hop.url)})
		}
	}
	if refusal := v.last().refusal; refusal != nil && refusal.Cause == nil {
		const unseen = "crawlers cannot see a noindex there, and links can still get the URL indexed."
		switch {
		case saysNoIndex:
			notes = append(notes, pageNote{"hidden-noindex", fmt.Sprintf(
				"Mistake: the page asks not to be indexed, but line %d of robots.txt blocks it, so %s Allow the page until it has dropped out of the index.",
				refusal.Decision.Rule.Line, unseen)})
		case v.status == 0:
			notes = append(notes, pageNote{"blocked", "The page is blocked, so " + unseen + " If the site is yours, -owner fetches it anyway."})
		default:
			notes = append(notes, pageNote{"blocked", "The page is blocked, so " + unseen})
		}
	}
	if v.directives.Truncated {
		notes = append(notes, pageNote{"truncated", fmt.Sprintf("Only the first %d MiB of the page were read.", page.MaxSize>>20)})
	}
	return notes
}
