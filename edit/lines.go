package edit

// From a plan to the splices that carry it out.

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/lint"
)

func (p *planner) patch(src []byte) (patch lint.Patch) {
	for _, group := range p.file.Groups {
		patch = append(patch, p.splicesIn(group)...)
	}
	var lines []string
	for _, body := range p.bodies {
		lines = slices.Concat(lines, []string{""}, p.agentsOf[body], strings.Split(body, "\n"))
	}
	if lines != nil {
		patch = append(patch, appendix(src, lines[1:]...))
	}
	return patch
}

func (p *planner) splicesIn(group *outline.Group) (patch lint.Patch) {
	added := distinct(p.added[group])
	hasAgent, keepsRule, lastRule := map[int]bool{}, false, 0 // The keys are runs.
	for _, d := range group.Lines {
		if isRule(d) && d.Value == "" && added != nil { // It no longer says what the group does.
			p.removed[d.Line] = true
		}
		if isRule(d) {
			keepsRule, lastRule = keepsRule || !p.removed[d.Line], d.Line
		}
		hasAgent[d.Run] = hasAgent[d.Run] || isAgent(d) && !p.removed[d.Line]
	}
	// Only the last group can be without a rule, and it would take on those of a new one.
	if added == nil && !keepsRule && (group.HasRule || p.bodies != nil) {
		added = []string{"Disallow:"}
		if group.HasRule {
			added[0] = p.openRule()
		}
	}
	for i, d := range group.Lines {
		// The records of a run that has lost its agents would fall to the run above.
		isOrphan := !hasAgent[d.Run] && (d.Kind == robots.KindCrawlDelay || d.Kind == robots.KindOther && !outline.IsForWholeFile(d))
		splice := lint.Splice{Line: d.Line + 1}
		if p.removed[d.Line] || isOrphan {
			splice = lint.Splice{Line: d.Line, Remove: 1}
			if _, comment, ok := strings.Cut(d.Text, "#"); ok {
				splice.Insert = []string{"#" + comment}
			}
		}
		// Blocks with no rule look like groups of their own, so each gets the lines.
		endsBlock := !group.HasRule && (d.Line == group.End() || p.added[group] != nil && endsRun(group.Lines[i:]))
		if d.Line == lastRule || endsBlock {
			splice.Insert = append(splice.Insert, added...)
		}
		if splice.Remove > 0 || splice.Insert != nil {
			patch = append(patch, splice)
		}
	}
	return patch
}

// endsRun reports whether the first of some lines is the last record of its run, and another run follows.
func endsRun(lines []robots.Directive) bool {
	isRecord := func(d robots.Directive) bool {
		return isAgent(d) || d.Kind == robots.KindCrawlDelay || d.Kind == robots.KindOther
	}
	if !isRecord(lines[0]) {
		return false
	}
	next := slices.IndexFunc(lines[1:], isRecord)
	return next >= 0 && lines[1+next].Run != lines[0].Run
}
