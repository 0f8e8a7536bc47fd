package ext

import (
	"testing"
	"time"
)

// windows maps a value to its usual spelling, or to "" if it is bad.
var windows = map[string]string{
	"0100-0800":       "0100-0800",
	"0100 - 0800":     "0100-0800",
	"0100 0800":       "0100-0800",
	"01:00–08:00 utc": "0100-0800",
	"1:00-8:45":       "0100-0845",
	"2300-0200":       "2300-0200",
	"0000-2400":       "0000-2359",
	"2400-0600":       "0000-0600",
	"":                "",
	"0100":            "",
	"01000800":        "",
	"1-8":             "",
	"0160-0800":       "",
	"0100-2401":       "",
	"0100-0800 EST":   "",
	"0100-0800-0900":  "",
}

func TestParseWindow(t *testing.T) {
	for value, want := range windows {
		got, err := parseWindow(value)
		if (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("parseWindow(%q) = %v, %v; want %q", value, got, err, want)
		}
	}
}

func TestWindowContains(t *testing.T) {
	for _, test := range []struct {
		window string
		at     time.Time
		want   bool
	}{
		{"0400-0845", at(3, 59, 59), false},
		{"0400-0845", at(4, 0, 0), true},
		{"0400-0845", at(8, 45, 59), true},
		{"0400-0845", at(8, 46, 0), false},
		{"0400-0845", at(5, 0, 0).In(time.FixedZone("", 9*3600)), true},
		{"2300-0200", at(22, 59, 0), false},
		{"2300-0200", at(23, 0, 0), true},
		{"2300-0200", at(0, 0, 0), true},
		{"2300-0200", at(2, 1, 0), false},
		{"2200-2400", at(0, 0, 0), false},
		{"0000-2359", at(23, 59, 59), true},
		{"0600-0600", at(18, 0, 0), true},
	} {
		w, err := parseWindow(test.window)
		if got := w.Contains(test.at); got != test.want || err != nil {
			t.Errorf("%s contains %v: got %v, %v", test.window, test.at, got, err)
		}
	}
}

func TestWindowsContains(t *testing.T) {
	two := Windows{{time.Hour, 2 * time.Hour}, evening}
	if noon := at(12, 0, 0); two.Contains(noon) || !Windows(nil).Contains(noon) || !two.Contains(at(18, 5, 0)) {
		t.Error("want a moment inside any window, or any moment if there are none")
	}
}

func FuzzParseWindow(f *testing.F) {
	for value := range windows {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		w, _ := parseWindow(value)
		if again, err := parseWindow(w.String()); again != w || err != nil {
			t.Errorf("%q is %v, which reads back as %v, %v", value, w, again, err)
		}
		if midnight := at(0, 0, 0); !w.Contains(midnight.Add(w.First)) || !w.Contains(midnight.Add(w.Last)) {
			t.Errorf("%v lacks one of its ends", w)
		}
	})
}
