package audit

// An edit leaves most crawlers' rules as they were, and many crawlers have the same
// rules. So URLs are judged only under rules that changed, and once for each set.

import (
	"fmt"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
)

// A Shift is the owner's URLs that an edit opens and closes to some crawlers.
type Shift struct {
	Agents []string `json:"agents"` // "*" stands for every crawler that Everyone does not list
	Lost   []string `json:"lost,omitempty"`
	Gained []string `json:"gained,omitempty"`
}

// CompareURLs returns what each crawler gains and loses of urls. Those with the
// same gains and losses share a Shift.
func CompareURLs(before, after *robots.File, urls []string) ([]Shift, error) {
	if err := checkURLs(urls); err != nil {
		return nil, err
	}
	urls = distinct(urls)
	sets := ruleSets{byText: map[string]*robots.Group{}}
	was, is := sets.of(before), sets.of(after)
	var found []*Shift
	byRules, byURLs := map[[2]*robots.Group]*Shift{}, map[string]*Shift{}
	for _, c := range Everyone(before, after) {
		pair := [2]*robots.Group{was(c), is(c)}
		if sets.work+2*len(byRules)*len(urls) > MaxWork {
			return nil, errTooMuchWork
		} else if pair[0] == pair[1] {
			continue
		}
		if byRules[pair] == nil {
			shift := newShift(pair[0], pair[1], urls)
			key := strings.Join(shift.Lost, "\n") + "\x00" + strings.Join(shift.Gained, "\n")
			if byURLs[key] == nil {
				byURLs[key], found = shift, append(found, shift)
			}
			byRules[pair] = byURLs[key]
		}
		byRules[pair].Agents = append(byRules[pair].Agents, c.Token())
	}
	var shifts []Shift
	for _, shift := range found {
		if shift.Lost != nil || shift.Gained != nil {
			shifts = append(shifts, *shift)
		}
	}
	return shifts, nil
}

func distinct(urls []string) (kept []string) {
	seen := make(map[string]bool, len(urls))
	for _, url := range urls {
		if !seen[url] {
			kept, seen[url] = append(kept, url), true
		}
	}
	return kept
}

// ruleSets has one Group stand for all that have the same rules, in any file.
type ruleSets struct {
	byText map[string]*robots.Group
	work   int
}

// of returns a function that gives a crawler's rules in f.
func (s *ruleSets) of(f *robots.File) func(Crawler) *robots.Group {
	lines, _ := placedLines(f)
	byGroups := map[string]*robots.Group{}
	return func(c Crawler) *robots.Group {
		_, own := c.groupLines(f)
		groups, _ := placesOf(own, lines)
		key := fmt.Sprint(groups)
		if s.work += len(own); byGroups[key] == nil {
			byGroups[key] = s.share(c.Group(f))
		}
		return byGroups[key]
	}
}

func (s *ruleSets) share(group *robots.Group) *robots.Group {
	var text strings.Builder
	for rule := range group.Rules() {
		text.WriteString(rule.String() + "\n")
		s.work++
	}
	if s.byText[text.String()] == nil {
		s.byText[text.String()] = group
	}
	return s.byText[text.String()]
}

func newShift(was, is *robots.Group, urls []string) *Shift {
	shift := new(Shift)
	for _, url := range urls {
		switch allowed := is.Allowed(url); {
		case allowed == was.Allowed(url):
		case allowed:
			shift.Gained = append(shift.Gained, fetch.HideUser(url))
		default:
			shift.Lost = append(shift.Lost, fetch.HideUser(url))
		}
	}
	return shift
}
