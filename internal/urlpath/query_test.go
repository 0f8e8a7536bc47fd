package urlpath

import "testing"

func TestIsDecodedInQueryAgreesWithPatterns(t *testing.T) {
	for c := range 256 {
		escape := string(appendEscape(nil, byte(c)))
		inPath, inQuery := AppendPattern(nil, "/"+escape)[1:], AppendPattern(nil, "/?"+escape)[2:]
		if want := string(inPath) != string(inQuery); IsDecodedInQuery(byte(c)) != want {
			t.Errorf("%s: want %t", escape, want)
		}
	}
}

func TestEscapeQuery(t *testing.T) {
	if got, want := EscapeQuery("to=http://a/%20?"), "to=http%3A%2F%2Fa%2F%20?"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
