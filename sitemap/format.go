package sitemap

// All four XML formats are a root that holds items, whose children are fields:
//
//	<urlset>        <url>      <loc> <lastmod>
//	<sitemapindex>  <sitemap>  <loc> <lastmod>
//	<rss>           <item>     <link> <guid> <pubDate>
//	<feed>          <entry>    <link href> <updated> <published>
//
// Namespaces are often wrong, so only names count, in any case. Prefixes
// serve only to keep extensions out, such as <image:loc> and <atom:link>.

import (
	"fmt"
	"slices"
	"strings"
)

// A role is what an element means, given its name and its parent.
type role uint8

const (
	other     role = iota
	container      // the root, or RSS's channel
	item           // one entry; in a sitemap, its own text is its URL if it has no location
	location       // the item's URL
	permalink      // its URL if it has no location
	modified       // its date
	published      // its date if it has no other
	dated          // its date if it has neither of those: <dc:date>
	image          // the URL of one of its images
	numberOfRoles
)

// A format gives the roles of the elements under one kind of root, by their local names.
type format map[string]role

var (
	protocol = format{"url": item, "sitemap": item, "loc": location, "lastmod": modified}
	rss      = format{"channel": container, "item": item, "link": location, "guid": permalink, "pubdate": published}
	atom     = format{"entry": item, "link": location, "updated": modified, "modified": modified, "published": published, "issued": published}

	formats = map[string]format{"urlset": protocol, "sitemapindex": protocol, "rss": rss, "rdf": rss, "feed": atom}
)

// itemFields are the elements whose text is not part of the URL, even inside a <loc>. They
// are the fields that may follow an unclosed <loc>, and scripts and styles.
var itemFields = []string{"url", "sitemap", "loc", "lastmod", "changefreq", "priority", "script", "style"}

var errHTML = fmt.Errorf("%w: it is an HTML page", ErrNotSitemap)

func wrongRoot(name string) error {
	if slices.Contains(strings.Fields("html head body meta title script div p br h1"), name) {
		return errHTML
	}
	return fmt.Errorf("%w: its first element is %q, not urlset, sitemapindex, rss or feed", ErrNotSitemap, name)
}
