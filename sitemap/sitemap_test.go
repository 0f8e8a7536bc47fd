package sitemap

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const (
	declaration = `<?xml version="1.0" encoding="UTF-8"?>`
	a           = "https://example.com/a"
	b           = "https://example.com/b"
	urlA        = "<url><loc>" + a + "</loc></url>"
	urlB        = "<url><loc>" + b + "</loc></url>"
)

func urlset(items string) string {
	return `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + items + "</urlset>"
}

func page(fields string) string { return urlset("<url>" + fields + "</url>") }

func zip(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	io.WriteString(w, text)
	w.Close()
	return out.String()
}

func utf16(text string) string {
	text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return text
}

// list returns the entries of r as "URL@date", with an index's in brackets.
func list(t testing.TB, r io.Reader) (string, error) {
	var entries []string
	var failure error
	for e, err := range Read(r) {
		if failure != nil || (err == nil) == (e == Entry{}) {
			t.Fatalf("got %+v, %v after the error %v", e, err, failure)
		}
		if failure = err; err != nil {
			continue
		}
		text := e.URL
		if !e.LastMod.IsZero() {
			text += "@" + e.LastMod.Format(time.RFC3339Nano)
		}
		if e.IsSitemap {
			text = "[" + text + "]"
		}
		entries = append(entries, text)
	}
	return strings.Join(entries, " "), failure
}

const day = "@2026-12-01T00:00:00Z"

var documents = []struct {
	name, text, want string
	err              error
	says             string
}{
	{name: "URL set", text: declaration + urlset(urlA+urlB), want: a + " " + b},
	{name: "empty set", text: declaration + "<urlset/>"},
	{name: "index", text: "<sitemapindex><sitemap><lastmod>2026-12-01</lastmod><loc>" + a + "</loc></sitemap></sitemapindex>", want: "[" + a + day + "]"},
	{name: "index of url elements", text: "<sitemapindex>" + urlA + "</sitemapindex>", want: a},
	{name: "text", text: "\ufeff" + a + " \r\n\r\n# b\r" + b, want: a + " " + b},
	{name: "text keeps its escapes", text: a + "?x&amp;y\n", want: a + "?x&amp;y"},
	{name: "RSS", want: a + day + " " + b, text: `<rss><channel><title>T</title><link>https://example.com/</link><image><url>/i.png</url></image>
		<item><title/><atom:link href="/self"/><description>a<br>b</description><link>` + a + `</link><guid>` + b + `</guid><pubDate>Mon, 30 Nov 2026 19:00:00 EST</pubDate></item>
		<item><guid>` + b + `</guid></item><item><guid isPermaLink="false">` + b + `</guid></item></channel></rss>`},
	{name: "RSS 1.0", text: "<rdf:RDF><channel><link>/</link></channel><item><link>" + a + "</link></item></rdf:RDF>", want: a},
	{name: "Atom", want: a + "?x=1&copy&y" + day + " " + b + day, text: `<feed><link href="/"/><updated>2020-01-01</updated>
		<entry><link rel="edit" href="/edit"/><source><link href="/source"/></source><link title='href="/no"' href = '` + a + `?x=1&copy&amp;y'></link>
		<published>2020-01-01</published><updated>2026-12-01</updated></entry>
		<entry><link rel="alternate" href="` + b + `"/><link href="/second"/><published>2026-12-01</published></entry></feed>`},

	{name: "gzip", text: zip(urlset(urlA)), want: a},
	{name: "gzip twice", text: zip(zip(a)), want: a},
	{name: "mark and blank lines", text: "\ufeff\n \n\ufeff" + declaration + urlset(urlA), want: a},
	{name: "UTF-16", text: utf16(`<?xml version="1.0" encoding="UTF-16"?>` + page("<loc>/é</loc>")), want: "/é"},
	{name: "UTF-16 in name only", text: `<?xml version="1.0" encoding="utf-16"?>` + urlset(urlA), want: a},
	{name: "declared charset", text: "\n<?xml version='1.0' encoding='ISO-8859-1'?>" + page("<loc>/caf\xe9</loc>"), want: "/café"},
	{name: "Shift JIS", text: `<?xml version="1.0" encoding="Shift_JIS"?>` + page("<loc>/\x93\xfa</loc>"), want: "/日"},
	{name: "mark overrules charset", text: "\ufeff<?xml version='1.0' encoding='ISO-8859-1'?>" + page("<loc>/é</loc>"), want: "/é"},
	{name: "unknown charset", text: `<?xml version="1.0" encoding="none"?>` + urlset(urlA), want: a},
	{name: "prologue", text: declaration + `<?xml-stylesheet href="s.xsl"?><!-- <html> --><!DOCTYPE urlset [<!ENTITY x "y">]>` + urlset(urlA), want: a},
	{name: "wrong namespace", text: `<URLSet xmlns="urn:x"><URL><Loc>` + a + "</LOC></url></urlset>", want: a},
	{name: "prefix", text: `<s:urlset xmlns:s="urn:x"><s:url><s:loc>` + a + "</s:loc></s:url></s:urlset>", want: a},
	{name: "CDATA", text: page("<loc>\n <![CDATA[ /a?b&amp;<c> ]]>\n</loc>"), want: "/a?b&amp;<c>"},
	{name: "white space", text: page("<loc>\r\n\t" + a + "\u00a0\n</loc>"), want: a},
	{name: "raw ampersand", text: page("<loc>/?a=1&copy=2&reg;&#;&#0;&amp</loc>"), want: "/?a=1&copy=2&reg;&#;&#0;&amp"},
	{name: "references", text: page("<loc>/?a&amp;amp;&#38;&#xE9;&apos;<!-- c -->&lt;</loc>"), want: "/?a&amp;&é'<"},
	{name: "image and video", text: page("<image:image><image:loc>/i</image:loc></image:image><video><loc>/v</loc></video><image:loc>/j</image:loc><loc>" + a + "</loc>"), want: a},
	{name: "only an image", text: page("<image:image><image:loc>/i</image:loc></image:image>")},
	{name: "unclosed link", text: page(`<xhtml:link rel="alternate" href="/de"><loc>` + a + "</loc>"), want: a},
	{name: "unclosed items", text: urlset("<url><loc>" + a + "</loc><url><loc>" + b + "</loc>"), want: a + " " + b},
	{name: "empty items", text: urlset("<url/><url><loc/><lastmod>2020</lastmod></url>" + urlA), want: a},
	{name: "missing and extra levels", text: urlset("<loc>" + a + "</loc><urls>" + urlB + "</urls>"), want: a + " " + b},
	{name: "bytes after gzip", text: zip(urlset(urlA)) + "\n", want: a},
	{name: "bytes after gzipped text", text: zip(a+"\n") + zip(b) + "\n<!-- cached in 0.1 s -->", want: a + " " + b},
	{name: "newline after gzipped text", text: zip(a) + "\n", want: a},
	{name: "UTF-16LE without a mark", text: utf16(`<?xml version="1.0" encoding="UTF-16LE"?>` + page("<loc>/é</loc>"))[2:], want: "/é"},
	{name: "UTF-16BE without a mark", text: "\x00" + utf16(`<?xml version="1.0" encoding="UTF-16BE"?>` + urlset(urlA))[2:], want: a},
	{name: "prefix on the fields only", text: `<urlset xmlns:S="http://www.sitemaps.org/schemas/sitemap/0.9"><url><S:loc>` + a + "</S:loc></url></urlset>", want: a},
	{name: "image in the protocol's namespace", text: `<urlset xmlns:image="http://www.sitemaps.org/schemas/sitemap/0.9"><url><image:loc>/i</image:loc></url></urlset>`},
	{name: "undeclared prefix", text: page("<s:loc>/a</s:loc><s:lastmod>2026-12-01</s:lastmod><S:loc>/b</S:loc>"), want: "/a" + day + " /b"},
	{name: "prefix declared on the item", text: urlset(`<url xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9"><s:loc>` + a + "</s:loc></url>"), want: a},
	{name: "prefix of an extension", text: `<urlset xmlns:I="http://www.google.com/schemas/sitemap-image/1.1"><url><i:loc>/i</i:loc><img:loc>/j</img:loc><loc>` + a + "</loc></url></urlset>", want: a},
	{name: "undeclared prefix in a feed", text: "<rss><item><x:link>" + b + "</x:link><link>" + a + "</link></item></rss>", want: a},
	{name: "bare text", text: urlset("<url>\n" + a + "?x&amp;y <lastmod>2026-12-01</lastmod>\n</url><url><![CDATA[/b]]><url>/c</url>"), want: a + "?x&y" + day + " /b /c"},
	{name: "bare text in an index", text: "<sitemapindex><sitemap>" + a + "</sitemap></sitemapindex>", want: "[" + a + "]"},
	{name: "bare text beside a loc", text: urlset("<url>x<loc>" + a + "</loc>y</url><url>\n</url>"), want: a},
	{name: "bare text in a feed", text: "<rss><item>News</item></rss>"},
	{name: "UTF-16 without a mark or a declaration", text: utf16(page("<loc>/é</loc>"))[2:], want: "/é"},
	{name: "UTF-16 text without a mark", text: utf16(a + "\n" + b)[2:], want: a + " " + b},
	{name: "several URLs in one item", text: page("<loc>" + a + "</loc><lastmod>2026-12-01</lastmod><loc> </loc><loc>" + b + "</loc>"), want: a + day + " " + b},
	{name: "bad date", text: page("<loc>" + a + "</loc><lastmod>soon</lastmod>"), want: a},
	{name: "appended markup", text: urlset(urlA) + "<!-- cached --><script>x</script>" + urlset(urlB), want: a + " " + b},

	{name: "empty", text: " \n", err: ErrNotSitemap, says: "empty"},
	{name: "HTML", text: "<!DOCTYPE html><main>", err: ErrNotSitemap, says: "HTML"},
	{name: "XHTML", text: declaration + "<html>" + urlA, err: ErrNotSitemap, says: "HTML"},
	{name: "other XML", text: "<Error><Code>AccessDenied</Code></Error>", err: ErrNotSitemap, says: `"error"`},
	{name: "other text", text: "Not found", err: ErrNotSitemap, says: "neither"},
	{name: "stray lines", text: "\nPages\n" + a + "\r\n" + b + "\t1\n" + b, want: a + " " + b, err: ErrNotSitemap, says: "2 of its lines, from line 2"},
	{name: "cut in a URL", text: "<urlset>" + urlA + "<url><loc>https://exa", want: a, err: ErrCutShort, says: "cut short"},
	{name: "cut between items", text: "<urlset>" + urlA, want: a, err: io.ErrUnexpectedEOF},
	{name: "cut before the root", text: declaration + "<urls", err: ErrCutShort},
	{name: "cut gzip", text: strings.TrimSuffix(zip(a+"\n"+b), "\x00"), want: a, err: ErrCutShort},
}

func TestDocuments(t *testing.T) {
	for _, d := range documents {
		got, err := list(t, strings.NewReader(d.text))
		if got != d.want || !errors.Is(err, d.err) || !strings.Contains(fmt.Sprint(err), d.says) {
			t.Errorf("%s: got %q, %v; want %q, %v", d.name, got, err, d.want, d.err)
		}
	}
}

func TestDates(t *testing.T) {
	for text, want := range map[string]string{
		"2026":                           "2026-01-01T00:00:00Z",
		"2026-12":                        "2026-12-01T00:00:00Z",
		" 2026-12-03 ":                   "2026-12-03T00:00:00Z",
		"2026-12-03Z":                    "2026-12-03T00:00:00Z",
		"2026-12-03T10:20Z":              "2026-12-03T10:20:00Z",
		"2026-12-03T10:20+01:00":         "2026-12-03T09:20:00Z",
		"2026-12-03T10:20:30-05:00":      "2026-12-03T15:20:30Z",
		"2026-12-03T10:20:30.4Z":         "2026-12-03T10:20:30.4Z",
		"2026-12-03T10:20:30+0100":       "2026-12-03T09:20:30Z",
		"2026-12-03 10:20:30":            "2026-12-03T10:20:30Z",
		"Thu, 3 Dec 2026 10:20:30 +0200": "2026-12-03T08:20:30Z",
		"Thu, 03 Dec 2026 10:20:30 CEST": "2026-12-03T08:20:30Z",
		"Thu, 03 Dec 2026 10:20:30 IST":  "",
		"2026-13-01":                     "",
		"0000-00-00":                     "",
		"03/12/2026":                     "",
	} {
		got, err := list(t, strings.NewReader(page("<loc>/</loc><lastmod>"+text+"</lastmod>")))
		if _, got, _ = strings.Cut(got, "@"); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	long := func(size int) string { return a + strings.Repeat("a", size-len(a)) }
	for _, test := range []struct {
		name  string
		limit int
		build func(int) string
	}{
		{"URL", MaxURLSize, func(n int) string { return urlset(urlA + "<url><loc> " + long(n) + " </loc></url>") }},
		{"URL in text", MaxURLSize, func(n int) string { return a + "\n" + long(n) }},
		{"depth", MaxDepth, func(n int) string { return urlset(urlA + strings.Repeat("<x>", n-1)) }},
		{"attributes", MaxAttributes, func(n int) string { return urlset(urlA + "<x" + strings.Repeat(" y", n) + "/>") }},
		{"token", MaxTokenSize - 1, func(n int) string { return urlset(urlA + "<!--" + strings.Repeat(" ", n-7) + "-->") }},
	} {
		for past, want := range []error{nil, ErrTooLarge} {
			if got, err := list(t, strings.NewReader(test.build(test.limit+past))); !strings.HasPrefix(got, a) || !errors.Is(err, want) {
				t.Errorf("%s, %d past the limit: got %.30q, %v", test.name, past, got, err)
			}
		}
	}
}

func TestFailedRead(t *testing.T) {
	failure := errors.New("reset")
	for text, want := range map[string]string{"": "", "h": "", a + "\n" + b: a, "<urlset>" + urlA + "<url>": a} {
		if got, err := list(t, io.MultiReader(strings.NewReader(text), iotest.ErrReader(failure))); got != want || !errors.Is(err, failure) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestMemoryStaysLevel(t *testing.T) {
	document := bytes.NewReader(catalogue(20_000))
	var heap []uint64
	count := 0
	for range Read(document) {
		if count++; count%10_000 == 100 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap = append(heap, stats.HeapAlloc)
		}
	}
	if heap[1] > heap[0]+64<<10 {
		t.Errorf("the heap grew from %d to %d bytes", heap[0], heap[1])
	}
}

func FuzzRead(f *testing.F) {
	for _, d := range documents {
		f.Add(d.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, wantErr := list(t, strings.NewReader(text))
		if got, err := list(t, iotest.OneByteReader(strings.NewReader(text))); got != want || (err == nil) != (wantErr == nil) {
			t.Errorf("got %q, %v; byte by byte, %q, %v", want, wantErr, got, err)
		}
		for range Read(strings.NewReader(text)) {
			break // Yielding again would panic.
		}

		// Whatever encoding/xml writes reads back as it reads it.
		written, _ := xml.Marshal(plainSet{URLs: []plainURL{{Loc: "/" + text[:min(len(text), 1000)] + "/"}}})
		var set plainSet
		if err := xml.Unmarshal(written, &set); err != nil {
			t.Fatal(err)
		}
		if got, err := list(t, bytes.NewReader(written)); got != set.URLs[0].Loc || err != nil {
			t.Errorf("%s: got %q, %v", written, got, err)
		}
	})
}

type plainSet struct {
	XMLName xml.Name   `xml:"urlset"`
	URLs    []plainURL `xml:"url"`
}

type plainURL struct {
	Loc     string `xml:"loc"`
	LastMod string `xml:"lastmod"`
}

// catalogue returns an ordinary sitemap.
func catalogue(urls int) []byte {
	var items strings.Builder
	for i := range urls {
		fmt.Fprintf(&items, `
  <url>
    <loc>https://www.example.com/catalogue/item-%d?colour=blue&amp;size=%d</loc>
    <lastmod>2026-12-%02dT10:20:30+01:00</lastmod>
    <changefreq>weekly</changefreq>
    <priority>0.8</priority>
  </url>`, i, i%7, 1+i%28)
	}
	return slices.Concat([]byte(declaration), []byte(urlset(items.String())))
}

// BenchmarkRead sets Read beside xml.Unmarshal, which does not even parse the dates.
func BenchmarkRead(b *testing.B) {
	for _, urls := range []int{10, 50_000} {
		document := catalogue(urls)
		b.Run(fmt.Sprint(urls, "/Read"), func(b *testing.B) {
			b.SetBytes(int64(len(document)))
			for b.Loop() {
				for _, err := range Read(bytes.NewReader(document)) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
		b.Run(fmt.Sprint(urls, "/Unmarshal"), func(b *testing.B) {
			b.SetBytes(int64(len(document)))
			for b.Loop() {
				if err := xml.Unmarshal(document, new(plainSet)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// A loop that has ended panics if it is resumed, which an item without its end tag could do.
func TestNothingFollowsABreak(t *testing.T) {
	for _, text := range []string{
		urlset("<url><loc>" + a + "</loc><url/>" + urlB),
		page("<loc>" + a + "</loc><loc/><loc>" + b + "</loc>"),
	} {
		calls := 0
		Read(strings.NewReader(text))(func(Entry, error) bool { calls++; return false })
		if calls != 1 {
			t.Errorf("%s: yielded %d times", text, calls)
		}
	}
}
