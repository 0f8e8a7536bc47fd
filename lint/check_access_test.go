package lint

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	closed  = star + "Disallow: /a\n"
	noTrain = "Content-Signal: ai-train=no\n"
	sitemap = "Sitemap: https://example.com/a/map.xml\n"
)

// accessCases have the file after the first finding's patch, or "" if it has none.
var accessCases = []struct{ name, src, want, fixed string }{
	{"welcomed", closed + "User-agent: GPTBot\nAllow: /\n", "3 warning reopens", ""},
	{"as Google asks of shops", closed + "User-agent: Googlebot\nDisallow:\nUser-agent: Googlebot-image\nDisallow:\n", "3 warning reopens; 5 warning reopens", ""},
	{"slowed", closed + "User-agent: bingbot\nCrawl-delay: 5", "3 warning reopens", closed + "User-agent: bingbot\nCrawl-delay: 5\nDisallow: /a\n"},
	{"by its fallback", closed + "User-agent: Yandex\nDisallow:\n", "3 warning reopens", ""},
	{"beside another", closed + "User-agent: Twitterbot\nUser-agent: Slurp\nCrawl-delay: 1\n", "4 warning reopens",
		closed + "User-agent: Slurp\nDisallow: /a\n\nUser-agent: Twitterbot\nUser-agent: Slurp\nCrawl-delay: 1\n"},
	{"let in for the sitemap", closed + "User-agent: Googlebot\nUser-agent: Bingbot\nRequest-rate: 1/5\n" + sitemap, "3 warning reopens", ""},
	{"some rules repeated", closed + "Disallow: /b\nUser-agent: Googlebot\nDisallow: /a", "4 note reopens", ""},
	{"retired", "User-agent: anthropic-ai\nUser-agent: Claude-Web\nDisallow: /", "1 warning retired-agent", "User-agent: anthropic-ai\nUser-agent: ClaudeBot\nUser-agent: Claude-Web\nDisallow: /"},
	{"retired on a closed site", "User-agent: anthropic-ai\nUser-agent: *\nDisallow: /", "3 error blocks-everything", ""},
	{"chosen folders open", star + "Disallow: /*/\nAllow: /en/*", "", ""},
	{"repeat of a broken rule", star + "Disallow: /a#b\nDisallow: /a", "2 warning fragment", ""},
	{"opened by name", closed + "User-agent: Googlebot\nAllow: /a", "", ""},
	{"with its own rules", closed + "User-agent: Googlebot\nDisallow: /b", "", ""},
	{"with broken rules", closed + "User-agent: Googlebot\nDisallow: a", "4 error no-leading-slash", closed + "User-agent: Googlebot\nDisallow: /a\n"},
	{"ads and control tokens", closed + "User-agent: Mediapartners-Google\nUser-agent: Google-Extended\nAllow: /", "", ""},
	{"closed to the rest", star + "Disallow: /\nUser-agent: Googlebot\nUser-agent: Bingbot\nAllow: /", "2 warning blocks-everything", ""},

	{"staging site", star + "Allow: /\n" + star + "Disallow: /", "4 error overridden", ""},
	{"overridden path", closed + "Allow: /a*", "2 warning overridden", ""},
	{"only repeat", closed + star + "Disallow: /a\nUser-agent: b\nDisallow: /\n", "4 note no-effect", closed + star + "Disallow:\nUser-agent: b\nDisallow: /\n"},
	{"repeat", closed + "Disallow: /a\n", "3 note no-effect", closed},

	{"merged", closed + "User-agent: a\nCrawl-delay: 1\n\nUser-agent: b\nDisallow: /", "3 error merged-groups",
		closed + "User-agent: a\nCrawl-delay: 1\nDisallow: /a\n\nUser-agent: b\nDisallow: /"},
	{"everyone merged", star + "Crawl-delay: 1\nUser-agent: b\nDisallow: /a", "1 error merged-groups", star + "Crawl-delay: 1\nDisallow:\nUser-agent: b\nDisallow: /a"},
	{"everyone bare", star + "\n# AI\nUser-agent: b\nDisallow: /", "1 error merged-groups; 5 error blocks-everything", star + "Disallow:\n\n# AI\nUser-agent: b\nDisallow: /"},
	{"double-spaced list", star + "\nUser-agent: b\n\nDisallow: /", "5 error blocks-everything", ""},
	{"everyone listed", star + "\nUser-agent: b\nDisallow: /a", "", ""},
	{"merged on a closed site", "User-agent: Bingbot\nCrawl-delay: 1\nUser-agent: Googlebot\nDisallow: /a\n" + star + "Disallow: /",
		"1 error merged-groups; 6 warning blocks-everything", ""},
	{"delay above", "Crawl-delay: 1\nUser-agent: b\nDisallow: /", "1 error outside-group", star + "Crawl-delay: 1\nDisallow:\nUser-agent: b\nDisallow: /"},
	{"ban above", "Disallow: /", "1 error outside-group", ""},

	{"near miss", "User-agent: GTPBot # AI\nDisallow: /", "1 warning unknown-agent", "User-agent: GPTBot # AI\nDisallow: /"},
	{"both spellings", "User-agent: GTPBot\nUser-agent: GPTBot\nDisallow: /", "", ""},
	{"real names", "User-agent: Pingbot\nUser-agent: Googlebot-Mobile\nUser-agent: Yandex Bot\nDisallow: /", "", ""},
	{"dash", "User-agent: ChatGPT\u2011User\nDisallow: /", "1 error agent-name", "User-agent: ChatGPT-User\nDisallow: /"},

	{"list without a ban", closed + "User-agent: GPTBot\nUser-agent: b\n" + "Sitemap: https://example.com/s", "3 warning empty-group", ""},
	{"named before", "User-agent: b\nDisallow: /\nUser-agent: b", "", ""},
	{"only a delay", closed + "User-agent: b\nCrawl-delay: 1", "", ""},
	{"all welcome", "User-agent: b\n" + star, "", ""},

	{"preference above", noTrain + closed, "1 warning misplaced-preference", star + noTrain + "Disallow: /a\n"},
	{"preference alone", noTrain, "1 warning misplaced-preference", star + noTrain + "Disallow:\n"},
	{"preference last", closed + "User-agent: b\nDisallow: /\n\n" + noTrain, "6 warning misplaced-preference", star + noTrain + "Disallow: /a\nUser-agent: b\nDisallow: /\n\n"},
	{"preference after a ban", closed + "User-agent: b\nDisallow: /\n" + noTrain, "5 warning misplaced-preference", ""},
	{"preference for each ban", "User-agent: a\nDisallow: /\n" + noTrain + "User-agent: b\nDisallow: /\n" + noTrain, "", ""},
	{"other preference last", closed + "Content-Usage: search=y\nUser-agent: b\nDisallow: /\n\n" + noTrain, "7 warning misplaced-preference",
		star + noTrain + "Disallow: /a\nContent-Usage: search=y\nUser-agent: b\nDisallow: /\n\n"},
	{"preference for one", closed + "User-agent: b\nDisallow: /b\n" + noTrain, "", ""},
	{"preference missed", star + noTrain + "Allow: /\nUser-agent: GPTBot\nAllow: /", "4 warning misplaced-preference", star + noTrain + "Allow: /\nUser-agent: GPTBot\n" + noTrain + "Allow: /"},
	{"preference needless", star + noTrain + "Allow: /\nUser-agent: GPTBot\nDisallow: /", "", ""},

	{"sitemap", closed + sitemap, "3 warning blocked-sitemap", closed + "Allow: /a/map.xml$\n" + sitemap},
	{"sitemap elsewhere", closed + "Sitemap: https://cdn.example.com/a/map.xml", "", ""},
	{"sitemap of a closed site", star + "Disallow: /\n" + sitemap, "2 error blocks-everything", ""},

	{"ten minutes", star + "Crawl-delay: 600", "", ""},
	{"longer", star + "Crawl-delay: 601", "2 warning long-delay", ""},
	{"ignored delay", "User-agent: Yandex\nCrawl-delay: 2", "2 note long-delay", ""},

	{"training rule", closed + "DisallowAITraining: /\n", "3 error read-as-rule", closed + "Content-Usage: train-ai=n\n"},
	{"training rule beaten", star + "DisallowAITraining: /\nAllow: /\n", "2 warning read-as-rule", star + "Content-Usage: train-ai=n\nAllow: /\n"},
	{"training rule beaten at home", star + "Disallow-all: /\nAllow: /$", "2 error read-as-rule", ""},
	{"plugins' scripts", star + "Disallow: /wp-content/plugins/\nAllow: /wp-content/plugins/*.css", "2 warning blocks-assets", ""},
	{"training rule for one", "User-agent: b\nDisallowAITraining: /", "2 warning read-as-rule", ""},
	{"template alone", star + "Disallow: {{ x }}\nDisallow: /:id\nDisallow: /:id", "2 warning template; 3 warning template; 4 warning template", ""},
	{"escaped line ends", `User-agent: *\r\nDisallow: /a\n`, "1 error joined-lines", closed},
	{"hidden in a comment", `# robots\n\nUser-agent: *\nDisallow: /a`, "1 error joined-lines", "# robots\n" + closed},
	{"empty rule joined", "User-agent: a\nDisallow: User-agent: b\nDisallow: /", "2 error joined-lines", "User-agent: a\nDisallow:\nUser-agent: b\nDisallow: /"},

	{"ignored above", star + "# robots-lint: ignore noindex, blocks-everything (staging)\n# Really.\nDisallow: /", "", ""},
	{"ignored beside", star + "Noindex: /a # robots-lint: ignore noindex\nNoindex: /b", "3 error noindex", ""},
	{"another ignored", star + "# robots-lint: ignore noindex\nDisallow: /", "3 error blocks-everything", ""},
	{"ignored for the file", "<html>\n# robots-lint: ignore html", "", ""},
	{"another linter's form", "# robots-lint: disable noindex\n# robots-lint-ignore noindex\n# robots-lint passes", "1 warning bad-value; 2 warning bad-value", ""},
	{"nothing ignored", "# robots-lint: ignore no-index", "1 warning bad-value", ""},

	{"stock WooCommerce", star + "Disallow: /wp-content/uploads/wc-logs/\nDisallow: /*?add-to-cart=\nDisallow: /*?*add-to-cart=\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n",
		"3 note no-effect", star + "Disallow: /wp-content/uploads/wc-logs/\nDisallow: /*?*add-to-cart=\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n"},
	{"stock Shopify", closed + "Disallow: /*%2B\nDisallow: /*%2b\nDisallow: /p/*-[a-f0-9][a-f0-9]-remote\nUser-agent: MJ12bot\nCrawl-delay: 10\n\nUser-agent: Pinterest\nCrawl-delay: 1",
		"4 note no-effect; 5 note not-a-regexp", closed + "Disallow: /*%2B\nDisallow: /p/*-[a-f0-9][a-f0-9]-remote\nUser-agent: MJ12bot\nCrawl-delay: 10\n\nUser-agent: Pinterest\nCrawl-delay: 1"},
}

func TestAccess(t *testing.T) {
	for _, test := range accessCases {
		src := []byte(test.src)
		findings := Check(src, NoEffect)
		fixed := ""
		if len(findings) > 0 && findings[0].Patch != nil {
			fixed = string(findings[0].Patch.Apply(src))
		}
		if got := brief(findings); got != test.want || fixed != test.fixed {
			t.Errorf("%s: got %q and the file %q, want %q and %q", test.name, got, fixed, test.want, test.fixed)
		}
		if err := errors.Join(confirmFindings(src, findings), confirmFixes(src, findings)); err != nil {
			t.Errorf("%s: %v", test.name, err)
		}
	}
}

func TestMessagesSayWhatIsAtStake(t *testing.T) {
	for src, want := range map[string]string{
		star + "Disallow: /": "Googlebot, Bingbot and",
		"User-agent: Googlebot\n\nUser-agent: b\nDisallow: /": "as line 1 puts Googlebot in its group",
		"User-agent: * Disallow: /":                           "would shut Googlebot out",
		star + "Disalloww: /":                                 "would shut Googlebot out",
		"User-agent: \"*\"\nDisallow: /":                      "would shut Googlebot out",
		"User-agent: Bingbots\nDisallow: /":                   "would shut Bingbot out",
		star + "Dallow: a":                                    "another mistake",
		"User-agent: Google Extended\nDisallow: /":            "grounding in Gemini",
		closed + "User-agent: Googlebot\nDisallow:":           "on purpose",
	} {
		if got := Check([]byte(src)); len(got) != 1 || !strings.Contains(got[0].Message+got[0].Withheld, want) || got[0].Withheld != "" && got[0].Patch != nil {
			t.Errorf("%q: got %+v, want %q", src, got, want)
		}
	}
}

func TestUntriedFixesAreWithheld(t *testing.T) {
	if testing.Short() {
		t.Skip("tries fixes until it reaches the limit")
	}
	got := Check([]byte(strings.Repeat("User-agent: \"a\"\n", 1000) + "Disallow: /"))
	if got[0].Patch == nil || got[999].Patch != nil || got[999].Withheld == "" {
		t.Errorf("got %+v and %+v, want a fix for the first alone", got[0], got[999])
	}
}

func TestChecksDoNotDependOnTheirOrder(t *testing.T) {
	for _, test := range accessCases {
		forwards, backwards := newPass([]byte(test.src), nil), newPass([]byte(test.src), nil)
		found := map[Code][]Finding{}
		for _, c := range checks {
			found[c.code] = c.run(forwards)
		}
		for _, c := range slices.Backward(checks) {
			if got := c.run(backwards); !reflect.DeepEqual(got, found[c.code]) {
				t.Errorf("%s: got %+v, and in the other order %+v", test.name, found[c.code], got)
			}
		}
	}
}

func TestFullURLOfAServedFile(t *testing.T) {
	for host, want := range map[string]string{"shop.example.com": "Disallow: /a", "example.org": "", "www.example.com": ""} {
		r := Response{"https://shop.example.com/robots.txt", nil, 200, "text/plain", []byte(star + "Disallow: https://" + host + "/a")}
		if got := r.Check(); len(got) != 1 || got[0].Fix != want {
			t.Errorf("%s: got %+v, want the fix %q", host, got, want)
		}
	}
}

func TestServedFile(t *testing.T) {
	for _, test := range []struct {
		host       string
		status     int
		body, want string
	}{
		{"example.com", 200, closed + sitemap, "3 warning blocked-sitemap"},
		{"example.org", 200, closed + sitemap, ""},
		{"localhost:3000", 200, "Sitemap: http://localhost:3000/s.xml", ""},
		{"example.com", 404, "# robots-lint: ignore status", ""},
	} {
		r := Response{"https://" + test.host + "/robots.txt", nil, test.status, "text/plain", []byte(test.body)}
		if got := brief(r.Check()); got != test.want {
			t.Errorf("%s: got %q, want %q", test.host, got, test.want)
		}
	}
}
