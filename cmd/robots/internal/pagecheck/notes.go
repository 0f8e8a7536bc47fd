package pagecheck

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/robots/robots/cmd/robots/internal/input"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/page"
)

// A Note is something more that an owner should know.
type Note struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// blockNotes explains the consequences if robots.txt blocks the page, or a redirect to it.
func (v *visit) blockNotes() (notes []Note) {
	for _, h := range v.hops[:len(v.hops)-1] {
		if h.isBlocked() {
			notes = append(notes, Note{"blocked-redirect", fmt.Sprintf("A crawler may not fetch %s, so it never sees that redirect.", h.url)})
		}
	}
	const unseen = "crawlers cannot see a noindex there, and links can still get the URL indexed."
	d, known := v.last().decision, v.Sites.Crawler.Known
	// Never advise allowing a crawler that keeps no index. That would remove the owner's ban
	// and gain nothing.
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

// noindexNotes warns if only a crawler that forgives mistakes would find the page's noindex.
func (v *visit) noindexNotes() []Note {
	isPlain := func(r page.Reason) bool { return r.Place != page.InRobotsTxt && isPlainNoindex(r) }
	if !v.uses.Directives.NoIndex || slices.ContainsFunc(v.uses.Index.Reasons, isPlain) {
		return nil
	}
	return []Note{{"doubtful-noindex", `The noindex is not written in the standard way, so search engines may miss it and list the page. ` +
		`Write <meta name="robots" content="noindex">, with straight quotes, or send the header "X-Robots-Tag: noindex".`}}
}

var (
	plainName    = regexp.MustCompile(`^\s*[\w-]+\s*$`)
	plainNoindex = regexp.MustCompile(`(?i)(^|[\s,]|^[\w-]+:)(noindex|none)($|[\s,])`)
)

// isPlainNoindex reports whether r is a noindex in the standard form, which any crawler finds.
func isPlainNoindex(r page.Reason) bool {
	if r.Place == page.InHeader {
		return plainNoindex.MatchString(strings.TrimPrefix(r.Text, "X-Robots-Tag: "))
	}
	tags := html.NewTokenizer(strings.NewReader(r.Text))
	tags.Next()
	tag := tags.Token()
	return plainName.MatchString(attribute(tag, "name")) && plainNoindex.MatchString(attribute(tag, "content"))
}

// resourceNotes lists the page's resources that robots.txt blocks. Resources on other
// origins are only counted, because the robots.txt of those origins is not fetched.
func (v *visit) resourceNotes() (notes []Note) {
	h, elsewhere := v.last(), 0
	for _, r := range v.links.resources {
		if input.OriginOf(r.url) != input.OriginOf(h.url.String()) {
			elsewhere++
		} else if d := h.site.Group.Explain(r.url); d.Rule.Line > 0 && !d.Allowed {
			notes = append(notes, Note{"blocked-resource", fmt.Sprintf("The crawler may not fetch the page's %s %s, because of line %d of robots.txt, %s",
				r.kind, phrase.Excerpt(r.url), d.Rule.Line, phrase.Excerpt(d.Rule.String()))})
		}
	}
	if elsewhere > 0 {
		notes = append(notes, Note{"other-origins", fmt.Sprintf("The page also needs %s from other origins, whose robots.txt was not read.", phrase.Counted(elsewhere, "file"))})
	}
	return notes
}

func (v *visit) otherNotes() (notes []Note) {
	if v.links.canonical != nil {
		notes = append(notes, Note{"canonical", fmt.Sprintf("The page names %s as canonical, so search engines will likely list that instead.", v.links.canonical)})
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
	if habits := v.Sites.Crawler.Habits(); habits != "" {
		notes = append(notes, Note{"known-crawler", habits + "."})
	}
	return notes
}
