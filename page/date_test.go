package page

import (
	"testing"
	"time"
)

// dates maps a date to RFC 3339, or to "" if it is ignored.
var dates = map[string]string{
	"Wed, 03 Dec 2025 13:09:53 GMT":              "2025-12-03T13:09:53Z",
	"Wednesday, 03-Dec-25 13:09:53 GMT":          "2025-12-03T13:09:53Z",
	"25-Aug-2007 15:00:00 EST":                   "2007-08-25T20:00:00Z",
	"3 DECEMBER  2025":                           "2025-12-03T00:00:00Z",
	"25 Jun 10 15:00 +0530":                      "2010-06-25T09:30:00Z",
	"25 Jun 2010 15:00:00":                       "2010-06-25T15:00:00Z",
	"25 Jun 2010 15:00:00 UT":                    "2010-06-25T15:00:00Z",
	"25 Jun 2010 15:00:00 UTC":                   "2010-06-25T15:00:00Z",
	"25 Jun 2010 15:00:00 A":                     "2010-06-25T15:00:00Z",
	"25 Jun 2010 15:00:00 EDT":                   "2010-06-25T19:00:00Z",
	"25 Jun 2010 15:00:00 CST":                   "2010-06-25T21:00:00Z",
	"25 Jun 2010 15:00:00 CDT":                   "2010-06-25T20:00:00Z",
	"25 Jun 2010 15:00:00 MST":                   "2010-06-25T22:00:00Z",
	"25 Jun 2010 15:00:00 MDT":                   "2010-06-25T21:00:00Z",
	"25 Jun 2010 15:00:00 PST":                   "2010-06-25T23:00:00Z",
	"25 Jun 2010 15:00:00 PDT":                   "2010-06-25T22:00:00Z",
	"25 Jun 2010 15:00:00 GMT+2":                 "2010-06-25T13:00:00Z",
	"2020-09-21":                                 "2020-09-21T00:00:00Z",
	"2020-09-21 15:04":                           "2020-09-21T15:04:00Z",
	"2020-09-21T15:04:05Z":                       "2020-09-21T15:04:05Z",
	"2020-09-21T15:04:05.250-03:30":              "2020-09-21T18:34:05Z",
	"20200921T150405+02":                         "2020-09-21T13:04:05Z",
	"25 Jun 2010 15:00:00 CEST":                  "2010-06-25T13:00:00Z",
	"25 Jun 2010 15:00:00 ACST":                  "2010-06-25T05:30:00Z",
	"25 Jun 2010 15:00:00 IST":                   "2010-06-25T01:00:00Z",
	"25 Jun 2010 15:00:00 Europe/Paris":          "2010-06-25T01:00:00Z",
	"25 Jun 2010 15:00:00 Pacific Standard Time": "2010-06-25T01:00:00Z",
	"25 Jun 2010 3:00 p.m.":                      "2010-06-25T15:00:00Z",
	"25 Jun 2010 3:00 PM":                        "2010-06-25T15:00:00Z",
	"25 Jun 2010 15:00:00 (CEST)":                "2010-06-25T13:00:00Z",
	"25 Jun 2010 15:00:00 (GMT+2)":               "2010-06-25T13:00:00Z",
	"25 Jun 2010 15:00:00 NOVT":                  "2010-06-25T01:00:00Z",
	"25 Jun 2010 15:00:00 +9900":                 "",
	"25 Jun 2010 15:00:00 GMT+0299":              "",
	"25 Jun 2010 15:00:0":                        "",
	"31 Feb 2010":                                "",
	"25 Jun 201":                                 "",
	"2020-09-211":                                "",
	"2020-09-21T25:00":                           "",
	"01/02/2024":                                 "",
	"":                                           "",
}

func TestDates(t *testing.T) {
	for date, want := range dates {
		for _, rest := range []string{"", ", noindex", " noindex", " none", " noodp noindex", " max-snippet=5 noindex", " FooBot: noindex", " FooBot/1.2: noindex"} {
			list := "unavailable_after: " + date + rest
			for _, d := range []Directives{readHeader(t, []string{list}, "FooBot"), readBody(t, meta(list))} {
				var got string
				if !d.UnavailableAfter.IsZero() {
					got = d.UnavailableAfter.Format(time.RFC3339)
				}
				if got != want || d.NoIndex != (rest != "") && date != "" {
					t.Errorf("%q: got %q and NoIndex %v, want %q", list, got, d.NoIndex, want)
				}
			}
		}
	}
}

func TestDatesIgnoreTheLocalZone(t *testing.T) {
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = time.FixedZone("CST", 8*3600) // China's
	for _, date := range []string{"25 Jun 2010 09:00 CST", "2010-06-25T15:00"} {
		got := readHeader(t, []string{"unavailable_after: " + date}).UnavailableAfter
		if want := time.Date(2010, 6, 25, 15, 0, 0, 0, time.UTC); got != want {
			t.Errorf("%s: got %v, want %v", date, got, want)
		}
	}
}

func TestIndexable(t *testing.T) {
	end := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	expiring := Directives{UnavailableAfter: end}
	if !(Directives{}).Indexable(end) || noindex.Indexable(end) || !expiring.Indexable(end) || expiring.Indexable(end.Add(time.Second)) {
		t.Error("want a page indexable unless it says noindex or its date has passed")
	}
}

// FuzzDate checks that every moment reads back from the layouts of package time.
func FuzzDate(f *testing.F) {
	f.Add(uint32(1277506800), int8(-32))
	f.Add(uint32(0), int8(23))
	f.Fuzz(func(t *testing.T, seconds uint32, quarterHours int8) {
		want := time.Unix(int64(seconds/2), 0).In(time.FixedZone("", int(quarterHours%60)*900))
		for _, date := range []string{want.Format(time.RFC1123Z), want.Format(time.RFC3339), want.UTC().Format(time.RFC850)} {
			if got := readHeader(t, []string{"unavailable_after:" + date}).UnavailableAfter; !got.Equal(want) {
				t.Errorf("%s read as %v", date, got)
			}
		}
	})
}
