package lint

import "github.com/robots/robots"

// A policy is the rules of all the groups that some crawlers obey.
type policy struct {
	file   *robots.File
	agent  string // one of those crawlers
	groups []*group
	work   *budget

	// Set by compile.
	entries   []*entry
	set       *ruleSet
	wildcards int // rules that the matcher may have to try on any URL

	matcher *robots.Group // set by judge
}

// compile readies the policy for questions, and reports whether the budget allowed it.
func (p *policy) compile() bool {
	if p.set != nil || p.work.exhausted() {
		return p.set != nil
	}
	for _, g := range p.groups {
		p.entries = append(p.entries, g.entries...)
	}
	p.work.spend(len(p.groups) + compileCost)
	for _, e := range p.entries {
		p.work.spend(compileCost + len(e.Pattern))
		if !e.plain {
			p.wildcards++
		}
	}
	p.set = newRuleSet(p.entries, p.work)
	return true
}

// judge asks the matcher about url. It reports false if the budget does not
// allow that, or if the matcher refuses url.
func (p *policy) judge(url string) (robots.Decision, bool) {
	if !p.compile() || len(url) > robots.MaxURLSize {
		return robots.Decision{}, false
	}
	if !p.work.spend(exampleCost + len(url) + len(p.agent) + p.wildcards*(1+len(url)/bytesPerStep)) {
		return robots.Decision{}, false
	}
	if p.matcher == nil {
		p.matcher = p.file.Group(asAgent(p.agent))
	}
	decision := p.matcher.Explain(url)
	return decision, !decision.Reason.Refused()
}
