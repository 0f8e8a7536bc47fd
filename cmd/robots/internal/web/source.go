package web

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/lint"
)

// A Source is the file that the page opens on.
type Source struct {
	Name     string         // a path or a URL, fit to show
	Place    string         // the same in every run on this file; the browser keeps a draft for each
	Body     []byte         // all of it
	Response *lint.Response // nil unless it was fetched

	urls string // to start the page's box with
}

// Example has a mistake to fix, and crawlers that fare differently.
var Example = Source{
	Name: "an example",
	Body: []byte(`User-agent: *
Disallow: /cart/
Disallow: /search
Allow: /search/help
Disallow: drafts/

# Stay out of training sets. Google-Extended also covers grounding in Gemini.
User-agent: GPTBot
User-agent: ClaudeBot
User-agent: Google-Extended
Disallow: /

Sitemap: https://example.com/sitemap.xml
`),
	urls: "/\n/cart/\n/search?q=hat\n/search/help\n/drafts/sale\n",
}

// An opening is what the page starts from.
type opening struct {
	Name    string `json:"name"`
	Key     string `json:"key"`     // under which to keep the draft
	Version string `json:"version"` // changes with the place or the content
	Text    string `json:"text"`
	URLs    string `json:"urls"`

	// An editor shows neither of these, so the page puts them back.
	Newline string `json:"newline"`
	Mark    string `json:"mark"`

	Notices      []string                       `json:"notices,omitempty"` // what is wrong with the file, and not with Text
	Explanations map[lint.Code]lint.Explanation `json:"explanations"`
	KnownAsOf    string                         `json:"knownAsOf"`
	Limits       map[string]int                 `json:"limits"` // on the bytes of a request
}

func (s Source) opening() opening {
	o := opening{
		Name: s.Name, Key: digest(s.Place), Version: digest(s.Place + "\n" + string(s.Body)), URLs: s.urls,
		Explanations: map[lint.Code]lint.Explanation{}, KnownAsOf: crawlers.Date,
		Limits: map[string]int{"question": maxQuestionSize, "upload": maxUploadSize},
	}
	for _, code := range lint.Codes() {
		o.Explanations[code], _ = lint.Explain(code)
	}
	if s.Response != nil {
		for _, f := range s.Response.Check() {
			if f.Line == 0 {
				o.Notices = append(o.Notices, fmt.Sprintf("As it is served, %s: %s [%s]", f.Severity, f.Message, f.Code))
			}
		}
	}
	text := string(lint.Patch{}.Apply(s.Body)) // An empty patch only decodes.
	isUTF16 := utf8.ValidString(text) && !utf8.Valid(s.Body)
	// Decoded UTF-16 needs a mark only if its own start would be taken for a part of one.
	if strings.HasPrefix(string(s.Body), byteOrderMark) || isUTF16 && strings.HasPrefix(text, byteOrderMark[:1]) {
		o.Mark = byteOrderMark
	}
	if !utf8.ValidString(text) {
		o.Notices = append(o.Notices, "The file has bytes that are not UTF-8, which show here as boxes. A download keeps them until you type over them.")
	} else if isUTF16 {
		o.Notices = append(o.Notices, "The file is UTF-16, in which Google finds no rules. The draft and its download are UTF-8, so they mend that.")
	}
	o.Text, o.Newline = withStandIns(withoutCR.Replace(text)), "\n"
	if 2*strings.Count(text, "\r\n") > strings.Count(o.Text, "\n") {
		o.Newline = "\r\n"
	}
	return o
}

const byteOrderMark = "\uFEFF"

var withoutCR = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// address returns the URL that the file was fetched from, or "".
func (s Source) address() string {
	if s.Response == nil {
		return ""
	}
	return s.Response.URL
}
