package spell

import "testing"

func TestNearest(t *testing.T) {
	words := []string{"Allow", "Disallow", "lint"}
	for typed, want := range map[string]string{
		"ALLOW": "Allow", "alow": "Allow", "lnit": "lint", "lintt": "lint", "disaloww": "Disallow", "Dizalow": "Disallow",
		"": "", "al": "", "tnil": "", "sitemap": "",
	} {
		if got, ok := Nearest(typed, words); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %t; want %q", typed, got, ok, want)
		}
	}
}
