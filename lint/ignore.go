package lint

// An owner can suppress a finding with a comment on its line or above it:
//
//	# robots-lint: ignore blocks-everything, sensitive-path (this is a staging site)

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/ascii"
)

// ignoreComment captures the comma-separated codes, and then the words that follow them.
var ignoreComment = regexp.MustCompile(`(?i)#\s*robots-lint\s*:\s*ignore\b:?\s*((?:[\w-]+\s*,\s*)*[\w-]*)((?:\s+[\w-]+)*)`)

// attemptedIgnore matches a comment that was meant to suppress a finding, even in another linter's
// syntax. It does not match prose that mentions robots-lint.
var attemptedIgnore = regexp.MustCompile(`(?i)#\s*robots-lint(\s*:|[\s-]+(ignore|disable))`)

// ignores holds the codes that a file's comments suppress.
type ignores struct {
	byLine   map[int][]Code
	anywhere map[Code]bool // A comment on any line can suppress a finding about the whole file.
}

func (ig ignores) covers(f Finding, topic Topic) bool {
	return topic == AboutFile && ig.anywhere[f.Code] || slices.Contains(ig.byLine[f.Line], f.Code)
}

func readIgnores(lines []robots.Directive) ignores {
	ig := ignores{map[int][]Code{}, map[Code]bool{}}
	var pending []Code // These apply up to and including the next line that is not a comment.
	for _, d := range lines {
		codes, _ := codesIgnoredBy(d)
		for _, code := range codes {
			ig.anywhere[code] = true
			if !slices.Contains(pending, code) {
				pending = append(pending, code)
			}
		}
		if pending != nil {
			ig.byLine[d.Line] = pending
		}
		if d.Kind != robots.KindComment {
			pending = nil
		}
	}
	return ig
}

// codesIgnoredBy returns the codes that d's comment suppresses. If the comment fails to name a
// code, the error says what is wrong with it.
func codesIgnoredBy(d robots.Directive) (codes []Code, mistake error) {
	_, comment := cutComment(d.Text)
	if ascii.IndexFold(comment, "robots-lint") < 0 {
		return nil, nil
	}
	parts := ignoreComment.FindStringSubmatch(comment)
	if parts == nil || parts[1] == "" {
		if attemptedIgnore.MatchString(comment) {
			mistake = errors.New(`the comment ignores nothing; write "# robots-lint: ignore CODE"`)
		}
		return nil, mistake
	}
	for name := range strings.SplitSeq(parts[1], ",") {
		code, err := ParseCode(name)
		if err != nil {
			if codes == nil || strings.Contains(name, "-") { // A plain word after a comma starts the reason.
				mistake = fmt.Errorf("the comment cannot ignore %s: %w", quote(strings.TrimSpace(name)), err)
			}
			return codes, mistake
		}
		codes = append(codes, code)
	}
	// Spaces may also separate codes. The first word that is not a code starts the reason.
	for name := range strings.FieldsSeq(parts[2]) {
		code, err := ParseCode(name)
		if err != nil {
			break
		}
		codes = append(codes, code)
	}
	return codes, nil
}
