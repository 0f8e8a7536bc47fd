package pagecheck

import (
	"fmt"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/page"
)

// A Report says what a crawler may do with a page.
type Report struct {
	URL            string   `json:"url"`
	RedirectedFrom []string `json:"redirected_from,omitempty"`
	Agent          string   `json:"agent"`
	Status         int      `json:"status,omitempty"`
	Fetch          Finding  `json:"fetch"`
	Index          Finding  `json:"index"`
	Follow         Finding  `json:"follow"`
	Train          Finding  `json:"train"`
	AIInput        Finding  `json:"ai_input"`
	Canonical      string   `json:"canonical,omitempty"` // only if it is another URL
	Notes          []Note   `json:"notes,omitempty"`

	Stopped bool  `json:"-"` // A crawler would stop on the way to the page, or at it.
	Unread  error `json:"-"` // The page answered, but was not read in full.
}

// A Finding is an answer, with the sources that gave it.
type Finding struct {
	Answer  Answer   `json:"answer"`
	Sources []Source `json:"sources,omitempty"`
}

// An Answer says whether a use is allowed.
type Answer string

// The answers.
const (
	Yes       Answer = "yes"
	No        Answer = "no"
	NotStated Answer = "not stated"
	Unknown   Answer = "unknown" // Something that might say no was not read.
)

// A Source is one thing that a site said.
type Source struct {
	From page.Place `json:"from"`
	Line int        `json:"line,omitempty"`
	Text string     `json:"text"`
}

func (v *visit) report() Report {
	r := Report{
		URL:     v.last().url.String(),
		Agent:   v.Sites.Crawler.Name,
		Status:  v.status,
		Fetch:   v.fetchFinding(),
		Index:   v.finding(v.uses.Index, Yes),
		Follow:  v.finding(v.uses.Follow, Yes),
		Train:   v.finding(v.uses.Train, NotStated),
		AIInput: v.finding(v.uses.AIInput, NotStated),
		Notes:   slices.Concat(v.blockNotes(), v.noindexNotes(), v.resourceNotes(), v.otherNotes()),
		Stopped: slices.ContainsFunc(v.hops, hop.isBlocked),
		Unread:  v.unread,
	}
	if v.isGone() {
		r.Index.forbid(Source{From: page.InHeader, Text: fmt.Sprint("status ", v.status)})
	}
	for _, f := range []*Finding{&r.Train, &r.AIInput} {
		if v.last().site.Unreachable != nil && f.Answer != No { // Most sites that refuse these do so in robots.txt.
			*f = Finding{Answer: Unknown}
		}
	}
	for _, h := range v.hops[:len(v.hops)-1] {
		r.RedirectedFrom = append(r.RedirectedFrom, h.url.String())
	}
	if v.links.canonical != nil {
		r.Canonical = v.links.canonical.String()
	}
	return r
}

// forbid makes the answer no, and drops the sources that said otherwise.
func (f *Finding) forbid(source Source) {
	if f.Answer != No {
		*f = Finding{Answer: No}
	}
	f.Sources = append(f.Sources, source)
}

func (v *visit) fetchFinding() Finding {
	h := v.last()
	answer, text := Yes, h.decision.Reason.String()
	switch {
	case h.site.Unreachable != nil:
		text = fmt.Sprintf("unreachable (%v), so nothing may be crawled", h.site.Unreachable)
	case !h.site.Found:
		text = fmt.Sprintf("there is none (status %d)", h.site.Status)
	case h.decision.Reason == robots.Matched:
		text = h.decision.Rule.String()
	}
	if h.isBlocked() {
		answer = No
	}
	return Finding{answer, []Source{{page.InRobotsTxt, h.decision.Rule.Line, text}}}
}

// finding converts a page.Use to a Finding. ifSilent is the answer if the site says nothing.
func (v *visit) finding(use page.Use, ifSilent Answer) Finding {
	f := Finding{Answer: ifSilent}
	for _, r := range use.Reasons {
		f.Sources = append(f.Sources, Source{r.Place, r.Line, r.Text})
	}
	switch {
	case use.Stated && !use.Allowed:
		f.Answer = No
	case v.status/100 != 2:
		return Finding{Answer: Unknown}
	case !use.Allowed:
		f.Answer = Unknown
	case use.Stated:
		f.Answer = Yes
	}
	return f
}
