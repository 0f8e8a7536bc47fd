package gunzip

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
)

func member(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	io.WriteString(w, text)
	w.Close()
	return b.String()
}

func TestNewReader(t *testing.T) {
	a, b := member("a"), member("b")
	for _, test := range []struct {
		data, want string
		err        error
	}{
		{a, "a", nil},
		{a + "\n", "a", nil},
		{a + b + "<!-- served in 3 ms -->", "ab", nil},
		{a + b[:5], "a", io.ErrUnexpectedEOF},
		{a[:len(a)-1], "a", io.ErrUnexpectedEOF},
	} {
		r, err := NewReader(strings.NewReader(test.data))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); string(got) != test.want || err != test.err {
			t.Errorf("%q: got %q and %v, want %q and %v", test.data, got, err, test.want, test.err)
		}
	}
}
