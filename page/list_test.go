package page

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"
)

var (
	noindex  = Directives{NoIndex: true}
	nofollow = Directives{NoFollow: true}
	none     = Directives{NoIndex: true, NoFollow: true}
)

func limit(n int) Limit { return Limit{Max: n, Set: true} }

func readHeader(t testing.TB, lines []string, agents ...string) Directives {
	t.Helper()
	d, err := Read(http.Header{"X-Robots-Tag": lines}, nil, agents...)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func readBody(t testing.TB, body string) Directives {
	t.Helper()
	d, err := Read(nil, strings.NewReader(body), "FooBot")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func meta(content string) string { return fmt.Sprintf(`<meta name="robots" content="%s">`, content) }

// lists mean the same in a header and in a tag.
var lists = map[string]Directives{
	"":                   {},
	"all, index, follow": {},
	"noindex":            noindex,
	"nofollow":           nofollow,
	"none":               none,
	"nosnippet":          {NoSnippet: true},
	"noarchive":          {NoArchive: true},
	"nocache":            {NoArchive: true},
	"noimageindex":       {NoImageIndex: true},
	"notranslate":        {NoTranslate: true},
	"indexifembedded":    {IndexIfEmbedded: true},
	"noai":               {NoAI: true},
	"noimageai":          {NoImageAI: true},

	"max-snippet:20":                   {MaxSnippet: limit(20)},
	"max-snippet : 20":                 {MaxSnippet: limit(20)},
	"max-snippet=20":                   {MaxSnippet: limit(20)},
	"max-snippet:0":                    {MaxSnippet: limit(0), NoSnippet: true},
	"max-snippet:-1":                   {},
	"max-snippet:–1":                   {},
	"max-snippet:99999999999999999999": {MaxSnippet: limit(math.MaxInt)},
	"max-video-preview:0":              {MaxVideoPreview: limit(0)},
	"max-video-preview:-1":             {},
	"max-image-preview:none":           {MaxImagePreview: PreviewNone},
	"max-image-preview: none":          {MaxImagePreview: PreviewNone},
	"max-image-preview:standard":       {MaxImagePreview: PreviewStandard},
	"max-image-preview:large":          {MaxImagePreview: PreviewLarge},
	"ai-training:allow":                {AITraining: Allow},
	"ai-training:disallow":             {AITraining: Disallow},
	"ai-grounding:allow":               {AIGrounding: Allow},
	"ai-grounding:disallow":            {AIGrounding: Disallow},
	"ai-grounding:disallowextended":    {AIGrounding: DisallowExtended},

	// The strictest wins.
	"index, noindex, all":                                                                      noindex,
	"max-snippet:9, max-snippet:-1, max-snippet:30":                                            {MaxSnippet: limit(9)},
	"max-video-preview:30, max-video-preview:9":                                                {MaxVideoPreview: limit(9)},
	"max-image-preview:standard, max-image-preview:large":                                      {MaxImagePreview: PreviewStandard},
	"ai-training:disallow, ai-training:allow":                                                  {AITraining: Disallow},
	"ai-grounding:disallow, ai-grounding:disallowextended":                                     {AIGrounding: Disallow},
	"unavailable_after:2031-01-01, unavailable_after:2030-01-01, unavailable_after:2032-01-01": {UnavailableAfter: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)},

	// A bad value is ignored, and hides nothing.
	"max-snippet:lots, noindex":        noindex,
	"max-snippet:1.5":                  {},
	"max-snippet:-7":                   {},
	"max-snippet:none":                 {},
	"max-snippet: noindex":             noindex,
	"max-image-preview:, none":         none,
	"max-image-preview:huge":           {},
	"ai-training:disallowextended":     {},
	"unavailable_after: soon, noindex": noindex,
	"foo:bar, noindex":                 noindex,
	"foo:, noindex":                    noindex,
	"foo=none":                         {},
	"noindexing, xnoindex, nonesuch":   {},

	// As people type.
	"NoIndex,NOFOLLOW":        none,
	"noindex nofollow":        none,
	"noindex;nofollow.":       none,
	"noindex/nofollow":        none,
	"noindex，nofollow":        none,
	"\tnoindex\u00a0nofollow": none,
	"“noindex”, 'nofollow'":   none,
	"no-index, no_follow":     none,
	"no index, no follow":     none,
	"no, index":               {},
	"noindex: nofollow":       none,
}

func TestRules(t *testing.T) {
	for list, want := range lists {
		if got := readHeader(t, []string{list}, "FooBot"); got != want {
			t.Errorf("header %q:\n got %+v\nwant %+v", list, got, want)
		}
		if got := readBody(t, meta(list)); got != want {
			t.Errorf("tag %q:\n got %+v\nwant %+v", list, got, want)
		}
	}
}

// scopedHeaders are what FooBot makes of header lines, given with \n between them.
var scopedHeaders = map[string]Directives{
	"FooBot: noindex": noindex,
	"foobot:none":     none,
	"BadBot: noindex": {},
	"BadBot: none":    {},
	"Foo: noindex\nFooBot-News: noindex\nFooBot2: noindex":              {},
	"BadBot: noindex, nofollow, foobot: nofollow":                       nofollow,
	"BadBot: noindex foobot: nofollow":                                  nofollow,
	"nofollow, BadBot: noarchive, noindex":                              nofollow,
	"BadBot: nofollow\nnoindex":                                         noindex,
	"nofollow\nFooBot: noindex, follow":                                 none,
	"BadBot: max-snippet:0, noindex":                                    {},
	"BadBot: nofollow, foo:bar, noindex":                                {},
	"BadBot: nofollow, FooBot: noodp, noindex":                          noindex,
	"BadBot: nofollow, FooBot noindex":                                  noindex,
	"BadBot: nofollow, *: noindex":                                      noindex,
	"max-image-preview:none, noindex":                                   {MaxImagePreview: PreviewNone, NoIndex: true},
	"FooBot/2.1: noindex":                                               noindex,
	"BadBot/2.1: noindex":                                               {},
	"FooBot, BadBot: noindex":                                           noindex,
	"robots: noindex":                                                   noindex,
	"X-Robots-Tag: noindex":                                             noindex,
	"BadBot: unavailable_after: Wed, 03 Dec 2025 13:09:53 GMT, noindex": {},
}

func TestAgentsInHeaders(t *testing.T) {
	for lines, want := range scopedHeaders {
		if got := readHeader(t, strings.Split(lines, "\n"), "FooBot"); got != want {
			t.Errorf("%q:\n got %+v\nwant %+v", lines, got, want)
		}
	}
}

func FuzzHeader(f *testing.F) {
	for list := range lists {
		f.Add(list)
	}
	for list := range scopedHeaders {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		for _, line := range []string{"noindex, " + list, list + ", FooBot: noindex"} {
			if !readHeader(t, []string{line}, "FooBot").NoIndex {
				t.Errorf("%q lost its noindex", line)
			}
		}
		if !parseList(list+", noindex", nil, false).NoIndex {
			t.Errorf("in a tag, %q hid the noindex after it", list)
		}
	})
}
