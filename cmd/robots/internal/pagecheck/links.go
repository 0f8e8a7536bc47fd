package pagecheck

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/robots/robots/cmd/robots/internal/input"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/fetch"
)

// canonicalInHeader matches a link of RFC 8288 whose relations include "canonical".
var canonicalInHeader = regexp.MustCompile(`(?i)<([^>]*)>[^<]*?;\s*rel\s*=\s*(?:"(?:[^"]*\s)?)?canonical(?:["\s;,]|$)`)

// links are the other URLs that matter to a page's crawler.
type links struct {
	canonical *url.URL // the first canonical link to another URL, or nil
	resources []resource
}

// A resource is a file without which a page does not look right.
type resource struct{ kind, url string }

// These limits bound memory: with a long <base href>, a small page can name many long
// URLs.
const maxResources, maxBaseSize = 1000, 2000

// findLinks returns the canonical link and the resources of the page at u.
func findLinks(u *url.URL, header http.Header, body io.Reader) (found links) {
	base, isInBody := u, false
	addCanonical := func(link *url.URL, err error) {
		if err != nil || found.canonical != nil {
			return
		}
		origin := input.OriginOf(link.String())
		if origin != "" && (origin != input.OriginOf(u.String()) || cmp.Or(link.Path, "/") != cmp.Or(u.Path, "/") || link.RawQuery != u.RawQuery) {
			found.canonical = fetch.WithoutUser(link)
		}
	}
	addResource := func(kind, ref string) {
		link, err := fetch.Resolve(base, ref)
		if ref != "" && err == nil && len(found.resources) < maxResources && !slices.Contains(found.resources, resource{kind, link.String()}) {
			found.resources = append(found.resources, resource{kind, link.String()})
		}
	}
	for _, match := range canonicalInHeader.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		addCanonical(u.Parse(match[1]))
	}
	for tags := html.NewTokenizer(body); tags.Next() != html.ErrorToken; {
		tag := tags.Token()
		href, relations := attribute(tag, "href"), strings.Fields(ascii.ToLower(attribute(tag, "rel")))
		switch {
		case tag.DataAtom == atom.Body: // Search engines ignore a canonical link from here on.
			isInBody = true
		case tag.DataAtom == atom.Base && base == u && href != "" && len(href) <= maxBaseSize:
			if link, err := u.Parse(href); err == nil {
				base = link
			}
		case tag.DataAtom == atom.Link && slices.Contains(relations, "canonical") && !isInBody:
			addCanonical(base.Parse(href))
		case tag.DataAtom == atom.Link && (slices.Contains(relations, "stylesheet") || attribute(tag, "as") == "style"):
			addResource("stylesheet", href)
		case tag.DataAtom == atom.Script:
			addResource("script", attribute(tag, "src"))
		case tag.DataAtom == atom.Meta && cmp.Or(attribute(tag, "property"), attribute(tag, "name")) == "og:image":
			addResource("og:image", attribute(tag, "content"))
		}
	}
	return found
}

func attribute(tag html.Token, name string) string {
	for _, a := range tag.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}
