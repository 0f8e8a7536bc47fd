package sitemap_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/sitemap"
)

// A mockWeb has a body for each URL. One that starts with "->" is a redirect.
type mockWeb map[string]string

func (m mockWeb) RoundTrip(req *http.Request) (*http.Response, error) {
	body, ok := m[req.URL.String()]
	resp := &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}
	if to, isRedirect := strings.CutPrefix(body, "->"); isRedirect {
		resp.StatusCode, resp.Header = http.StatusFound, http.Header{"Location": {to}}
	} else if !ok {
		resp.StatusCode = http.StatusNotFound
	}
	return resp, nil
}

func (m mockWeb) walk(t *testing.T, start string, skip func(sitemap.Entry) bool) (entries []sitemap.Entry, errs []error) {
	u, _ := url.Parse(start)
	for entry, err := range (sitemap.Walker{Client: &http.Client{Transport: m}, Skip: skip}).Walk(t.Context(), u) {
		if err != nil {
			errs = append(errs, err)
		} else {
			entries = append(entries, entry)
		}
	}
	return entries, errs
}

const start = "http://a.example/maps/start"

func TestWalkResolves(t *testing.T) {
	for loc, want := range map[string]string{
		"item.html": "http://a.example/maps/item.html", "index.php/item": "http://a.example/maps/index.php/item",
		"v1.2/item": "http://a.example/maps/v1.2/item", "www.a.example/item": "http://www.a.example/item",
		"shop.example.org/item": "", "example.org": "", "example.de?x": "", "münchen.de/a": "", "93.184.216.34/a": "",
		"a.example?p=1": "http://a.example?p=1", "map.xml.gz": "http://a.example/maps/map.xml.gz", "/a http://a.example/b": "",
		"&base;/a": "", "{{base}}/a": "", "ftp://a.example/": "",
	} {
		entries, errs := mockWeb{start: "<urlset><url><loc>" + loc + "</loc></url></urlset>"}.walk(t, start, nil)
		if want == "" && (entries != nil || !strings.Contains(fmt.Sprint(errs), loc)) || want != "" && (errs != nil || entries[0].URL != want) {
			t.Errorf("%s: got %v and %v, want %q", loc, entries, errs, want)
		}
	}
}

func TestImagesAndAlternates(t *testing.T) {
	entries, errs := mockWeb{start: `<urlset><url>
		<image:image><image:loc> /a b.png </image:loc><image:title>A</image:title></image:image>
		<loc>/1</loc>
		<xhtml:link rel="alternate" hreflang="de" href="/de?a&amp;b"/><xhtml:link rel="alternate" media="print" href="/print"/>
		<image:image><image:loc>http://cdn.example/b.png</image:loc></image:image>
		<image:image><image:loc>data:,</image:loc></image:image>
		<video:video><video:thumbnail_loc>/v.png</video:thumbnail_loc></video:video>
	</url><url><loc>/2</loc></url></urlset>`}.walk(t, start, nil)
	if errs != nil || len(entries) != 2 || entries[1] != (sitemap.Entry{URL: "http://a.example/2"}) {
		t.Fatalf("got %v and %v", entries, errs)
	}
	got := fmt.Sprint(slices.Collect(entries[0].Images.All()), maps.Collect(entries[0].Alternates.All()))
	if want := "[http://a.example/a%20b.png http://cdn.example/b.png] map[de:http://a.example/de?a&b]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWalkSkipsAndGuards(t *testing.T) {
	entries, errs := mockWeb{
		start: `<sitemapindex><sitemap><loc>old</loc><lastmod>2020</lastmod></sitemap><url><loc>/page</loc></url>
			<sitemap><loc>http://10.0.0.1/</loc></sitemap><sitemap><loc>hop</loc></sitemap></sitemapindex>`,
		"http://a.example/maps/hop": "->http://10.0.0.1/",
		"http://10.0.0.1/":          "http://a.example/secret",
	}.walk(t, start, func(e sitemap.Entry) bool { return e.LastMod.Equal(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)) })
	if len(entries) != 1 || len(errs) != 2 || !errors.Is(errs[0], fetch.ErrPrivateAddress) || !errors.Is(errs[1], fetch.ErrPrivateAddress) {
		t.Errorf("got %v and %v", entries, errs)
	}
}

func TestResolvedURLsCountAgainstTheLimit(t *testing.T) {
	long := "http://a.example/" + strings.Repeat("a", 30_000) + "/map"
	for _, item := range []string{"<loc>b</loc>", "<image:loc>b</image:loc>"} {
		entries, errs := mockWeb{long: "<urlset><url><loc>a</loc>" + strings.Repeat(item, 2000) + "</url></urlset>"}.walk(t, long, nil)
		if len(entries)*30_000 > sitemap.MaxSize || len(errs) != 1 || !errors.Is(errs[0], sitemap.ErrTooLarge) {
			t.Errorf("%s: got %d entries and %.100v", item, len(entries), errs)
		}
	}
}

func TestReadLosesNoURL(t *testing.T) {
	const rest = "<urlset><url><loc>/a</loc></url></urlset>"
	for text, want := range map[string]string{
		"Warning: no session in /x.php on line 3\n" + rest:                                                                          "/a ",
		"<br />\n<b>Notice</b>: x<br />\n<?xml version='1.0' encoding='latin1'?>" + strings.Replace(rest, "/a", "/\xe9", 1):         "/é ",
		"<script>if (a<b) x('<urlset>')</script>" + rest:                                                                            "/a ",
		"<p>" + strings.Repeat("x", 70_000) + rest:                                                                                  "!",
		"<urlset><url><loc><a href=x>/a</a>b</loc></url></urlset>":                                                                  "/ab ",
		"<urlset><url><loc>/a<priority>1</priority></url></urlset>":                                                                 "/a ",
		"<urlset><url><loc>/a</loc><lastmod>2020":                                                                                   "/a !",
		`<urlset><url loc="http://a.example/"/><url><loc>/a<script>x</script></loc></url></urlset>`:                                 "/a !",
		"<urlset>http://a.example/</urlset>":                                                                                        "!",
		"<urlset><url><loc>/a":                                                                                                      "!",
		"<urlset><url><loc>/a</loc><news:news><news:publication_date>2020</news:publication_date></news:news></url></urlset>":       "/a 2020 ",
		"<urlset><url><loc>/a</loc><video:video><video:publication_date>2020</video:publication_date></video:video></url></urlset>": "/a ",
		"<rdf:RDF><item><link>/a</link><dc:date>2021</dc:date></item></rdf:RDF>":                                                    "/a 2021 ",
		"<urlset><url><dc:date>2021</dc:date><loc>/a</loc><lastmod>2022</lastmod></url></urlset>":                                   "/a 2022 ",
	} {
		got := ""
		for entry, err := range sitemap.Read(strings.NewReader(text)) {
			if err != nil {
				got += "!"
			} else if got += entry.URL + " "; !entry.LastMod.IsZero() {
				got += fmt.Sprint(entry.LastMod.Year(), " ")
			}
		}
		if got != want {
			t.Errorf("%.100q: got %q, want %q", text, got, want)
		}
	}
}
