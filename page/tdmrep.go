package page

// TDMRep's file lists locations, which match as the rules of a robots.txt do. But the
// first match wins, not the longest. Among neighbours that give the same answer the
// order does not matter, so each run of those becomes one robots.Group.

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
	unread error
}

type tdmRun struct {
	reserves  bool
	locations *robots.Group
}

// WithTDMRep returns a Policy that also goes by the site's /.well-known/tdmrep.json, whose
// reservations forbid Train. A response that has a TDM reservation of 0 overrides the file.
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
		says1 := number == 1 || value == "true"
		if item.Location == "" || !says1 && (number != 0 || err != nil) {
			continue
		}
		if says1 != reserves {
			endRun()
		}
		if parts := urlpath.Split(item.Location); strings.Contains(item.Location, "://") && item.Location[0] != '/' {
			item.Location = parts.Path + parts.Mark + parts.Query
		}
		if !urlpath.CanMatch(item.Location) {
			item.Location = "/" + item.Location
		}
		rules, reserves = append(rules, robots.Rule{Pattern: item.Location, Line: i + 1}), says1
	}
	endRun()
	return runs
}

// reservation returns the reason, if the file reserves url.
func (t tdmRep) reservation(url string) (Reason, bool) {
	for _, run := range t.runs {
		if matches := run.locations.Longest(url); len(matches) > 0 {
			return Reason{Place: InTDMRep, Text: "tdm-reservation 1 for " + matches[0].Pattern}, run.reserves
		}
	}
	return Reason{}, false
}

func waivesTDM(header http.Header) bool {
	return strings.Trim(header.Get("TDM-Reservation"), " \t\"") == "0"
}
