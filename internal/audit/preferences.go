package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/agent"
)

// A Preference is a line that tells a crawler what content may be used for.
type Preference struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// preferenceProbes returns the URLs at which to ask for preferences: urls, or
// else one for each path that a preference has. It returns nil if f states none.
func preferenceProbes(f *robots.File, urls []string) []string {
	var probes []string
	add := func(path string) {
		if !strings.HasPrefix(path, "/") {
			path = "/"
		}
		probes = append(probes, withoutWildcards.Replace(agent.FirstWord(path)))
	}
	for record := range f.Records() {
		if ext.IsPreference(record.Key) {
			add(record.Value)
		}
	}
	if group := f.Group(ext.TrainingToken); group.Agent() == ext.TrainingToken {
		add("/")
		for rule := range group.Rules() {
			add(rule.Pattern)
		}
	}
	if probes != nil && len(urls) > 0 {
		return urls
	}
	slices.Sort(probes)
	return slices.Compact(probes)
}

func (a *auditor) preferencesOf(c Crawler, runs []int) []Preference {
	key := fmt.Sprint(runs)
	list, ok := a.preferences[key]
	if ok || a.probes == nil {
		return list
	}
	a.work += a.records + len(a.probes)
	preferences, seen := ext.NewPreferences(a.file, c.agents...), map[int]bool{}
	for _, url := range a.probes {
		statements, _ := preferences.Statements(url, nil) // A path that is no URL has none.
		a.work += len(statements)
		for _, s := range statements {
			if s.Answer == ext.NotStated || seen[s.Line] {
				continue
			}
			name, _, _ := strings.Cut(s.Text, ":")
			if ext.IsPreference(name) && runs == nil && a.lines[s.Line].Group != 0 {
				continue // It is for "*", which the crawler ignores.
			}
			if !ext.IsPreference(name) && !strings.Contains(s.Text, ext.TrainingToken) {
				s.Text += " in group " + ext.TrainingToken
			}
			list, seen[s.Line] = append(list, Preference{s.Line, s.Text}), true
		}
		if a.work > MaxWork {
			break
		}
	}
	slices.SortFunc(list, func(x, y Preference) int { return x.Line - y.Line })
	a.preferences[key] = list
	return list
}

// An Audience is a preference, and who it speaks to.
type Audience struct {
	Preference
	Groups []string // the names that chose their groups; nil if it speaks to all
}

// String returns, for example, "line 2: Content-Signal: ai-train=no (for group *)".
func (a Audience) String() string {
	who := "every crawler above"
	if a.Groups != nil {
		who = "group " + Excerpt(strings.Join(a.Groups, ", "))
	}
	return fmt.Sprintf("line %d: %s (for %s)", a.Line, Excerpt(a.Text), who)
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
