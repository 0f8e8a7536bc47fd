package page

// A tdmrep.json lists locations, which match URLs as the rules of a robots.txt do. But the
// first match wins, not the longest. The order does not matter among consecutive locations
// that give the same answer, so each such run becomes one robots.Group.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/urlpath"
)

// A tdmRep is what is known of a site's /.well-known/tdmrep.json.
type tdmRep struct {
	runs   []tdmRun
	unread error // why the file could not be fetched, or nil
}

// A tdmRun is a run of consecutive locations that all reserve rights, or all do not.
type tdmRun struct {
	reserves  bool
	locations *robots.Group
}

// WithTDMRep returns a Policy that also obeys the site's /.well-known/tdmrep.json, whose
// reservations forbid Train. A response that has a TDM reservation of 0 overrides the
// file.
//
// Data that is not JSON reserves nothing. If the site may have the file but you could
// not get it, pass the error: Train is then not allowed, and its reason is the error.
func (p *Policy) WithTDMRep(data []byte, fetchErr error) *Policy {
	with := *p
	if with.tdm = (tdmRep{unread: fetchErr}); fetchErr == nil {
		with.tdm.runs = parseTDMRep(data)
	}
	return &with
}

func parseTDMRep(data []byte) (runs []tdmRun) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if bytes.HasPrefix(data, []byte("{")) { // Some sites leave the array out.
		data = fmt.Appendf(nil, "[%s]", data)
	}
	var items []struct {
		Location    string
		Reservation json.RawMessage `json:"tdm-reservation"`
	}
	_ = json.Unmarshal(data, &items) // An item of the wrong type stays empty, and bad syntax leaves none.
	var rules []robots.Rule
	reserves := false
	endRun := func() {
		if rules != nil {
			runs, rules = append(runs, tdmRun{reserves, robots.NewGroup(rules)}), nil
		}
	}
	for i, item := range items {
		value := strings.Trim(string(item.Reservation), `"`)
		number, err := strconv.ParseFloat(value, 64)
		isReserved := number == 1 || value == "true"
		if item.Location == "" || !isReserved && (number != 0 || err != nil) {
			continue
		}
		if isReserved != reserves {
			endRun()
		}
		if parts := urlpath.Split(item.Location); strings.Contains(item.Location, "://") && item.Location[0] != '/' {
			item.Location = parts.Path + parts.Mark + parts.Query
		}
		if !urlpath.CanMatch(item.Location) {
			item.Location = "/" + item.Location
		}
		rules, reserves = append(rules, robots.Rule{Pattern: item.Location, Line: i + 1}), isReserved
	}
	endRun()
	return runs
}

// reservation reports whether the file reserves url, and if so returns the reason.
func (t tdmRep) reservation(url string) (Reason, bool) {
	for _, run := range t.runs {
		if matches := run.locations.Longest(url); len(matches) > 0 {
			return Reason{Place: InTDMRep, Text: "tdm-reservation 1 for " + matches[0].Pattern}, run.reserves
		}
	}
	return Reason{}, false
}

// waivesTDM reports whether the header says that no rights are reserved.
func waivesTDM(header http.Header) bool {
	return strings.Trim(header.Get("TDM-Reservation"), " \t\"") == "0"
}
