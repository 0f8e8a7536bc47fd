package audit

// An edit leaves most crawlers' rules as they were, and many crawlers have the same
// rules. So URLs are judged only under rules that changed, and once for each set.

import (
	"fmt"

	"github.com/robots/robots/internal/outline"
)

// A Shift is the owner's URLs that an edit opens and closes to some crawlers.
type Shift struct {
	Agents []string // "*" stands for every crawler that Everyone does not list
	// Each verdict is that of the file which blocks the URL: the new for Lost, the old for Gained.
	Lost, Gained []Verdict
}

// CompareURLs returns what some crawlers gain and lose of urls. Those with the
// same gains and losses, by rules that read the same, share a Shift.
func CompareURLs(before, after *outline.Outline, who []Crawler, urls []string) ([]Shift, error) {
	if err := checkURLs(urls); err != nil {
		return nil, err
	}
	urls = distinct(urls)
	var shifts []Shift
	meanings, work := outline.NewMeanings(), 0
	byPolicies, byText := map[[2]*outline.Policy]string{}, map[string]int{}
	for _, c := range who {
		was, is := before.For(c.Reader()).Policy, after.For(c.Reader()).Policy
		if meanings.Same(was, is) {
			continue
		}
		text, ok := byPolicies[[2]*outline.Policy{was, is}]
		if !ok {
			if work += was.Size() + is.Size() + 2*len(urls); work > MaxWork {
				return nil, errTooMuchWork
			}
			var shift Shift
			shift, text = newShift(NewJudge(was.Matcher()), NewJudge(is.Matcher()), urls)
			if _, isOld := byText[text]; !isOld && text != "" {
				byText[text], shifts = len(shifts), append(shifts, shift)
			}
			byPolicies[[2]*outline.Policy{was, is}] = text
		}
		if i := byText[text]; text != "" {
			shifts[i].Agents = append(shifts[i].Agents, c.Token())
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

// newShift also returns a text that is the same for shifts that differ only in their lines, and empty for none.
func newShift(was, is Judge, urls []string) (shift Shift, text string) {
	var key []byte
	for i, url := range urls {
		old, now := was.Verdict(url), is.Verdict(url)
		if old.Allowed && !now.Allowed {
			shift.Lost, key = append(shift.Lost, now), fmt.Appendln(key, i, "lost", now.Rule)
		} else if now.Allowed && !old.Allowed {
			shift.Gained, key = append(shift.Gained, old), fmt.Appendln(key, i, "gained", old.Rule)
		}
	}
	return shift, string(key)
}

// URLsOf returns the URLs of some verdicts.
func URLsOf(verdicts []Verdict) (urls []string) {
	for _, v := range verdicts {
		urls = append(urls, v.URL)
	}
	return urls
}
