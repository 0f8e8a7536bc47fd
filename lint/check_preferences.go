package lint

// These checks are about Content-Signal and Content-Usage lines. Owners often mean them for the
// whole site, but like rules they apply only to the agents above them.

import (
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/outline"
)

var preferenceChecks = []check{
	{
		code: MisplacedPreference, topic: AboutAccess, severity: Warning, run: findMisplacedPreferences,
		mistake: "A Content-Signal or Content-Usage line speaks only to the crawlers above it. This one stands above every group, or at the end under one named crawler, or under `*` while an AI crawler has a group of its own. So the crawlers that you meant do not see it. It is a note if the line only says yes.",
		advice:  "Put the line in the `*` group, and in the group of each crawler that is let in.",
	},
}

func isPreference(d robots.Directive) bool {
	return d.Kind == robots.KindOther && ext.Labels(d.Key) != nil
}

func findMisplacedPreferences(p *pass) (findings []Finding) {
	statedIn := func(groups ...*outline.Group) (stated []*outline.Record) {
		for _, g := range groups {
			stated = append(stated, g.Records...)
		}
		return slices.DeleteFunc(stated, func(r *outline.Record) bool { return !isPreference(r.Directive) })
	}
	if !slices.ContainsFunc(p.Lines, isPreference) {
		return nil
	}
	move, general := p.preferenceMover(), statedIn(p.Everyone().Policy.Groups...)
	for _, r := range statedIn(p.Above) {
		findings = append(findings, findingAt(r.Directive, "above every group, the line speaks to no crawler; put it in each group that it is meant for").patchedBy(move(r.Directive)...))
	}
	findings = append(findings, p.strayPreferences(general, move)...)
	for _, own := range p.namedFetchers(crawlers.AI) {
		if len(general) > 0 && len(statedIn(own.Policy.Groups...)) == 0 && own.Policy.MayFetchSome() && !p.isInEmptyGroup(own) {
			findings = append(findings, p.missedPreferences(own, general))
		}
	}
	return findings
}

// missedPreferences reports that a crawler with its own group does not see the preferences for "*",
// which are in general.
func (p *pass) missedPreferences(own *outline.Crawler, general []*outline.Record) Finding {
	f := findingAt(p.At(own.Line), "%s has a group of its own, so the %s for * on line %d does not speak to it; repeat that here", own.Name, general[0].Key, general[0].Line).
		as(Note) // A crawler that misses a permission does no harm.
	var lines []string
	for _, r := range general[:min(len(general), maxCopied)] {
		lines = append(lines, r.String())
		if r.Answer() == ext.No {
			f.Severity = Warning
		}
	}
	if len(lines) < len(general) {
		return f
	}
	return f.patchedBy(insertionAfter(own.Runs[0].End, lines...))
}

// strayPreferences finds the preferences that were added at the end of the file for the whole site,
// but belong to a named crawler's group. The argument general holds the preferences for "*".
func (p *pass) strayPreferences(general []*outline.Record, move func(robots.Directive) Patch) (findings []Finding) {
	if len(p.Groups) == 0 {
		return nil
	}
	group := p.Groups[len(p.Groups)-1]
	stray, areApart := detachedPreferences(group.Lines), true
	if stray == nil && p.endsWithLonePreference(group) {
		stray, areApart = group.Lines[len(group.Lines)-1:], false
	}
	isGeneral := map[string]bool{}
	for _, r := range general {
		isGeneral[ascii.ToLower(r.Key)] = true
	}
	for _, d := range stray {
		f := findingAt(d, "the line speaks only to %s on line %d, not to the whole site; put it in each group that it is meant for", quote(p.At(d.Run).Value), d.Run)
		switch {
		case isGeneral[ascii.ToLower(d.Key)]:
		case areApart:
			findings = append(findings, f.patchedBy(move(d)...))
		default:
			findings = append(findings, f.withoutFix("the line may be meant for that crawler alone"))
		}
	}
	return findings
}

// endsWithLonePreference reports whether a group ends with the file's only preference, straight
// after a ban. A crawler that may fetch nothing has no use for a preference, so it was probably
// meant for others.
func (p *pass) endsWithLonePreference(group *outline.Group) bool {
	if slices.IndexFunc(p.Lines, isPreference) != len(p.Lines)-1 || len(p.Groups) == 1 || len(group.Entries) != 1 {
		return false
	}
	above := p.Lines[len(p.Lines)-2]
	return above.Kind == robots.KindDisallow && above.Value == "/"
}

// detachedPreferences returns the preferences that end a group, after a blank line or a Sitemap.
func detachedPreferences(group []robots.Directive) (stray []robots.Directive) {
	apart, hasRule := false, false
	for i, d := range group[1:] {
		afterBlank := d.Line > group[i].Line+1
		apart = apart || afterBlank || d.Kind == robots.KindSitemap
		switch {
		case needsGroup(d) && afterBlank && outline.IsAgent(group[i]):
			return nil // The file is double-spaced, so a blank line sets nothing apart.
		case outline.IsAgent(d) || needsGroup(d):
			apart, stray, hasRule = false, nil, hasRule || needsGroup(d)
		case apart && hasRule && isPreference(d):
			stray = append(stray, d)
		}
	}
	return stray
}

// preferenceAnchors returns the lines after which to insert a preference for the whole site. Each
// is the last User-agent line of a run, for "*" or for a crawler that may fetch something.
func (p *pass) preferenceAnchors() (ends []int) {
	letIn := map[*outline.Policy]bool{}
	for _, own := range p.Crawlers {
		if _, ok := letIn[own.Policy]; !ok {
			letIn[own.Policy] = own.Policy.MayFetchSome()
		}
		if own.Line != 0 && (letIn[own.Policy] && !p.isInEmptyGroup(own) || own == p.Everyone()) {
			ends = append(ends, own.Runs[0].End)
		}
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

// maxPreferenceCopies is the most groups that a fix puts a preference into.
const maxPreferenceCopies = 30

// preferenceMover returns a function that makes a patch for a misplaced preference. The patch moves
// it into the group of each crawler that may fetch something, and into a new "*" group if the file
// has none.
func (p *pass) preferenceMover() func(robots.Directive) Patch {
	runs, lastRecord := p.preferenceAnchors(), map[int]int{}
	for _, d := range p.Lines {
		if isInstruction(d) {
			lastRecord[d.Group] = d.Line
		}
	}
	return func(d robots.Directive) Patch {
		if len(runs) > maxPreferenceCopies {
			return nil
		}
		patch, text := Patch{removal(d.Line)}, strings.TrimSpace(d.Text)
		if p.Everyone().Line == 0 {
			// The new group must not capture the records below it, or merge with a group above it
			// that has no rule.
			if d.Line != lastRecord[d.Group] || d.Group != 0 && !p.GroupOf(d).HasRule {
				return nil
			}
			patch[0].Insert = []string{everyoneLine, text, emptyRule}
		}
		for _, end := range runs {
			patch = append(patch, insertionAfter(end, text))
		}
		return patch
	}
}
