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
	Location string         // the same in every run on this file; the browser keeps a draft for each
	Body     []byte         // all of it
	Response *lint.Response // nil unless it was fetched

	Reread  func() ([]byte, error) // returns the file as it is now; nil if it cannot be read again
	Command string                 // the command line that serves this file again

	urls string // to start the page's box with
}

// Example has a mistake to fix, and crawlers that it treats differently.
var Example = Source{
	Name: "an example",
	Body: []byte(`User-agent: *
Disallow: /cart/
Disallow: /search
Allow: /search/help
Disallow: drafts/

# Stay out of training sets.
# Google-Extended also covers grounding in Gemini.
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
	Key     string `json:"key"` // under which to keep the draft
	URLs    string `json:"urls"`
	Command string `json:"command"`

	Explanations map[lint.Code]lint.Explanation `json:"explanations"`
	KnownAsOf    string                         `json:"knownAsOf"`
	Limits       map[string]int                 `json:"limits"` // on the bytes of a request
}

func (s Source) opening() opening {
	o := opening{
		Key: digest(s.Location), URLs: s.urls, Command: s.Command,
		Explanations: map[lint.Code]lint.Explanation{}, KnownAsOf: crawlers.Date,
		Limits: map[string]int{"question": maxQuestionSize, "upload": maxUploadSize},
	}
	for _, code := range lint.Codes() {
		o.Explanations[code], _ = lint.Explain(code)
	}
	return o
}

// An editable is a file in the form that an editor can hold.
type editable struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"` // changes with the location or the content
	Text    string `json:"text"`

	// An editor shows neither of these, so the page puts them back.
	Newline string `json:"newline"`
	Mark    string `json:"mark"`

	Notices []string `json:"notices,omitempty"` // what is wrong with the file, and not with Text
}

type servedQuestion struct {
	Version string `json:"version"` // the one that the page has
}

// served returns the file as it is now, or nil if the page has that version.
func (s Source) served(q servedQuestion) (*editable, error) {
	if s.Reread != nil {
		body, err := s.Reread()
		if err == nil && len(body) > MaxFileSize {
			err = errFileSize
		}
		if err == nil {
			s.Body = body
		} else if q.Version != "" { // A page that has no file yet gets the one that was read at the start.
			return nil, err
		}
	}
	version := digest(s.Location + "\n" + string(s.Body))
	if version == q.Version {
		return nil, nil
	}
	file := newEditable(s.Body)
	file.Name, file.Version = s.Name, version
	if s.Response != nil {
		for _, f := range s.Response.Check() {
			if f.Line == 0 {
				file.Notices = append(file.Notices, fmt.Sprintf("As it is served, %s: %s [%s]", f.Severity, f.Message, f.Code))
			}
		}
	}
	return file, nil
}

type openQuestion struct {
	Body []byte `json:"body"`
}

// openFile answers with a file that the owner has chosen in the browser.
func openFile(q openQuestion) (*editable, error) {
	if len(q.Body) > MaxFileSize {
		return nil, errFileSize
	}
	return newEditable(q.Body), nil
}

func newEditable(body []byte) *editable {
	file := new(editable)
	text := string(lint.Patch{}.Apply(body)) // An empty patch only decodes.
	isUTF16 := utf8.ValidString(text) && !utf8.Valid(body)
	// Decoded UTF-16 needs a mark only if its own start would be taken for a part of one.
	if strings.HasPrefix(string(body), byteOrderMark) || isUTF16 && strings.HasPrefix(text, byteOrderMark[:1]) {
		file.Mark = byteOrderMark
	}
	if !utf8.ValidString(text) {
		file.Notices = append(file.Notices, "The file has bytes that are not UTF-8, which show here as boxes. A download keeps them until you type over them.")
	} else if isUTF16 {
		file.Notices = append(file.Notices, "The file is UTF-16, in which Google finds no rules. The draft and its download are UTF-8, so they mend that.")
	}
	file.Text, file.Newline = withStandIns(withoutCR.Replace(text)), "\n"
	if 2*strings.Count(text, "\r\n") > strings.Count(file.Text, "\n") {
		file.Newline = "\r\n"
	}
	return file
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
