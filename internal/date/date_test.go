package date

import (
	"testing"
	"time"
)

func TestCut(t *testing.T) {
	for text, want := range map[string]string{
		"wed, 03 dec 2025 13:09:53 gmt": "2025-12-03 13:09:53| gmt",
		"20200921t1500+02, noindex":     "2020-09-21 15:00:00|+02, noindex",
		"25 jun 2010 3:00 p.m. est":     "2010-06-25 15:00:00| est",
		"25 jun 2010 12:30am":           "2010-06-25 00:30:00|",
		"25 jun 2010 12:30 pm":          "2010-06-25 12:30:00|",
		"25 jun 2010 12:30 amt":         "2010-06-25 12:30:00| amt",
		"31 feb 2010":                   "",
	} {
		var got string
		if moment, rest, ok := Cut(text); ok {
			got = moment.Format(time.DateTime) + "|" + rest
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestZones(t *testing.T) {
	if offset, _, valid := NumericZone(" gmt-3:30"); offset != -210*time.Minute || !valid {
		t.Errorf("gmt-3:30: got %v, %v", offset, valid)
	}
	if _, found, valid := NumericZone("+9900"); !found || valid {
		t.Errorf("+9900: found %v, valid %v", found, valid)
	}
	for name, want := range map[string]bool{"z": true, "pdt": true, "cest": true, "ist": false, "1": false, "": false} {
		if _, known := NamedZone(name); known != want {
			t.Errorf("%q: known is %v", name, known)
		}
	}
}
