package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/robots/robots"
)

// brief returns "line severity code" for each finding.
func brief(findings []Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprint(f.Line, " ", f.Severity, " ", f.Code))
	}
	return strings.Join(lines, "; ")
}

func TestValidLines(t *testing.T) {
	for _, line := range []string{
		"Disallow:", "DISALLOW : /a", "Disallow: /a # b /c", "Disallow: /a# a comment", "Disallow: *.pdf$",
		"Disallow: /wiki/Sitemap:Help", "Disallow: /*?filter[type]=", "Disallow: /odata?$filter=", "Disallow: /a(1).pdf",
		"Disallow: /wiki/Sitemap:*", "Disallow: /*?f[media-format]=", "Disallow: /a # b<br>",
		"Disallow: /*a|b", "Disallow: /report.*", "Disallow: /می\u200cخواهم", "Disallow: /café", "Disallow: /s",
		"Disallow: /caf&eacute;/menu", "Disallow: /a\nDisallow: /a", "Disallow: /*.json", "Disallow: /admin/js/", "Disallow: /*.sql$", "Disallow: /INSTALL.sqlite.txt",
		"Disallow: /products/backup-software", "Disallow: /.environment", "Allow: /backup/", "# caf\xe9 \u200b <html>",
		"User-agent: Sogou web spider", "User-agent: Linguee Bot", "User-agent: HTTrack [NC,OR]", "User-agent: foobot*",
		"User-agent: WebAuto/3.40 (Win98; I)", "Sitemap: HTTPS://example.com/a,b.xml", "Crawl-delay: 0.5", "Host: example.com",
		"Clean-param: ref /a", "Request-rate: 1/10s", "Visit-time: 0100-0800", "Content-Usage: train-ai=n",
		"Content-Signal: search=yes, ai-train=no", "License: https://example.com/l.xml", "ACAP-crawler: *",
		"Agentmap: https://a.test/c.json", "Disallow: /.git/", "Disallow: /map/48.85,2.35", "Disallow: /*,/", "Disallow: /*/:F*", "Disallow: /*{{*", "Disallow: */{link}",
		`# see C:\new: b`, "Content-Signal: use=reference, ai-summary=no", "User-agent: Reaper - www,example.com/reaper",
		"\x1a",
	} {
		if got := Check([]byte(star + line)); got != nil {
			t.Errorf("%q: %+v", line, got)
		}
	}
}

func TestFaultyLines(t *testing.T) {
	for _, test := range []struct{ line, want, fix string }{
		{"Disallow: a/ # b", "error no-leading-slash", "Disallow: /a/ # b"},
		{"Disallow: login.php", "error no-leading-slash", "Disallow: /login.php"},
		{"Disallow: ?sort=", "error no-leading-slash", "Disallow: /*?sort="},
		{"Disallow: “/a”", "error no-leading-slash", "Disallow: /a"},
		{`Disallow: ""`, "error no-leading-slash", ""},
		{"Disallow: https://example.com/a?b", "error full-url", "Disallow: /a?b"},
		{"Disallow: shop.example.com/*", "error full-url", ""},
		{"Disallow: https://shop.example.com/a", "error full-url", ""},
		{"Disallow: www.example.com:8080/a", "error full-url", "Disallow: /a"},
		{"Disallow: logo.com.png", "error no-leading-slash", "Disallow: /logo.com.png"},
		{"Disallow: sid=", "error no-leading-slash", "Disallow: /*sid="},
		{"Disallow: All", "error no-leading-slash", ""},
		{"Disallow: ../a", "error no-leading-slash", ""},
		{"Disallow: / /admin", "error space-in-path", ""},
		{"Disallow: /a /*", "error space-in-path", ""},
		{"Disallow: /a *.pdf", "error space-in-path", "Disallow: /a\nDisallow: *.pdf"},
		{"Disallow: /a // private", "warning space-in-path", ""},
		{"Disallow: / admin", "warning space-in-path", ""},
		{"Disallow: /a Allow: /b # c", "error joined-lines", "Disallow: /a\nAllow: /b # c"},
		{"Disallow: /aDisallow:*.pdf", "error joined-lines", "Disallow: /a\nDisallow:*.pdf"},
		{"Disallow: /[a-zA-Z0-9_-]", "error not-a-regexp", ""},
		{"Disallow: /a<br />", "error html", ""},
		{"Dallow: /a", "error misspelt", "Disallow: /a"},
		{"Alow: /a", "error misspelt", "Allow: /a"},
		{"User agents must be polite", "warning unknown-line", "# User agents must be polite"},
		{"User-agent Sogou web spider", "error missing-colon", "User-agent: Sogou web spider"},
		{`User-agent: ""`, "error agent-name", ""},
		{"User-agent: Mozilla/5.0 (compatible; Googlebot/2.1) Auditor", "warning agent-name", ""},
		{"Disallow: /a, /b", "error space-in-path", "Disallow: /a\nDisallow: /b"},
		{"Disallow: /a b", "warning space-in-path", "Disallow: /a%20b"},
		{"Disallow: /aAllow: /b", "error joined-lines", "Disallow: /a\nAllow: /b"},
		{"Disallow: Disallow: /b", "error joined-lines", "Disallow: /b"},
		{"Disallow: /a#b", "warning fragment", ""},
		{"Allow: /#!/a", "error fragment", ""},
		{"Disallow: /a$b", "warning not-a-regexp", ""},
		{`Disallow: /a\.b`, "error not-a-regexp", ""},
		{"Disallow: /[0-9]+", "error not-a-regexp", ""},
		{"Disallow: /*.(gif|png)$", "error not-a-regexp", ""},
		{"Disallow: ^/a", "error not-a-regexp", ""},
		{"Dis\u200ballow: /a", "error invisible-character", "Disallow: /a"},
		{"Disallow:\u00a0/a", "error invisible-character", "Disallow: /a"},
		{"\ufeffDisallow: /a", "error invisible-character", "Disallow: /a"},
		{"Disallow: /a\x00b", "error invisible-character", "Disallow: /ab"},
		{"Disallow: /caf\xe9", "error not-utf8", ""},
		{"Disalow: /a", "warning misspelt", "Disallow: /a"},
		{"Disalloww: /a", "error misspelt", "Disallow: /a"},
		{"Dis allow: /a", "error misspelt", "Disallow: /a"},
		{"Request-rat: 1/5", "warning misspelt", "Request-rate: 1/5"},
		{"Disallow /a", "warning missing-colon", "Disallow: /a"},
		{"Disallow=/a", "error missing-colon", "Disallow: /a"},
		{"Disallow：/a", "error missing-colon", "Disallow: /a"},
		{"User agent FooBot", "error missing-colon", "User-agent: FooBot"},
		{"Allow all robots", "warning unknown-line", "# Allow all robots"},
		{"Colour: blue", "warning unknown-line", ""},
		{"<!-- cached -->", "warning unknown-line", "# <!-- cached -->"},
		{"https://example.com/sitemap.xml", "warning unknown-line", "Sitemap: https://example.com/sitemap.xml"},
		{"User-agent:", "error agent-name", ""},
		{"User-agent: a, b/1.0", "error agent-name", "User-agent: a\nUser-agent: b/1.0"},
		{"User-agent: Googlebot Bingbot", "error agent-name", "User-agent: Googlebot\nUser-agent: Bingbot"},
		{"User-agent: *bot*", "error agent-name", ""},
		{`User-agent: "FooBot"`, "error agent-name", "User-agent: FooBot"},
		{"User-agent: Mozilla/5.0 (compatible; FooBot/1)", "warning agent-name", "User-agent: FooBot"},
		{"Sitemap: /s.xml", "error bad-value", ""},
		{"Sitemap:", "warning bad-value", ""},
		{"Sitemap: http://a.test/1, http://a.test/2", "error bad-value", "Sitemap: http://a.test/1\nSitemap: http://a.test/2"},
		{"Crawl-delay: soon", "error bad-value", ""},
		{"Request-rate: 10", "error bad-value", ""},
		{"Visit-time: 2500-0100", "error bad-value", ""},
		{"Content-Usage: Train-AI=n", "error bad-value", ""},
		{"NOINDEX: /a", "error noindex", ""},
		{"Disallow: /backup-2019/", "warning sensitive-path", ""},
		{"Disallow: /app/.env", "warning sensitive-path", ""},
		{"Disallow: /*.css$", "warning blocks-assets", ""},
		{"Disallow: /theme/print.css$", "warning blocks-assets", ""},
		{"Disallow: /*/", "warning blocks-everything", ""},
		{"Sitemap: https://www.your-domain.com/s.xml", "error template", ""},
		{"Content-Usage: search=y, bots=n", "warning bad-value", "Content-Usage: search=y, train-ai=n, ai-use=n"},
		{"Content-Signal: ai-output=no", "warning bad-value", "Content-Signal: ai-input=no"},
		{"Disallow: a /b", "error no-leading-slash", ""},
		{"Disallow: /_nuxt/", "warning blocks-assets", ""},
		{"Disallow: /wp-content/plugins/", "warning blocks-assets", ""},
		{"Disallow: /*", "error blocks-everything", ""},
		{"Disallow: /a,/b/,/c", "error space-in-path", "Disallow: /a\nDisallow: /b/\nDisallow: /c"},
		{"Video Sitemap: https://a.test/v.xml", "error misspelt", "Sitemap: https://a.test/v.xml"},
		{"Disallow: /a;/b", "error space-in-path", "Disallow: /a\nDisallow: /b"},
		{"Disallow: /users/{id}/edit", "warning template", ""},
		{"Sitemap: https://$HOST/s.xml", "error template", ""},
		{"Sitemap: %PUBLIC_URL%/s.xml", "error template", ""},
		{"Sitemap: https://a.test/<?php echo $map ?>", "error template", ""},
		{"Deny: /a", "warning unknown-line", ""},
		{"Disallow-all:", "warning read-as-rule", ""},
		{"Disallow-all: /", "error read-as-rule", ""},
		{"AllowAITraining: /", "warning read-as-rule", ""},
		{"Disallow: /${BASE}/a", "warning template", ""},
		{"Disallow: /[locale]/a", "warning template", ""},
		{"Sitemap: {{ site.url }}/s.xml", "error template", ""},
		{"Sitemap: undefined/s.xml", "error template", ""},
		{"{% if staging %}", "error template", ""},
		{"Sitemap: http://127.0.0.1:8000/s.xml", "error bad-value", ""},
		{"Content-Signal: search=yes, ai-training=no # a", "error bad-value", "Content-Signal: search=yes, ai-train=no # a"},
		{"Content-Usage: /a ai-train=n", "error bad-value", "Content-Usage: /a train-ai=n"},
	} {
		got := Check([]byte(star + test.line))
		if brief(got) != "2 "+test.want || got[0].Fix != test.fix || got[0].Source != test.line {
			t.Errorf("%q: got %+v, want %s with fix %q", test.line, got, test.want, test.fix)
		}
		if again := Check([]byte(star + test.fix)); again != nil {
			t.Errorf("the fix %q is faulty: %+v", test.fix, again)
		}
	}
}

func TestFixKeepsARuleFromTheGroupAbove(t *testing.T) {
	got := Check([]byte(star + "Disallow: /a\nUser-agent: b Disallow: /"))
	if want := "User-agent: b\nDisallow: /"; len(got) != 1 || got[0].Fix != want {
		t.Errorf("got %+v, want the fix %q", got, want)
	}
}

func TestFiles(t *testing.T) {
	for _, test := range []struct{ name, src, want string }{
		{"empty", "", ""},
		{"page", "<!DOCTYPE html>\n<html>\nColour: blue\nDisallow: x\n</html>", "1 error html"},
		{"rules in a page", "<pre>\nUser-agent: *\nDisallow: /a\n</pre>\nwords", "1 error html"},
		{"rich text", "{\\rtf1\\ansi\n\\f0 User-agent: *\\\nDisallow: /a}", "1 error not-utf8"},
		{"binary", "\x1f\x8b\x08\x00\nab\n\x00", "1 error not-utf8"},
		{"above every group", "Disallow: /a\nCrawl-delay: 1\nSitemap: https://a.test/s", "1 error outside-group; 2 error outside-group"},
		{"merged", "User-agent: a\nCrawl-delay: 1\n\nUser-agent: b\nDisallow: /", "1 error merged-groups"},
		{"merged by a sitemap", "User-agent: a\nSitemap: https://a.test/s\nUser-agent: b\nDisallow: /", "1 error merged-groups"},
		{"merged with everyone", "User-agent: a\nCrawl-delay: 1\nUser-agent: *\nDisallow: /a", "1 warning merged-groups"},
		{"merged, second in a list", "User-agent: b, a\nCrawl-delay: 1\nUser-agent: b\nDisallow: /", "1 error merged-groups; 1 error agent-name"},
		{"engine shut out in a list", "User-agent: a, bingbot\nDisallow: /", "1 error agent-name; 2 error blocks-everything"},
		{"merged with itself", "User-agent: a\nCrawl-delay: 1\nUser-agent: A\nDisallow: /", ""},
		{"merged with no rules", "User-agent: a\nCrawl-delay: 1\nUser-agent: b\nDisallow:", ""},
		{"blank lines", "User-agent: a\n\nDisallow: /a\n\nDisallow: /b", "3 note blank-line"},
		{"blank between groups", "User-agent: a\nDisallow: /\n\n# b\nUser-agent: b\nDisallow: /\n\nHost: a.test", ""},
		{"engine shut out", "User-agent: bingbot\nDisallow: /", "2 error blocks-everything"},
		{"stray among Allows", star + "Disallow: /\nAllow: /ajax.php", "2 error blocks-everything"},
		{"home page open", star + "Disallow: /\nAllow: /$", "2 warning blocks-everything"},
		{"chosen pages open", star + "Disallow: /\nAllow: /$\nAllow: /blog/", ""},
		{"assets opened again", star + "Disallow: /css/\nAllow: /css/*.css", ""},
		{"repeated", star + "Disallow: /é\nDisallow: /%c3%a9", "3 note no-effect"},
		{"tied across groups", star + "Allow: /\n" + star + "Disallow: /", "4 error overridden"},
		{"beaten by a wildcard", star + "Allow: /a.gif$\nDisallow: /*****.gif", "2 warning no-effect"},
		{"beaten for one agent only", star + "User-agent: a\nDisallow: /a\nUser-agent: a\nAllow: /a", ""},
	} {
		if got := brief(Check([]byte(test.src), BlankLine, NoEffect)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestSavedForms(t *testing.T) {
	const src = "User-agent: *\n\nDisallow: é\n"
	want := Check([]byte(src))
	for _, saved := range []string{"\ufeff" + src, strings.ReplaceAll(src, "\n", "\r\n"), strings.ReplaceAll(src, "\n", "\r")} {
		if diff := cmp.Diff(want, Check([]byte(saved))); diff != "" {
			t.Errorf("%q:\n%s", saved, diff)
		}
	}
	for bom, rest := range map[unicode.BOMPolicy]string{unicode.UseBOM: "; " + brief(want), unicode.IgnoreBOM: ""} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, bom).NewEncoder().Bytes([]byte(src))
		if got := brief(Check(wide)); got != "1 error not-utf8"+rest {
			t.Errorf("UTF-16: %s", got)
		}
	}
}

func TestTooLarge(t *testing.T) {
	const last = "\nDisallow: /a"
	full := star + strings.Repeat("#", robots.MaxSize-len(star)-len(last)) + last
	for more, want := range map[string]string{"": "", "b": "3 error too-large", "\nAllow: /b": "4 error too-large"} {
		if got := brief(Check([]byte(full + more))); got != want {
			t.Errorf("with %q more: got %q, want %q", more, got, want)
		}
	}
}

func TestResponse(t *testing.T) {
	const home, text = "https://example.com/robots.txt", "Text/Plain; charset=utf-8"
	for _, test := range []struct {
		response Response
		want     string
	}{
		{Response{home, nil, 200, text, []byte(star)}, ""},
		{Response{home, nil, 204, "", nil}, ""},
		{Response{home, []string{"https://www.example.com/robots.txt"}, 200, text, nil}, "0 note redirect"},
		{Response{home, nil, 200, "text/html", []byte("Noindex: /")}, "0 warning content-type; 1 error noindex"},
		{Response{home, nil, 200, "text/html", []byte("<html>")}, "1 error html"},
		{Response{"https://example.com/blog/robots.txt", nil, 200, text, nil}, "0 error wrong-location"},
		{Response{"https://example.com/Robots.txt", nil, 200, text, nil}, "0 error wrong-location"},
		{Response{home, nil, 301, "", nil}, "0 error redirect"},
		{Response{home, nil, 403, "", []byte("<html>")}, "0 warning status"},
		{Response{home, nil, 404, "", nil}, "0 warning status"},
		{Response{home, nil, 206, text, []byte(star)}, "0 error status"},
		{Response{home, nil, 408, "", nil}, "0 error status"},
		{Response{home, nil, 429, "", nil}, "0 error status"},
		{Response{home, nil, 503, "", nil}, "0 error status"},
	} {
		if got := brief(test.response.Check()); got != test.want {
			t.Errorf("%+v: got %q, want %q", test.response, got, test.want)
		}
	}
}

func TestResponseShowsNoUserInfo(t *testing.T) {
	const address = "https://me:secret@example.com/blog/robots.txt"
	findings := Response{URL: address, Redirects: []string{address}, Status: 200}.Check()
	if text := fmt.Sprint(findings); len(findings) != 2 || strings.Contains(text, "secret") {
		t.Errorf("got %s", text)
	}
}

// confirmFindings checks what holds for the findings of any file.
func confirmFindings(src []byte, findings []Finding) error {
	file := robots.ParseBytes(src)
	for _, f := range findings {
		if f.Line < 1 || f.Message == "" || !slices.Contains(Codes(), f.Code) {
			return fmt.Errorf("malformed: %+v", f)
		}
		if f.Fix != "" && f.Patch == nil {
			return fmt.Errorf("no patch: %+v", f)
		}
		if f.URL == "" {
			continue
		}
		d := file.Group(f.Agent).Explain(f.URL)
		wantAllowed := f.Code == Overridden || f.Code == Reopens || f.Code == RetiredAgent
		if d.Reason.Refused() || d.Allowed != wantAllowed || f.Allowed != wantAllowed || f.Code == Reopens && file.Group().Allowed(f.URL) {
			return fmt.Errorf("the matcher says %+v of %+v", d, f)
		}
	}
	return nil
}

func FuzzCheck(f *testing.F) {
	f.Add([]byte("User-agent: a, b\nCrawl-delay: x\n\nUser agent *\nUser-agent: c\nDisallow: /\nAllow: /\nDisallow: http://a/b c#d"))
	f.Add([]byte("\xff\xfeA\x00<html>\nDisallow: /a$b Allow: /[0-9]\u200b"))
	for _, test := range accessCases {
		f.Add([]byte(test.src))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		if err := confirmFindings(src, Check(src, BlankLine, NoEffect)); err != nil {
			t.Error(err)
		}
	})
}
