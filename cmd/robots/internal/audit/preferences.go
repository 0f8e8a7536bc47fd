package audit

import (
	"cmp"
	"slices"

	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/outline"
)

// A Preference is a line that tells a crawler what content may be used for.
type Preference struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// preferencesOf returns the lines that speak to a crawler: at the audit's URLs, or else anywhere.
func (a *auditor) preferencesOf(c Crawler, own *outline.Crawler) []Preference {
	key := own.RecordsKey()
	list, ok := a.preferences[key]
	if ok {
		return list
	}
	for _, r := range slices.Concat(a.outline.Above.Records, own.Records()) {
		if answer := r.Answer(); answer == ext.No || answer == ext.Yes && r.Group != 0 {
			list = append(list, Preference{r.Line, r.String()})
		}
	}
	if token := a.outline.Named(ext.TrainingToken); token != nil {
		if len(a.urls) > 0 || token.Policy.Matcher().Explain("/").Rule.Line == 0 {
			list = append(list, Preference{token.Line, "User-agent: " + ext.TrainingToken})
		}
		for rule := range token.Policy.Matcher().Rules() {
			list = append(list, Preference{rule.Line, rule.String() + " in group " + ext.TrainingToken})
		}
	}
	if a.work += len(list); list != nil && len(a.urls) > 0 {
		list = a.atURLs(c, list)
	}
	slices.SortFunc(list, func(x, y Preference) int { return x.Line - y.Line })
	a.preferences[key] = list
	return list
}

// linesPerStep is how many preference lines can be matched in the time of one verdict.
const linesPerStep = 8

// atURLs keeps the preferences that decide something for one of the audit's URLs.
func (a *auditor) atURLs(c Crawler, list []Preference) []Preference {
	if a.work += len(a.outline.Lines) + len(a.urls)*(1+len(list)/linesPerStep); a.work > MaxWork {
		return nil
	}
	preferences, decides := ext.NewPreferences(a.outline.File, c.agents...), map[int]bool{}
	for _, url := range a.urls {
		statements, _ := preferences.Statements(url, nil) // The URLs have been checked.
		if a.work += len(statements); a.work > MaxWork {
			return nil
		}
		for _, s := range statements {
			decides[s.Line] = decides[s.Line] || s.Answer != ext.NotStated
		}
	}
	return slices.DeleteFunc(list, func(p Preference) bool { return !decides[p.Line] })
}

// An Audience is a preference, and who it speaks to.
type Audience struct {
	Preference
	Groups []string // the names that chose their groups; nil if it speaks to all
}

// Audiences returns the preferences of some entries, each once and in file order.
func Audiences(entries []Entry) (audiences []Audience) {
	groups := map[Preference][]string{}
	for _, e := range entries {
		for _, p := range e.Preferences {
			groups[p] = append(groups[p], cmp.Or(e.Group, e.Agent))
		}
	}
	for p, names := range groups {
		if len(names) == len(entries) {
			names = nil
		}
		slices.Sort(names)
		audiences = append(audiences, Audience{p, slices.Compact(names)})
	}
	slices.SortFunc(audiences, func(x, y Audience) int { return x.Line - y.Line })
	return audiences
}
