package ext

import (
	"slices"
	"testing"
	"time"

	"github.com/robots/robots"
)

func TestRecordsBelongToTheirCrawler(t *testing.T) {
	f := robots.ParseBytes([]byte(`Request-rate: 1/99
User-agent: FooBot
request-rate: 1/10 # slowly
Request-rate: 0/10
Request-rate: 1/1m 1800-1900
Visit-time: soon
VISIT-TIME: 1800 - 1900
User-agent: BarBot
Disallow: /a
User-agent: *
Request-rate: 5/1
`))
	for agent, want := range map[string]struct {
		rates   Rates
		windows Windows
	}{
		"FooBot":   {Rates{{1, 10 * time.Second, Window{}}, {1, time.Minute, evening}}, Windows{evening}},
		"BarBot":   {},
		"OtherBot": {rates: Rates{{5, time.Second, Window{}}}},
	} {
		rates, windows := RequestRates(f, agent), VisitTimes(f, agent)
		if !slices.Equal(rates, want.rates) || !slices.Equal(windows, want.windows) {
			t.Errorf("%s: got %v and %v, want %v", agent, rates, windows, want)
		}
	}
}
