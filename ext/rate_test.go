package ext

import (
	"math"
	"strings"
	"testing"
	"time"
)

func at(hour, minute, second int) time.Time {
	return time.Date(2027, 3, 1, hour, minute, second, 0, time.UTC)
}

var evening = Window{18 * time.Hour, 19 * time.Hour}

var goodRates = map[string]Rate{
	"1/10":                          {1, 10 * time.Second, Window{}},
	"1/10s":                         {1, 10 * time.Second, Window{}},
	"5/1":                           {5, time.Second, Window{}},
	"100/15m":                       {100, 15 * time.Minute, Window{}},
	"400/1H":                        {400, time.Hour, Window{}},
	"9000/1d":                       {9000, day, Window{}},
	"1/0.5":                         {1, time.Second / 2, Window{}},
	"30/m":                          {30, time.Minute, Window{}},
	" 1 /\u00a010  seconds":         {1, 10 * time.Second, Window{}},
	"1/10 1800-1900":                {1, 10 * time.Second, evening},
	"1/10m\t1800 - 1900":            {1, 10 * time.Minute, evening},
	"1/10 s 1800 1900":              {1, 10 * time.Second, evening},
	"1/106752d":                     {1, math.MaxInt64, Window{}},
	"1/" + strings.Repeat("9", 400): {1, math.MaxInt64, Window{}},
	"99999999999999999999/1":        {math.MaxInt, time.Second, Window{}},
}

var badRates = []string{
	"", "10", "1/", "/10", "0/10", "1/0", "1/0.0s", "-1/10", "1/-10", "1/10x", "1/10ms", "1/1e9", "1/Inf",
	"1/2/3", "1/10 soon", "1/10 1800", "1/10 2500-2600", "1/ 1800-1900", "1/ 1800 1900",
}

func TestParseRate(t *testing.T) {
	for value, want := range goodRates {
		if got, err := parseRate(value); got != want || err != nil {
			t.Errorf("parseRate(%q) = %v, %v; want %v", value, got, err, want)
		}
	}
	for _, value := range badRates {
		if got, err := parseRate(value); got != (Rate{}) || err == nil {
			t.Errorf("parseRate(%q) = %v, %v; want an error", value, got, err)
		}
	}
}

func TestRateInterval(t *testing.T) {
	for rate, want := range map[Rate]time.Duration{
		{}: 0,
		{Requests: 100, Period: 15 * time.Minute}: 9 * time.Second,
		{Requests: 3, Period: time.Second}:        333333334,
		{Requests: 1, Period: math.MaxInt64}:      math.MaxInt64,
	} {
		if got := rate.Interval(); got != want {
			t.Errorf("%v: Interval() = %v, want %v", rate, got, want)
		}
	}
}

func TestSlowestRateInForceCounts(t *testing.T) {
	always, slowEvening := Rate{1, time.Second, Window{}}, Rate{1, time.Minute, evening}
	for _, test := range []struct {
		rates Rates
		at    time.Time
		want  time.Duration
	}{
		{nil, at(18, 30, 0), 0},
		{Rates{slowEvening}, at(12, 0, 0), 0},
		{Rates{always, slowEvening}, at(12, 0, 0), time.Second},
		{Rates{always, slowEvening}, at(18, 30, 0), time.Minute},
		{Rates{slowEvening, always}, at(18, 30, 0), time.Minute},
	} {
		if got := test.rates.Interval(test.at); got != test.want {
			t.Errorf("%v at %v: got %v, want %v", test.rates, test.at, got, test.want)
		}
	}
}

func FuzzParseRate(f *testing.F) {
	for value := range goodRates {
		f.Add(value)
	}
	for _, value := range badRates {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		rate, err := parseRate(value)
		if interval := rate.Interval(); (err == nil) != (interval > 0) || interval > rate.Period {
			t.Errorf("parseRate(%q) = %v, %v, with interval %v", value, rate, err, interval)
		}
	})
}
