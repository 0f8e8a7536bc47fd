package lint_test

import (
	"testing"

	"github.com/robots/robots/lint"
)

func TestFix(t *testing.T) {
	for src, want := range map[string]string{
		"User-agent: *\nDisallow: /a\n":                   "User-agent: *\nDisallow: /a\n",
		"\uFEFFUser-agent: *\r\nDisalow: a/ # Mine.\r\n":  "\uFEFFUser-agent: *\r\nDisallow: /a/ # Mine.\r\n",
		"User-agent: *\nDisallow: https://example.com/\n": "User-agent: *\nDisallow: https://example.com/\n", // The fix would close the site.
		"User-agent: *\nDisalow: /\n":                     "User-agent: *\nDisalow: /\n",
		"\xFF\xFE#\x00\n\x00":                             "#\n",
		// The first fix gives the second group something to copy.
		"User-agent: *\nDisallow: cart/\n\nUser-agent: Bingbot\nCrawl-delay: 5\n": "User-agent: *\nDisallow: /cart/\n\nUser-agent: Bingbot\nCrawl-delay: 5\nDisallow: /cart/\n",
	} {
		if got := string(lint.Fix([]byte(src), nil, nil)); got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
	const src = "User-agent: *\nDisallow: a\n"
	if got := string(lint.Fix([]byte(src), nil, []lint.Code{lint.NoLeadingSlash})); got != src {
		t.Errorf("an ignored finding was fixed: %q", got)
	}
}
