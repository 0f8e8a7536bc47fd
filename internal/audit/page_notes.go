package audit

import (
	"fmt"
	"time"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/page"
)

// A Note is something more that an owner should know.
type Note struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// blockNotes say what follows if robots.txt blocks the page, or a redirect to it.
func (v *visit) blockNotes() (notes []Note) {
	for _, h := range v.hops[:len(v.hops)-1] {
		if h.isBlocked() {
			notes = append(notes, Note{"blocked-redirect", fmt.Sprintf("A crawler may not fetch %s, so it never sees that redirect.", h.url)})
		}
	}
	const unseen = "crawlers cannot see a noindex there, and links can still get the URL indexed."
	d, known := v.last().decision, v.sites.crawler.Known
	// To let in a crawler that keeps no index would gain nothing, and undo a ban.
	mayIndex := known.Token == "" || known.Serves(crawlers.Search|crawlers.AISearch)
	message := "The page is blocked for " + known.Token + "."
	if mayIndex {
		message = "The page is blocked, so " + unseen
	}
	switch {
	case d.Allowed:
		return notes
	case mayIndex && !v.uses.Directives.Indexable(time.Now()):
		return append(notes, Note{"hidden-noindex", fmt.Sprintf(
			"Mistake: the page asks not to be indexed, but line %d of robots.txt blocks it, so %s Allow the page until it has dropped out of the index.",
			d.Rule.Line, unseen)})
	case v.status == 0:
		message += " If the site is yours, -owner fetches it anyway."
	}
	return append(notes, Note{"blocked", message})
}

func (v *visit) otherNotes() (notes []Note) {
	if v.canonical != nil {
		notes = append(notes, Note{"canonical", fmt.Sprintf("The page names %s as canonical, so search engines will likely list that instead.", v.canonical)})
	}
	if v.uses.Directives.NoSnippet {
		notes = append(notes, Note{"nosnippet", "The page says nosnippet or max-snippet:0, so results show no excerpt of it."})
	}
	if v.uses.Directives.Truncated {
		notes = append(notes, Note{"truncated", fmt.Sprintf("Only the first %d MiB of the page were read.", page.MaxSize>>20)})
	}
	if v.Draft != nil && !v.last().isDraft {
		notes = append(notes, Note{"draft-unused", "The page is on another origin, so that site's own robots.txt was read, and not the draft."})
	}
	if habits := v.sites.crawler.Habits(); habits != "" {
		notes = append(notes, Note{"known-crawler", habits + "."})
	}
	return notes
}
