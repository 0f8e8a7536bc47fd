package input

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/robots/robots"
)

// readAll returns the URLs, with a space between them, and then any error.
func readAll(r io.Reader) string {
	var urls []string
	for entry, err := range Read(r) {
		if err != nil {
			entry.URL = "error: " + err.Error()
		}
		urls = append(urls, entry.URL)
	}
	return strings.Join(urls, " ")
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, text)
	w.Close()
	return b.String()
}

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                          "",
		"\ufeff# pages, all\r\n/a \r\n\r/b":                         "/a /b",
		"\xff\xfe/\x00a\x00\r\x00\n\x00":                            "/a",
		"/a,b\n/c":                                                  "/a,b /c",
		"/a\n/b;id=1\n\"/c,d\"":                                     "/a /b;id=1 /c,d",
		"/a\nadmin":                                                 "/a admin",
		"example.com/a\n/b":                                         "example.com/a /b",
		"URL\n/w_300,h_200/a;b.jpg":                                 "/w_300,h_200/a;b.jpg",
		"Адрес\n/a,1\n/b,2":                                         "/a,1 /b,2",
		"URL,Date\n/a,2026-12-01":                                   "/a",
		"URL;Clicks;CTR, %\n/a.pdf;10;1,5":                          "/a.pdf",
		"/a,b\t5\" disk":                                            "/a,b",
		"URL\tTitle, long\n/a,b\tx":                                 "/a,b",
		"Top pages,Clicks\n\"/a,b\",3\n,\nTotal,3":                  "/a,b",
		"sep=;\nTitel;Seite\n\"x\ny\";/a":                           "/a",
		"#,Canonical,Address\n1,/x,/a\n#2,/y,/b#c":                  "/a /b#c",
		"URL,Image URL,Referrer\n/a,/a.png,/x":                      "/a /a.png",
		"URL,Image Src,Image URL 2\n/a,/b,/c":                       "/a /b /c",
		"ID,Images\n1,\"http://a/1, http://a/w_1,h_2/2\"":           "http://a/1 http://a/w_1,h_2/2",
		"From,To\n/a,/b":                                            "/a /b",
		"Report \"x\" 1/2/2026\n\nURL,N\n/a,2":                      "/a",
		zipped("URL,N\n/a,1") + "\n":                                "/a",
		"Warning: x\n<urlset><url><loc>/a</loc></url></urlset>":     "/a",
		zipped(zipped("<urlset><url><loc>/a</loc></url></urlset>")): "/a",

		"/w_300,h_200/a.jpg\n/w_300,h_200/b.jpg": "error: every line has a comma",
		"/a;1":                                   "error: every line has a comma",
		"/a.pdf 200\n/b":                         `error: line 1, "/a.pdf 200", seems to hold more`,
		"URL,N\n/a,1\n/b,c,1\n/d":                `/a error: line 3, "/b,c,1", has another number of cells than the header; put quotes around a cell that holds the separator /d`,
		"N,URL\n1,/a\n/b":                        `/a error: line 3, "/b", has another number`,
		"URL,N\n/a,b,1":                          "error: its header and its rows",
		"URL,N\n/a,\"x\n/b,y":                    "error: line 2 has a stray quote",
		"/a\t\"x\n/b\ty":                         "error: line 1 opens a quote",
		"/caf\xe9":                               `error: line 1, "/caf\xe9", is not UTF-8`,
		"PK\x03\x04\n":                           "error: it is a workbook",
		"<html><p>Log in":                        "error: sitemap: not a sitemap",
	} {
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if got := readAll(r); got != want && !(strings.Contains(want, "error") && strings.HasPrefix(got, want)) {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestFailedReadYieldsNoHalfURL(t *testing.T) {
	for text, want := range map[string]string{"/a\n/b": "/a error: cut", "N,URL\n1,/a\n2,/b": "/a error: cut", "": "error: cut"} {
		if got := readAll(io.MultiReader(strings.NewReader(text), iotest.ErrReader(errors.New("cut")))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("URL,N\r\n\"/a,b\",1\r/c,2", uint16(0))
	f.Add("x\n/b\t1", uint16(robots.MaxURLSize))
	f.Fuzz(func(t *testing.T, text string, padding uint16) {
		text = strings.Repeat("/", int(padding)) + text
		if whole, bytewise := readAll(strings.NewReader(text)), readAll(iotest.OneByteReader(strings.NewReader(text))); whole != bytewise {
			t.Errorf("got %q, but byte by byte %q", whole, bytewise)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, format := range []struct{ name, row string }{{"list", "https://example.com/%d\n"}, {"tsv", "https://example.com/%d\t2026-12-01\n"}} {
		for _, size := range []int{10, 100_000} {
			var text []byte
			for i := range size {
				text = fmt.Appendf(text, format.row, i)
			}
			b.Run(fmt.Sprint(format.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					for range Read(bytes.NewReader(text)) {
					}
				}
			})
		}
	}
}

func TestAHugeRowIsRefusedEarly(t *testing.T) {
	for start, filler := range map[string]string{"/b,": ",", `/b,"`: "x\n"} {
		source := strings.NewReader("URL,N\n" + strings.Repeat("/a,1\n", 30_000) + start + strings.Repeat(filler, 10<<20))
		if got := readAll(source); !strings.HasSuffix(got, "error: a row has more than 1 MiB") || source.Len() < 8<<20 {
			t.Errorf("got %q with %d bytes unread", got[max(len(got)-50, 0):], source.Len())
		}
	}
}
