package sitemap

// XML is read with HTML's tokenizer. It forgives what sites get wrong, and unlike
// encoding/xml it hands over a token's raw bytes without allocating.

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"slices"

	"golang.org/x/net/html"

	"github.com/robots/robots/internal/ascii"
)

// longestName is how many bytes of an element's name are compared.
const longestName = 128

var errLongToken = fmt.Errorf("%w: a tag or a run of text has more than %d MiB", ErrTooLarge, MaxTokenSize>>20)

// An element is one that has started and not ended.
type element struct {
	name []byte // in lower case, with its prefix
	role role
}

// An xmlReader turns the tokens of one XML document into entries.
type xmlReader struct {
	tokens  *html.Tokenizer
	yield   func(Entry) bool
	stopped bool // yield has returned false

	preamble  int   // how many bytes have come before the root
	wrongRoot error // what to report if no root follows them

	root       string   // the local name of the latest root
	extensions []string // the prefixes whose <loc> is not a page's, such as "image:"
	format     format
	open       []element

	itemDepth int // the length of open just after the item's start tag; 0 outside an item
	isSitemap bool
	fields    [numberOfRoles][]byte // the item's text so far

	hasStrayURL   bool // Since the last entry, a URL has appeared outside any <loc>.
	entries, lost int  // how many items had a URL, and how many only a stray one

	images, alternates []byte // the item's, with a line for each
}

func readXML(text io.Reader, yield func(Entry) bool) error {
	r := xmlReader{tokens: html.NewTokenizer(text), yield: yield}
	r.tokens.AllowCDATA(true)
	r.tokens.SetMaxBuf(MaxTokenSize)
	for !r.stopped {
		var err error
		kind, raw := r.tokens.Next(), r.tokens.Raw()
		// An attribute takes two bytes at least, so most tags need no counting.
		if len(raw) > 2*MaxAttributes && isTooWide(kind, raw) {
			return fmt.Errorf("%w: a tag has more than %d attributes", ErrTooLarge, MaxAttributes)
		}
		if r.root == "" && r.wrongRoot != nil {
			if r.preamble += len(raw); r.preamble > maxPreamble || kind == html.ErrorToken {
				return r.wrongRoot
			}
		}
		if len(r.open) > 0 && len(r.fields[location]) == 0 && kind != html.CommentToken && !r.isFeed() && bytes.Contains(raw, []byte("://")) {
			r.hasStrayURL = true
		}
		switch kind {
		case html.ErrorToken:
			return r.finish(r.tokens.Err())
		case html.TextToken:
			err = r.text(raw)
		case html.StartTagToken, html.SelfClosingTagToken:
			err = r.start(raw, kind == html.SelfClosingTagToken)
			if r.root != "" || kind == html.SelfClosingTagToken {
				r.tokens.NextIsNotRawText() // XML's <title> and <script> are like any other element.
			}
		case html.EndTagToken:
			err = r.end(raw)
		case html.DoctypeToken:
			if r.root == "" && ascii.HasPrefixFold(string(r.tokens.Text()), "html") {
				r.wrongRoot = errHTML
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// finish handles the end of the text, which err caused. It yields the last entry if its
// URL is complete, and returns the document's error.
func (r *xmlReader) finish(err error) error {
	for _, e := range r.open {
		r.take(e.role) // Discard the text of an open element, which may be cut short.
	}
	if r.itemDepth > 0 && len(r.fields[location]) > 0 {
		if err := r.yieldEntry(); err != nil || r.stopped {
			return err
		}
	}
	switch {
	case err == html.ErrBufferExceeded:
		return errLongToken
	case err != io.EOF && err != io.ErrUnexpectedEOF && err != gzip.ErrHeader:
		return err
	case len(r.open) > 0 || r.root == "":
		return ErrCutShort
	case r.lost > 0 || r.entries == 0 && r.hasStrayURL:
		return fmt.Errorf("%w throughout: skipped URLs that are not the text of a <loc>", ErrNotSitemap)
	}
	return nil // The root element is complete, so a transfer that failed after it lost nothing.
}

// start handles a start tag. isEmpty means that the tag closes itself, as <link/> does.
func (r *xmlReader) start(tag []byte, isEmpty bool) error {
	if len(r.open) == MaxDepth {
		return fmt.Errorf("%w: elements nest more than %d deep", ErrTooLarge, MaxDepth)
	}
	var buffer [longestName]byte
	name := appendName(buffer[:0], tag[len("<"):])
	prefix, local := splitName(name)
	var role role
	switch {
	case len(r.open) > 0:
		if role = r.roleOf(prefix, local); role == other && r.itemDepth > 0 {
			role = r.roleInItem(prefix, local)
		}
	case formats[string(local)] != nil:
		r.root, role = string(local), container
		r.format, r.extensions = formats[r.root], extensionPrefixes(tag)
	case r.root == "":
		if r.wrongRoot == nil {
			r.wrongRoot = wrongRoot(string(local))
		}
		return nil
	default:
		return nil // Caches and hosts append markup of their own.
	}

	if isInsideLocation := role == location && r.open[len(r.open)-1].role == location; isInsideLocation && string(local) == "br" {
		r.fields[location] = append(r.fields[location], '\n')
	} else if !isInsideLocation {
		if err := r.beginEntry(role, local); err != nil || r.stopped {
			return err
		}
	}
	if string(local) == "link" {
		if href, ok := attribute(tag, "href"); ok {
			if role == location && isAlternate(tag) {
				r.fields[location] = appendUnescaped(r.fields[location], href)
			} else if language, _ := attribute(tag, "hreflang"); r.itemDepth > 0 && isAlternate(tag) {
				return r.addAlternate(language, href)
			}
			return nil // Such a link has no content, and is often left unclosed.
		}
	}
	if role == permalink {
		if value, _ := attribute(tag, "ispermalink"); ascii.EqualFold(value, "false") {
			role = other
		}
	}
	// Growing within its capacity reuses the name of the last element at this depth.
	r.open = slices.Grow(r.open, 1)[:len(r.open)+1]
	top := &r.open[len(r.open)-1]
	top.name, top.role = append(top.name[:0], name...), role
	if isEmpty {
		return r.closeTo(len(r.open) - 1)
	}
	return nil
}

// beginEntry is called before an element opens. If the element starts a new entry,
// beginEntry first yields the entry in progress.
func (r *xmlReader) beginEntry(role role, local []byte) (err error) {
	switch {
	case role == item && r.itemDepth > 0: // The last item's end tag is missing.
		err = r.closeTo(r.itemDepth - 1)
	case role == location && len(r.fields[location]) > 0: // One item holds several URLs.
		return r.yieldEntry()
	}
	if role == item || role == location && r.itemDepth == 0 { // A bare <loc> is its own item.
		r.itemDepth, r.isSitemap = len(r.open)+1, string(local) == "sitemap" || r.root == "sitemapindex" && role == location
	}
	if role == image {
		err = r.addImage()
	}
	return err
}

// roleOf returns the role of an element that starts inside the root.
func (r *xmlReader) roleOf(prefix, local []byte) role {
	role, parent := r.format[string(local)], r.open[len(r.open)-1]
	if role == other || role <= item && r.itemDepth == 0 {
		return role
	}
	if parentPrefix, _ := splitName(parent.name); len(prefix) > 0 && !bytes.Equal(prefix, parentPrefix) {
		// Sitemaps often leave their own prefix undeclared. In a feed, a prefix marks an extension.
		if r.isFeed() || role == item || slices.Contains(r.extensions, string(prefix)) {
			return other
		}
	}
	switch {
	case string(local) == "loc" && (parent.role == item || parent.role == container):
		return role // Every <loc> counts, even a second one, or one that stands in no item.
	case parent.role == item && (role == item || len(r.fields[role]) == 0):
		return role // If any other field is repeated, the first one counts.
	}
	return other
}

func (r *xmlReader) isFeed() bool { return r.root != "urlset" && r.root != "sitemapindex" }

// text appends a text token to the field that the innermost open element fills.
func (r *xmlReader) text(raw []byte) error {
	if r.itemDepth == 0 {
		return nil
	}
	role := r.open[len(r.open)-1].role
	if role < item || role == item && (len(r.fields[location]) > 0 || r.isFeed()) {
		return nil
	}
	field := r.fields[role]
	if data, ok := bytes.CutPrefix(raw, []byte("<![CDATA[")); ok {
		field = append(field, bytes.TrimSuffix(data, []byte("]]>"))...)
	} else {
		field = appendUnescaped(field, raw)
	}
	r.fields[role] = field
	if len(field) > MaxTokenSize {
		return errLongToken
	}
	return nil
}

// end closes the innermost element of the tag's name, and any left open inside it.
func (r *xmlReader) end(tag []byte) error {
	var buffer [longestName]byte
	name := appendName(buffer[:0], tag[len("</"):])
	for depth, e := range slices.Backward(r.open) {
		if bytes.Equal(e.name, name) {
			return r.closeTo(depth)
		}
	}
	return nil
}

// closeTo leaves depth elements open, and yields the item if that ends it.
func (r *xmlReader) closeTo(depth int) error {
	r.open = r.open[:depth]
	if depth >= r.itemDepth {
		return nil
	}
	r.itemDepth = 0
	return r.yieldEntry()
}

// yieldEntry empties the fields, and yields their entry if it has a URL.
func (r *xmlReader) yieldEntry() error {
	entry := Entry{URL: cmp.Or(r.take(location), r.take(item)), IsSitemap: r.isSitemap}
	if link := r.take(permalink); entry.URL == "" && isURL(link) {
		entry.URL = link
	}
	entry.LastMod = cmp.Or(parseDate(r.take(modified)), parseDate(r.take(published)), parseDate(r.take(dated)))
	if err := r.addImage(); err != nil {
		return err
	}
	entry.Images, entry.Alternates = Images(r.images), Alternates(r.alternates)
	r.images, r.alternates = r.images[:0], r.alternates[:0]
	if len(entry.URL) > MaxURLSize {
		return errLongURL
	}
	if entry.URL != "" {
		r.entries++
	} else if r.hasStrayURL {
		r.lost++
	}
	r.hasStrayURL = false
	r.stopped = entry.URL != "" && !r.yield(entry)
	return nil
}

// take empties a field, and returns its text.
func (r *xmlReader) take(role role) string {
	text := r.fields[role]
	r.fields[role] = text[:0]
	return string(bytes.TrimFunc(text, isBlank))
}
