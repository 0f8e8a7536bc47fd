package edit

// The longest rule wins, so a new rule may lose to an older rule that it overlaps. The usual remedy
// is another rule for the overlap. For example, if a file has "Disallow: /theme/", then allowing
// "/*.css$" also takes "Allow: /theme/*.css$". Padding the new rule with stars is the last resort.

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/outline"
)

// maxOverlaps is the most rules to add for overlaps. Beyond that, one padded rule reads better.
const maxOverlaps = 50

const paddingComment = "# The extra stars match nothing more. They make the rule longer than others, so that it wins."

// additions returns the lines that a policy needs in order to meet the goal.
func (g *goal) additions(policy *outline.Policy) (lines []string) {
	for _, entries := range g.rules {
		rule := entries[0].Rule
		isNeeded, needsPadding := false, false
		var overlaps []string
		for _, e := range entries {
			for conflict := range policy.Conflicts(e) {
				isNeeded = true
				if e.Outranks(conflict) {
					continue
				}
				both, ok := outline.Intersection(e, conflict)
				needsPadding = needsPadding || !ok || len(overlaps) == maxOverlaps
				if needsPadding {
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

// padded returns the rule that entries belong to, with enough extra stars to outrank every opposite
// rule that may overlap it. A pattern for one exact URL cannot take a star without matching more,
// so it is returned unchanged.
func padded(entries []*outline.Entry, policy *outline.Policy) robots.Rule {
	rule, missing := entries[0].Rule, 0
	for _, other := range policy.Entries() {
		if other.Allow != rule.Allow && slices.ContainsFunc(entries, other.MayOverlap) {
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
