package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func (c *client) upload(box, file string) *httptest.ResponseRecorder {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	form.WriteField("box", box)
	part, _ := form.CreateFormFile("file", "mine")
	io.WriteString(part, file)
	form.Close()
	return c.post("/urls", form.FormDataContentType(), &body)
}

func gzipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	io.WriteString(w, text)
	w.Close()
	return out.String()
}

func TestFilesOfURLs(t *testing.T) {
	c := newClient(t, Example)
	for file, want := range map[string]string{
		"/b\r\n/a\r\n":            "/a\n/b\n",
		"\xFF\xFE/\x00\xE9\x00":   "/a\n/é\n",
		"Title;URL\nB;/b\n":       "/a\n/b\n",
		"URL,Hits\n\"/b, c\",1\n": "/a\n/b, c\n",
		"URL\tHits\n/b #c\t1\n":   "URL\n/a\n/b #c\n",
		gzipped("<urlset><url><loc>https://example.com/?b&amp;c</loc></url></urlset>"): "/a\nhttps://example.com/?b&c\n",
	} {
		if got := decode[urlsAnswer](t, c.upload("/a", file)); got.URLs != want || got.Count != 2 {
			t.Errorf("%q: got %+v, want %q", file, got, want)
		}
	}
	for file, reason := range map[string]string{
		"":           "there is no URL in mine",
		"PK\x03\x04": "mine: it is a workbook",
		"<sitemapindex><sitemap><loc>https://me:secret@example.com/1.xml</loc></sitemap></sitemapindex>": "fetches nothing; save those that it lists, such as https://example.com/1.xml",
		numbered("/%d\n", maxURLs): "50000 URLs and 8 MiB at most",
	} {
		wantRefusal(t, c.upload("/a", file), http.StatusBadRequest, reason)
	}
	if got := decode[urlsAnswer](t, c.upload("/a", "/b.pdf 20\n/c")); got.URLs != "/a\n/c\n" || len(got.LeftOut) != 1 {
		t.Errorf("with an odd line, got %+v", got)
	}
	if got := decode[urlsAnswer](t, c.upload("", numbered("/%d\n", maxURLs))); got.Count != maxURLs {
		t.Errorf("at the limit, got %d URLs", got.Count)
	}
}

func TestNoLineOfTheBoxIsDroppedInSilence(t *testing.T) {
	for box, want := range map[string]struct{ urls, refusal string }{
		"<urlset><url><loc>https://example.com/a</loc></url></urlset>\n/b": {"https://example.com/a /b", ""},
		"/a\n/b /c\n/d":         {"/a /d", `left out: line 2, "/b /c", seems to hold more`},
		"n,URL\n1,/a\n/b\n3,/c": {"/a /c", `left out: line 3, "/b", has another number of cells`},
		"/a\nb\nc\nd\ne\nf\n/g": {"/a /g", "and 2 more"},
	} {
		urls, refusals, err := readBox(box)
		if said := strings.Join(refusals, "\n"); err != nil || strings.Join(urls, " ") != want.urls || !strings.Contains(said, want.refusal) || (said == "") != (want.refusal == "") {
			t.Errorf("%q: got %q, %q, %v", box, urls, refusals, err)
		}
	}
	if _, _, err := readBox(numbered("/%d\n", maxURLs+1)); err != errManyURLs {
		t.Errorf("past the limit: got %v", err)
	}
}
