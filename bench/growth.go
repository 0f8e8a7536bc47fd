package main

// How cost grows with the size of a file of plain rules.

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/robots/robots"
)

type plainShape struct {
	name string
	rule func(r *rand.Rand) string
}

func someRule(r *rand.Rand) string {
	return fmt.Sprintf("/%s/%d/", vocabulary[r.IntN(len(vocabulary))], r.IntN(1e6))
}

var plainShapes = []plainShape{
	{"varied", someRule},
	{"numbered", func(r *rand.Rand) string { return fmt.Sprintf("/p/%d", r.IntN(1e5)) }},
	{"with a long shared prefix", func(r *rand.Rand) string { return strings.Repeat("/catalogue", 8) + someRule(r) }},
	{"ending in `*`", func(r *rand.Rand) string { return someRule(r) + "*" }},
	{"ending in `$`", func(r *rand.Rand) string { return someRule(r) + "$" }},
	{"each a prefix of the next", func(r *rand.Rand) string { return "/" + strings.Repeat("a", 1+r.IntN(700)) }},
	{"repeated", func(r *rand.Rand) string { return "/" + vocabulary[r.IntN(10)] + "/" }},
}

// site writes up to count rules in up to size bytes, and URLs of which half
// match some rule and half look as if they might.
func (p plainShape) site(count, size int) site {
	r := rand.New(rand.NewPCG(3, 3))
	s := site{file: []byte("User-agent: *\n")}
	var rules []string
	for len(rules) < count && len(s.file) < size-200 {
		rules = append(rules, p.rule(r))
		s.file = fmt.Appendf(s.file, "Disallow: %s\n", rules[len(rules)-1])
	}
	for range 128 {
		for _, rule := range []string{rules[r.IntN(len(rules))], p.rule(r)} {
			s.urls = append(s.urls, "https://www.example.com"+strings.TrimRight(rule, "*$"))
		}
	}
	return s
}

// verdicts returns a function that asks about all the site's URLs.
func (s site) verdicts() func() {
	group := s.ours(len(s.urls))
	return func() {
		for _, url := range s.urls {
			group.Allowed(url)
		}
	}
}

func (b bench) growth() {
	b.header("Plain rules", "Verdict, 20 rules", "Verdict, 500 KiB", "Ratio", "Visit, 50 KiB", "Visit, 500 KiB", "Ratio")
	for _, shape := range plainShapes {
		few, tenth, full := shape.site(20, robots.MaxSize), shape.site(1e9, robots.MaxSize/10), shape.site(1e9, robots.MaxSize)
		cost := b.compare(few.verdicts(), full.verdicts(), func() { tenth.ours(urlsPerSite) }, func() { full.ours(urlsPerSite) })
		urls := float64(len(full.urls))
		b.row(shape.name, duration(cost[0]/urls), duration(cost[1]/urls), times(cost[1]/cost[0]),
			duration(cost[2]), duration(cost[3]), times(cost[3]/cost[2]))
	}
}
