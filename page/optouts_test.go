package page

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
)

// refused returns the AI uses that p does not allow for a page at /a.
func refused(t *testing.T, p *Policy, header http.Header, body string) (uses string) {
	t.Helper()
	got, err := p.Uses("https://example.com/a", header, strings.NewReader(body))
	if err != nil || !got.Index.Allowed {
		t.Errorf("got %+v and %v", got, err)
	}
	if !got.Train.Allowed && len(got.Train.Reasons) == 1 {
		uses += "train "
	}
	if !got.AIInput.Allowed && len(got.AIInput.Reasons) == 1 {
		uses += "input"
	}
	return strings.TrimSpace(uses)
}

func TestOptOuts(t *testing.T) {
	const banBoth = "User-agent: Google-Extended\nUser-agent: Applebot-Extended\nDisallow: /"
	for _, test := range []struct{ agent, file, tag, want string }{
		{"Googlebot", banBoth, "", "train input"},
		{"Mozilla/5.0 (compatible; Googlebot/2.1)", banBoth, "", "train input"},
		{"Applebot", banBoth, "", "train"},
		{"Applebot", "User-agent: Google-Extended\nDisallow: /", "", ""},
		{"ExampleBot", banBoth, "nosnippet, noarchive", ""},
		{"Googlebot", "", "max-snippet:0", "input"},
		{"Googlebot", "", "noarchive", ""},
		{"Applebot", "", "nosnippet", "input"},
		{"Amazonbot", "", "noarchive", "train"},
		{"Bingbot", "", "no archive, noai", "train input"},
		{"Bingbot", "", "noarchive", "train input"},
		{"Bingbot", "", "nocache, no cache, nosnippet", ""},
		{"ExampleBot", "User-agent: *\nContent-Usage: train-genai=n", "", "train"},
		{"ExampleBot", "User-agent: *\nContent-Usage: ai-output=n, train-genai=y", "", "input"},
		{"ExampleBot", "User-agent: *\nContent-Usage: bots=n, train-ai=y", "", "train input"},
	} {
		policy := NewPolicy(robots.ParseBytes([]byte(test.file)), test.agent)
		if got := refused(t, policy, http.Header{"X-Robots-Tag": {test.tag}}, ""); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestPolicyFor(t *testing.T) {
	file := robots.ParseBytes([]byte("User-agent: *\nDisallow: /\nUser-agent: Googlebot\nAllow: /"))
	for token, want := range map[string][2]bool{"AdsBot-Google": {true, true}, "Applebot": {true, true}, "Googlebot-Image": {true, false}, "GPTBot": {}} {
		c, _ := crawlers.Lookup(token)
		uses, _ := PolicyFor(file, c).Uses("/a", http.Header{"X-Robots-Tag": {"googlebot: noindex"}}, nil)
		if got := [2]bool{uses.Fetch.Allowed, uses.Index.Allowed}; got != want {
			t.Errorf("%s: fetch and index are %v, want %v", token, got, want)
		}
	}
}

func TestTDMRep(t *testing.T) {
	const all = `{"location": "/", "tdm-reservation": 1}`
	for _, test := range []struct{ file, header, tag, want string }{
		{"[" + all + "]", "", "", "train"},
		{"\ufeff" + all, "", "", "train"},
		{"[" + all + "]", "0", "", ""},
		{"[" + all + "]", "", "0", ""},
		{"[" + all + "]", "0", "1", "train"},
		{"[" + all + `, {"location": "/a$", "tdm-reservation": 0}]`, "", "", "train"},
		{`[{"location": "/*", "tdm-reservation": 0}, {"location": "/a$", "tdm-reservation": 1}]`, "", "", ""},
		{`[7, {"location": 7}, {"location": "/a"}, {"location": "https://example.com/a", "tdm-reservation": "1"}]`, "", "", "train"},
		{`[{"location": "/b", "tdm-reservation": 1}]`, "", "", ""},
		{"[" + all, "", "", ""},
	} {
		policy := new(Policy).WithTDMRep([]byte(test.file), nil)
		if got := refused(t, policy, http.Header{"Tdm-Reservation": {test.header}}, "<meta name=tdm-reservation content='"+test.tag+"'>"); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
	if got := refused(t, new(Policy).WithTDMRep(nil, errors.New("status 500")), nil, ""); got != "train" {
		t.Errorf("with an unread file: got %q", got)
	}
}

func FuzzTDMRep(f *testing.F) {
	f.Add(`[{"location": "a://*", "tdm-reservation": 1}]`)
	f.Fuzz(func(t *testing.T, file string) {
		if got := refused(t, new(Policy).WithTDMRep([]byte(file), nil), nil, ""); got != "" && got != "train" {
			t.Errorf("the file refuses %s", got)
		}
	})
}

func TestCDATAHidesNoTag(t *testing.T) {
	const tag = "<meta name=robots content=noindex>"
	for _, body := range []string{
		"<svg><![CDATA[ a > <!-- ]]></svg>" + tag,
		"<svg><g/><![CDATA[ > <!-- ]]></svg>" + tag,
		"<svg><style><![CDATA[ > <!-- ]]></svg>" + tag,
		"<svg><script><![CDATA[ > <!--<script> ]]></script></svg>" + tag,
		"<svg><foreignObject><![CDATA[ > " + tag,
		"<svg><g/><![CDATA[ <![CDATA[ > " + tag,
		"<![CDATA[ > " + tag,
	} {
		if d, err := Read(nil, strings.NewReader(body)); !d.NoIndex || err != nil {
			t.Errorf("%s: got %+v and %v", body, d, err)
		}
	}
}
