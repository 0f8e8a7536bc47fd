package audit

import (
	"fmt"
	"slices"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/crawlers"
	"github.com/robots/robots/page"
)

// A PageReport says what a crawler may do with a page.
type PageReport struct {
	URL            string   `json:"url"`
	RedirectedFrom []string `json:"redirected_from,omitempty"`
	Agent          string   `json:"agent"`
	Status         int      `json:"status,omitempty"`
	Fetch          Finding  `json:"fetch"`
	Index          Finding  `json:"index"`
	Follow         Finding  `json:"follow"`
	Train          Finding  `json:"train"`
	AIInput        Finding  `json:"ai_input"`
	Canonical      string   `json:"canonical,omitempty"` // only if it leads elsewhere
	Notes          []Note   `json:"notes,omitempty"`

	Stopped bool  `json:"-"` // A crawler would stop on the way to the page, or at it.
	Unread  error `json:"-"` // The page answered, but was not read in full.
}

// A Finding is an answer, and who gave it.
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

func (v *visit) report() PageReport {
	r := PageReport{
		URL:     v.last().url.String(),
		Agent:   v.sites.crawler.Name,
		Status:  v.status,
		Fetch:   v.fetchFinding(),
		Index:   v.finding(v.inFile.Index, v.inPage.Index, Yes),
		Follow:  v.finding(v.inFile.Follow, v.inPage.Follow, Yes),
		Train:   v.finding(v.inFile.Train, v.inPage.Train, NotStated),
		AIInput: v.finding(v.inFile.AIInput, v.inPage.AIInput, NotStated),
		Notes:   append(v.blockNotes(), v.otherNotes()...),
		Stopped: slices.ContainsFunc(v.hops, hop.isBlocked),
		Unread:  v.unread,
	}
	if v.isGone() {
		r.Index.forbid(Source{From: page.InHeader, Text: fmt.Sprint("status ", v.status)})
	}
	v.applyTable(&r)
	for _, f := range []*Finding{&r.Train, &r.AIInput} {
		if v.last().site.unreachable != nil && f.Answer != No { // Most sites that refuse these do so in robots.txt.
			*f = Finding{Answer: Unknown}
		}
	}
	for _, h := range v.hops[:len(v.hops)-1] {
		r.RedirectedFrom = append(r.RedirectedFrom, h.url.String())
	}
	if v.canonical != nil {
		r.Canonical = v.canonical.String()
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

// applyTable adds the refusals that follow from what the crawler is for.
func (v *visit) applyTable(r *PageReport) {
	known, h := v.sites.crawler.Known, v.last()
	if rule := h.decision.Rule; !h.decision.Allowed {
		if known.Serves(crawlers.Training) {
			r.Train.forbid(Source{page.InRobotsTxt, rule.Line, rule.String()})
		}
		if known.Serves(crawlers.AISearch|crawlers.User) && !known.Has(crawlers.MayIgnoreFile) {
			r.AIInput.forbid(Source{page.InRobotsTxt, rule.Line, rule.String()})
		}
	}
	if token := known.TrainingToken; token != "" {
		if d := NewCrawler(token).Group(h.site.file).ExplainURL(h.url); d.Reason == robots.Matched && !d.Allowed {
			r.Train.forbid(Source{page.InRobotsTxt, d.Rule.Line, fmt.Sprintf("%v (for %s)", d.Rule, token)})
		}
	}
}

func (v *visit) fetchFinding() Finding {
	h := v.last()
	answer, text := Yes, h.decision.Reason.String()
	switch {
	case h.site.unreachable != nil:
		text = fmt.Sprintf("unreachable (%v), so nothing may be crawled", h.site.unreachable)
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

// finding joins what robots.txt and the page say of one use. A Disallow forbids
// every use, but the report has it under Fetch, so here it is left out.
func (v *visit) finding(inFile, inPage page.Use, ifSilent Answer) Finding {
	var yes, no Finding
	for _, use := range []page.Use{inFile, inPage} {
		reasons := slices.DeleteFunc(slices.Clone(use.Reasons), func(r page.Reason) bool {
			return !use.Allowed && slices.Contains(v.inFile.Fetch.Reasons, r)
		})
		if isOnlyBlocked := len(reasons) == 0 && len(use.Reasons) > 0; isOnlyBlocked || !use.Stated {
			continue
		}
		f, answer := &no, No
		if use.Allowed {
			f, answer = &yes, Yes
		}
		f.Answer = answer
		for _, r := range reasons {
			f.Sources = append(f.Sources, Source{r.Place, r.Line, r.Text})
		}
	}
	switch {
	case no.Answer == No:
		return no
	case v.status/100 != 2 || v.unread != nil:
		return Finding{Answer: Unknown}
	case yes.Answer == Yes:
		return yes
	}
	return Finding{Answer: ifSilent}
}
