package ext

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	for record, want := range map[string]string{
		"Request-rate: 1/10":                         "",
		"request-RATE: 10":                           "requests/period",
		"Request-rate: 0/10":                         "zero",
		"Request-rate: 1/2w":                         "unit",
		"Visit-time: 0100-0800":                      "",
		"Visit-time: night":                          "HHMM-HHMM",
		"Content-Usage: train-ai=n":                  "",
		"Content-Usage: /a train-ai=n;x=1, other=y":  "",
		"Content-Usage: /a":                          "",
		"Content-Usage: Train-AI=n":                  "lower-case",
		"Content-Usage: train-ai=n search=y":         "commas",
		"Content-Usage: train-ai=no":                 "y and n",
		"Content-Signal: search=yes,ai-train=no":     "",
		"Content-Signal: /a search=yes, use=full":    "",
		"Content-Signal: ":                           "want labels",
		"Content-Signal: search=yes, ai-train":       "want labels",
		"Content-Signal: search=yes, ai-train=never": "yes and no",
		"Host: anything at all":                      "",
	} {
		key, value, _ := strings.Cut(record, ": ")
		err := Check(key, value)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("Check(%q, %q) = %v, want %q", key, value, err, want)
		}
	}
}
