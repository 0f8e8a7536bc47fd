package sitemap

// This file turns an entry, as a site wrote it, into a URL that can be requested.

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/fetch"
)

var (
	// notAPath matches what package url would mistake for a relative path: a host without a
	// scheme, or a template's placeholder.
	notAPath = regexp.MustCompile(`(?i)^(([\pL\d-]+\.)+(\pL[\pL\d-]+(:\d+)?/|(com|org|net|[a-z]{2})([?#]|$))|(\d+\.){3}\d+([:/]|$)|https?//|www\.|&#?\w+;|[{$])`)
	// fileName matches real paths that look like hosts, such as index.php/item or map.xml.gz.
	fileName = regexp.MustCompile(`(?i)^[^/]*\.(php|html?|aspx?|jsp|cgi|gz|js|md)([/?#]|$)`)
	// secondURL matches two URLs in one entry, which would otherwise be joined into a wrong one.
	secondURL = regexp.MustCompile(`^[^?]*\shttps?://`)
)

// resolve returns the http or https URL that text stands for in the document at base.
func resolve(base *url.URL, text string) (*url.URL, bool) {
	if strings.ContainsAny(text, " \t\n") && secondURL.MatchString(text) {
		return nil, false
	}
	if first := text[:strings.IndexAny(text+"/", "/?#")]; first != "" && !strings.HasSuffix(first, ":") {
		if ascii.EqualFold(strings.TrimPrefix(first, "www."), strings.TrimPrefix(base.Host, "www.")) {
			text = "//" + text
		} else if notAPath.MatchString(text) && !fileName.MatchString(text) {
			return nil, false
		}
	}
	u, err := url.Parse(fetch.Escape(text))
	if err != nil {
		return nil, false
	}
	if !u.IsAbs() {
		u = base.ResolveReference(u)
	}
	if u.Scheme != base.Scheme || u.Host != base.Host {
		_, err = fetch.Locate(u)
	}
	return u, err == nil
}

// A resolver resolves the entries of one document.
type resolver struct {
	base     *url.URL // without user info
	download *download
	size     int // the total length of the URLs so far
	bad      int // how many entries were not an http or https URL
	firstBad string
}

// url returns text as an absolute URL, both parsed and as a string. It returns nil and ""
// for a bad URL, or once the document's URLs exceed MaxSize.
func (r *resolver) url(text string) (*url.URL, string) {
	if r.size > MaxSize {
		return nil, ""
	}
	u, ok := resolve(r.base, r.download.toUTF8(text))
	if !ok {
		return nil, ""
	}
	text = u.String()
	r.size += len(text)
	return u, text
}

// entry returns e with absolute URLs, and its page URL parsed. The parsed URL is nil if
// e.URL is bad.
func (r *resolver) entry(e Entry) (Entry, *url.URL) {
	var images, alternates strings.Builder
	for image := range e.Images.All() {
		if _, text := r.url(image); text != "" {
			images.WriteString(text + "\n")
		}
	}
	for language, alternate := range e.Alternates.All() {
		if _, text := r.url(alternate); text != "" {
			alternates.WriteString(language + " " + text + "\n")
		}
	}
	u, text := r.url(e.URL)
	if u == nil { // A bad image or alternate loses no page, so only a bad page URL is counted.
		r.bad, r.firstBad = r.bad+1, cmp.Or(r.firstBad, fetch.HideUser(e.URL))
	}
	e.URL, e.Images, e.Alternates = text, Images(images.String()), Alternates(alternates.String())
	return e, u
}
