package crawlers

import (
	"slices"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
)

func TestTable(t *testing.T) {
	if len(rowOf) != len(table) {
		t.Error("a token is listed twice")
	}
	for c := range All() {
		if ascii.TokenLength(c.Token) != len(c.Token) || c.Operator == "" || c.Purposes == 0 {
			t.Errorf("%+v is incomplete", c)
		}
		if c.Fallbacks != nil && !c.Has(FallbacksConfirmed) {
			t.Errorf("%s follows a fallback that is in doubt", c.Token)
		}
		if control, _ := Lookup(c.TrainingToken); c.TrainingToken != "" && (!control.Has(ControlOnly) || !control.Serves(Training)) {
			t.Errorf("%s: %s does not control training", c.Token, c.TrainingToken)
		}
	}
}

func TestLookup(t *testing.T) {
	const browser = "Mozilla/5.0 (X11) AppleWebKit/537.36 (KHTML, like Gecko) Version/17.0 Safari/537.36"
	for given, want := range map[string]string{
		" bingbot ":           "Bingbot",
		"Googlebot-Image/1.0": "Googlebot-Image",
		"ChatGPT\u2011User":   "ChatGPT-User",
		browser + " (compatible; AdsBot-Google-Mobile; +https://example.com/bot)": "AdsBot-Google-Mobile",
		browser + " (Applebot/0.1; +https://example.com/bot)":                     "Applebot",
		"Mozilla/5.0 (compatible; Yahoo! Slurp; https://example.com/)":            "Slurp",

		"": "", "*": "", browser: "", "Googlebot-Mobile": "", "GPTBot,ClaudeBot": "",
		"FooBot/1.0 (like Googlebot)": "", "FooBot/1.0 (+https://example.com/GPTBot)": "",
	} {
		if got, ok := Lookup(given); got.Token != want || ok != (want != "") {
			t.Errorf("%q: got %q, %t; want %q", given, got.Token, ok, want)
		}
	}
}

func TestGroup(t *testing.T) {
	file := robots.ParseBytes([]byte("User-agent: *\nDisallow: /\n" +
		"User-agent: Googlebot\nUser-agent: Yandex\nUser-agent: msnbot\nUser-agent: APIs-Google\nDisallow: /a"))
	for token, want := range map[string]string{
		"Googlebot-Image": "Googlebot", "Applebot": "Googlebot", "YandexImages": "Yandex", "APIs-Google": "APIs-Google",
		"Bingbot": "*", "YandexDirect": "", "Storebot-Google": "*", "AdsBot-Google": "",
	} {
		c, _ := Lookup(token)
		if g := c.Group(file); g.Agent() != want || g.Allowed("/") != (want != "*") {
			t.Errorf("%s obeys %q, want %q", token, g.Agent(), want)
		}
	}
}

func TestPurposes(t *testing.T) {
	var names []string
	for purpose := range AnyPurpose.Each() {
		names = append(names, purpose.String())
		if again, err := ParsePurpose(purpose.String()); again != purpose || err != nil {
			t.Errorf("%v parses as %v, %v", purpose, again, err)
		}
	}
	if _, err := ParsePurpose("ai"); err == nil || !slices.Equal(names, purposeNames) || (Training|Other).String() != "training, other" {
		t.Errorf("got %q and the error %v", names, err)
	}
}

func BenchmarkLookup(b *testing.B) {
	for name, given := range map[string]string{"token": "GPTBot", "header": "Mozilla/5.0 (X11) Safari/537.36 (Applebot/0.1)"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Lookup(given)
			}
		})
	}
}

func TestACallerCannotChangeTheTable(t *testing.T) {
	c, _ := Lookup("Applebot")
	c.Fallbacks[0] = "Other"
	if again, _ := Lookup("Applebot"); again.Fallbacks[0] != "Googlebot" {
		t.Errorf("got %q", again.Fallbacks)
	}
}

func TestSuccessor(t *testing.T) {
	for name, want := range map[string]string{"Anthropic-AI": "ClaudeBot", "Claude-Web": "ClaudeBot", "ClaudeBot": "", "": ""} {
		if got, ok := Successor(name); got.Token != want || ok != (want != "") {
			t.Errorf("%q: got %q, %t; want %q", name, got.Token, ok, want)
		}
	}
}
