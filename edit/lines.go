package edit

// This file turns a plan into the splices that carry it out.

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/outline"
	"github.com/robots/robots/lint"
)

// patch returns the splices that edit the existing groups and append the new ones.
func (p *planner) patch(src []byte) (patch lint.Patch) {
	for _, group := range p.file.Groups {
		patch = append(patch, p.splicesIn(group)...)
	}
	var lines []string
	for _, body := range p.bodies {
		lines = slices.Concat(lines, []string{""}, p.agentsOf[body], strings.Split(body, "\n"))
	}
	if lines != nil {
		patch = append(patch, spliceAtEnd(src, lines[1:]...))
	}
	return patch
}

// splicesIn returns the splices that edit one existing group.
func (p *planner) splicesIn(group *outline.Group) (patch lint.Patch) {
	added := distinct(p.added[group])
	hasAgent, keepsRule, lastRule := map[int]bool{}, false, 0 // hasAgent is keyed by a run's first line.
	for _, d := range group.Lines {
		if outline.IsRule(d) && d.Value == "" && added != nil {
			// An empty rule means "no restrictions", which would mislead next to the new rules.
			p.removed[d.Line] = true
		}
		if outline.IsRule(d) {
			keepsRule, lastRule = keepsRule || !p.removed[d.Line], d.Line
		}
		hasAgent[d.Run] = hasAgent[d.Run] || outline.IsAgent(d) && !p.removed[d.Line]
	}
	// A group with no rule would merge with the group after it. That can happen if the edit removes
	// all its rules, or if it ends the file without a rule and new groups will follow.
	if added == nil && !keepsRule && (group.HasRule || p.bodies != nil) {
		added = []string{"Disallow:"}
		if group.HasRule {
			added[0] = p.openRule()
		}
	}
	for i, d := range group.Lines {
		// If a run loses all its User-agent lines, its records must go too. Otherwise they would
		// apply to the run above.
		isOrphan := !hasAgent[d.Run] && (d.Kind == robots.KindCrawlDelay || d.Kind == robots.KindOther && !outline.IsForWholeFile(d))
		splice := lint.Splice{Line: d.Line + 1}
		if p.removed[d.Line] || isOrphan {
			splice = lint.Splice{Line: d.Line, Remove: 1}
			if _, comment, ok := strings.Cut(d.Text, "#"); ok {
				splice.Insert = []string{"#" + comment}
			}
		}
		// In a group with no rule, each run looks like a group of its own, so each gets the new
		// lines.
		isRunEnd := !group.HasRule && (d.Line == group.End() || p.added[group] != nil && endsRun(group.Lines[i:]))
		if d.Line == lastRule || isRunEnd {
			splice.Insert = append(splice.Insert, added...)
		}
		if splice.Remove > 0 || splice.Insert != nil {
			patch = append(patch, splice)
		}
	}
	return patch
}

// endsRun reports whether lines[0] is the last record of its run, and another run follows.
func endsRun(lines []robots.Directive) bool {
	isRecord := func(d robots.Directive) bool {
		return outline.IsAgent(d) || d.Kind == robots.KindCrawlDelay || d.Kind == robots.KindOther
	}
	if !isRecord(lines[0]) {
		return false
	}
	next := slices.IndexFunc(lines[1:], isRecord)
	return next >= 0 && lines[1+next].Run != lines[0].Run
}
