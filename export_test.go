package robots

import "fmt"

// Strategies returns a function that searches g for a URL in every way that it
// can be searched, whatever its size, and reports if they do not agree.
func Strategies(g *Group) func(url string) error {
	g.compileOnce.Do(g.compile)
	ix := g.buildIndex()
	return func(url string) error {
		var r respeller
		rest, refusal := cutOrigin(url)
		if refusal.Refused() || r.respell(splitQuery(rest)).Refused() {
			return nil
		}
		path, decoded, has := r.targetParts(r.written)
		t := &target{path, decoded, has.lacked()}
		want := g.search(t, progress{}, g.indexIfDue()).best
		if got, ok := g.glance(t); ok && got != want {
			return fmt.Errorf("at a glance: rank %x, want %x", got, want)
		}
		for _, ix := range []*index{nil, ix} {
			for _, spent := range []int64{-1 << 62, searchBudget + 1} {
				if got := g.search(t, progress{spent: spent}, ix).best; got != want {
					return fmt.Errorf("indexed %t, swept %t: rank %x, want %x", ix != nil, spent > 0, got, want)
				}
			}
		}
		return nil
	}
}

// Built reports which of its lazy parts g has.
func Built(g *Group) (index, sweepers bool) { return g.index.value.Load() != nil, g.sweepers != nil }

// BuildIndex and BuildSweepers give g its lazy parts now.
func BuildIndex(g *Group)    { g.compileOnce.Do(g.compile); g.index.value.Store(g.buildIndex()) }
func BuildSweepers(g *Group) { g.sweep(&target{}, func(int) {}) }
