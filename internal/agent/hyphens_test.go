package agent

import "testing"

func TestPlainHyphens(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "Foo-Bot": "Foo-Bot", "Foo\u2011Bot\u2212X": "Foo-Bot-X", "Foo\u2016\xe2Bot": "Foo\u2016\xe2Bot",
	} {
		if got := PlainHyphens(text); got != want || Fold(got) != Fold(text) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
