package edit

// The longest rule wins, so a new rule may lose to an older one that it only overlaps. A
// careful owner then adds a rule for the overlap: beside "Disallow: /theme/", to allow
// "/*.css$" also takes "Allow: /theme/*.css$". Padding with stars is the last resort.

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/outline"
)

// maxOverlaps is how many rules for overlaps are better than one with padding.
const maxOverlaps = 50

const paddingComment = "# The extra stars match nothing more. They make the rule longer than others, so that it wins."

// additions returns the lines that a policy needs in order to meet the goal.
func (g *goal) additions(policy *outline.Policy) (lines []string) {
	for _, entries := range g.rules {
		rule := entries[0].Rule
		isNeeded, needsPadding := false, false
		var overlaps []string
		for _, e := range entries {
			for rival := range policy.Rivals(e) {
				if isNeeded = true; e.Outranks(rival) {
					continue
				}
				both, ok := outline.Intersection(e, rival)
				if needsPadding = needsPadding || !ok || len(overlaps) == maxOverlaps; needsPadding {
					break
				}
				overlaps = append(overlaps, both.String())
			}
		}
		if needsPadding {
			lines = append(lines, paddingComment, padded(entries, policy).String())
		} else if isNeeded {
			lines = append(append(lines, rule.String()), overlaps...)
		}
	}
	return lines
}

// padded returns the rule of some entries, long enough to beat every opposite rule that it may
// meet. A pattern for one exact URL has no place for a star, and is returned as it is.
func padded(entries []*outline.Entry, policy *outline.Policy) robots.Rule {
	rule, missing := entries[0].Rule, 0
	for _, other := range policy.Entries() {
		if other.Allow != rule.Allow && slices.ContainsFunc(entries, other.MayMeet) {
			missing = max(missing, other.Length()-rule.Length())
		}
	}
	if !rule.Allow { // Allow wins a tie.
		missing++
	}
	at := len(rule.Pattern)
	if strings.HasSuffix(rule.Pattern, "$") {
		at = strings.IndexByte(rule.Pattern, '*')
	}
	if at >= 0 && len(rule.Pattern)+missing <= maxLineSize {
		rule.Pattern = rule.Pattern[:at] + strings.Repeat("*", missing) + rule.Pattern[at:]
	}
	return rule
}

// openRule returns a rule that blocks nothing. A group needs one, or it merges with the next.
func (g *goal) openRule() string {
	if g.allow && slices.ContainsFunc(g.rules, func(entries []*outline.Entry) bool { return entries[0].MatchesAll() }) {
		return "Allow: /"
	}
	return "Disallow:"
}
