package web

// The page's box holds anything that -urls reads. A file's URLs are added to it
// as a plain list.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/input"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/internal/fetch"
)

var errManyURLs = fmt.Errorf("the page takes %d URLs and %d MiB at most; for more, use robots audit -urls", maxURLs, maxURLsSize>>20)

// A urlList holds each URL once, in the order in which they came.
type urlList struct {
	urls []string
	seen map[string]bool
	size int
	odd  []error // the lines that were left out
}

// read adds the URLs of a file, and returns how many it has.
func (l *urlList) read(r io.Reader) (count int, err error) {
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	for entry, err := range input.Read(r) {
		_, isOdd := err.(*input.LineError)
		switch count++; {
		case isOdd:
			l.odd = append(l.odd, err)
		case err != nil:
			return 0, err
		case entry.IsSitemap:
			return 0, fmt.Errorf("it is an index of sitemaps, and this page fetches nothing; save those that it lists, such as %s, and add them", phrase.Excerpt(fetch.HideUser(entry.URL)))
		case !l.seen[entry.URL]:
			l.urls, l.seen[entry.URL], l.size = append(l.urls, entry.URL), true, l.size+len(entry.URL)
		}
		if len(l.urls)+len(l.odd) > maxURLs || l.size > maxURLsSize {
			return 0, errManyURLs
		}
	}
	return count, nil
}

func (l *urlList) leftOut() (notes []string) {
	for _, err := range l.odd {
		notes = append(notes, fmt.Sprintf("left out: %v", err))
	}
	return notes
}

// mostRefusals bounds a list that the box can make as long as it likes.
const mostRefusals = 3

// readBox returns the URLs of the page's box that can be judged, and says why the
// rest cannot. One half-typed line must not take the whole grid away.
func readBox(text string) (urls, refusals []string, err error) {
	var list urlList
	unread := list.readTyped(text)
	if errors.Is(unread, errManyURLs) {
		return nil, nil, unread
	}
	refusals = list.leftOut()
	for _, url := range list.urls {
		if v, refused := audit.Refusal(url); !refused {
			urls = append(urls, url)
		} else {
			refusals = append(refusals, fmt.Sprintf("%q is not judged: %s", phrase.Excerpt(v.URL), v.Reason))
		}
	}
	refusals = firstLines(refusals, mostRefusals)
	if unread != nil {
		refusals = append(refusals, fmt.Sprintf("the rest of the box is not judged: %v", unread))
	}
	return urls, refusals, nil
}

// readTyped is read for the box. It also takes what is typed below a pasted sitemap,
// which a sitemap's reader passes over.
func (l *urlList) readTyped(text string) error {
	below := ""
	if end := strings.LastIndexByte(text, '>') + 1; strings.HasPrefix(strings.TrimLeft(text, "\uFEFF \t\r\n"), "<") && end > 0 {
		text, below = text[:end], text[end:]
	}
	_, err := l.read(strings.NewReader(text))
	if err == nil {
		_, err = l.read(strings.NewReader(below))
	}
	return err
}

// formatList returns a text that reads back as urls. It has a header and quotes
// only where a plain list would read as something else, as "/a,b" might.
func formatList(urls []string) (string, error) {
	quoted := []string{"URL"}
	for _, url := range urls {
		quoted = append(quoted, `"`+strings.ReplaceAll(url, `"`, `""`)+`"`)
	}
	for _, lines := range [][]string{urls, append([]string{"URL"}, urls...), quoted} {
		var again urlList
		text := strings.Join(lines, "\n") + "\n"
		if _, err := again.read(strings.NewReader(text)); err == nil && slices.Equal(again.urls, urls) {
			return text, nil
		}
	}
	return "", errors.New("a URL in it does not fit on one line")
}

type urlsAnswer struct {
	URLs    string   `json:"urls"`
	Count   int      `json:"count"`
	LeftOut []string `json:"leftOut,omitempty"`
}

// formSize allows for what a form adds to its files, which the page cannot count.
const formSize = 1 << 20

// mergeURLs answers a form that holds the box and some files.
func mergeURLs(w http.ResponseWriter, req *http.Request) {
	req.Body = http.MaxBytesReader(w, req.Body, maxUploadSize+formSize)
	answer, err := readForm(req)
	if err != nil {
		io.Copy(io.Discard, req.Body) // A browser that is cut off while it sends shows no answer.
		writeError(w, err)
		return
	}
	writeJSON(w, answer)
}

// readForm streams the parts, which ParseMultipartForm would write to disk.
func readForm(req *http.Request) (urlsAnswer, error) {
	form, err := req.MultipartReader()
	if err != nil {
		return urlsAnswer{}, err
	}
	var list urlList
	for {
		part, err := form.NextPart()
		if err == io.EOF {
			text, err := formatList(list.urls)
			return urlsAnswer{text, len(list.urls), firstLines(list.leftOut(), mostRefusals)}, err
		} else if err != nil {
			return urlsAnswer{}, err
		}
		if err := list.readPart(part); err != nil {
			return urlsAnswer{}, err
		}
	}
}

func (l *urlList) readPart(part *multipart.Part) error {
	name := part.FileName()
	if name == "" {
		text, err := io.ReadAll(part)
		if err = cmp.Or(err, l.readTyped(string(text))); err != nil {
			return fmt.Errorf("the box cannot be read: %w", err)
		}
		return nil
	}
	if count, err := l.read(part); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	} else if count == 0 {
		return fmt.Errorf("there is no URL in %s", name)
	}
	return nil
}
