package ascii

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestOnlyASCIIFolds(t *testing.T) {
	if got := ToLower("A\u212AÉ\xffZ"); got != "a\u212AÉ\xffz" {
		t.Errorf("got %q", got)
	}
	if EqualFold("\u212A", "k") || !EqualFold([]byte("aB"), "Ab") || IndexFold("x\u212AKy", "kY") != 4 {
		t.Error("a comparison folds the wrong letters")
	}
}

func TestWordsAgreeWithBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const alphabet = "\x00\x01\n\r\x0e/.a\x7f\x80\x8d\xff"
	for range 5000 {
		var block [64]byte
		var want uint64
		for i := range block {
			if block[i] = alphabet[random.IntN(len(alphabet))]; block[i] <= '\r' {
				want |= 1 << i
			}
		}
		if got := UpToCR(&block); got != want {
			t.Fatalf("UpToCR(%q) = %b, want %b", block, got, want)
		}
		if got, want := WordAt(block[:], 0).Equal('/').First(), bytes.IndexByte(append(block[:8:8], '/'), '/'); got != want {
			t.Fatalf("the first slash of %q is at %d, not %d", block[:8], want, got)
		}
		text, at := block[:random.IntN(64)], random.IntN(60)
		sub := block[at : at+1+random.IntN(3)]
		if got, want := Index(text, string(sub)), bytes.Index(text, sub); got != want {
			t.Fatalf("Index(%q, %q) = %d, want %d", text, sub, got, want)
		}
	}
}

func TestIsPrintable(t *testing.T) {
	for at := range 19 {
		for c := range 256 {
			text := []byte("~ a text that is ok")
			text[at] = byte(c)
			if got := IsPrintable(text); got != (' ' <= c && c <= '~') {
				t.Errorf("%q: got %v", text, got)
			}
		}
	}
}
