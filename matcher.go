package robots

// The matcher answers for one crawler. It turns a URL into targets, finds the best
// rule for each (see Group.find), and says what that means.

import (
	"errors"
	"iter"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robots/robots/internal/prefix"
	"github.com/robots/robots/internal/traits"
	"github.com/robots/robots/internal/urlpath"
)

// A Group is the rules that one crawler obeys on one site. It is immutable and
// safe for concurrent use. The zero Group has no rules, and allows everything.
type Group struct {
	// The fields that every verdict reads come first, to share a cache line.
	settled  atomic.Bool // Once this is set, compiled and tree never change, and need no lock.
	refused  bool        // An agent was a browser's header.
	hasDelay bool
	verdicts uint8 // This counts verdicts until all the tables are built.
	tree     *prefix.Tree
	compiled ruleSet

	mu      sync.Mutex // This guards all that is built on demand.
	written *excerpt   // This is nil once the rules are compiled.
	swept   *sweepers

	agent string
	delay time.Duration
}

// NewGroup makes a Group of rules that do not come from a file's Allow and
// Disallow lines, such as the paths of an extension. It skips those with no
// pattern. A Line is any number from 0 to 2³¹-1 that the caller knows a rule by.
func NewGroup(rules []Rule) *Group {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return r.Pattern == "" })
	c := newCompiler(len(rules), 0)
	for _, r := range rules {
		c.add(r)
	}
	return &Group{compiled: c.finish()}
}

// Allowed reports whether the crawler may fetch url, which is an absolute URL
// or a path from the root, with any query. Anything else is not allowed. The
// host is not checked: [Locate] says which file governs a URL.
//
// It does not allocate, apart from pooled scratch space and the Group's lookup
// tables, which early calls build once.
func (g *Group) Allowed(url string) bool { return g.judgeText(url).allows() }

// AllowedURL is [Group.Allowed] for the path and query that net/http would send
// for u. Those can differ from the text that u was parsed from.
func (g *Group) AllowedURL(u *url.URL) bool { return g.judgeURL(u).allows() }

// Explain is [Group.Allowed] with the grounds for the verdict.
func (g *Group) Explain(url string) Decision { return g.explain(g.judgeText(url)) }

// ExplainURL is [Group.AllowedURL] with the grounds for the verdict.
func (g *Group) ExplainURL(u *url.URL) Decision { return g.explain(g.judgeURL(u)) }

// CrawlDelay returns the time to leave between requests, and whether the site
// states one. A site can ask for any length, even centuries.
func (g *Group) CrawlDelay() (time.Duration, bool) { return g.delay, g.hasDelay }

// Agent returns the crawler's name that chose the Group, as the caller spelt it;
// "*" for the default group; or "" if no group applies.
func (g *Group) Agent() string { return g.agent }

// Rules returns the rules that have a value, as written and in file order.
func (g *Group) Rules() iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		rules := g.allRules()
		for i := 0; i < rules.len() && yield(rules.rule(i)); i++ {
		}
	}
}

// Longest returns the longest rules that match url, in file order: more than
// one if they tie, and for a path with dot segments those of both readings. It
// is path matching without the verdict, for records that have paths of their
// own; see [NewGroup]. A URL that is refused matches nothing.
func (g *Group) Longest(url string) (longest []Rule) {
	reader := readers.Get().(*urlpath.Reader)
	defer readers.Put(reader)
	readings, _ := reader.Read(urlpath.Split(url))
	rules := g.allRules()
	var found []int
	for _, r := range readings {
		t := newTarget(r)
		length := g.find(t).rule.length()
		tie := func(i int) {
			if len(rules.pattern(i)) == length {
				found = append(found, i)
			}
		}
		// The best rule is known, and this finds its ties.
		if !rules.scanLength(t, length, tie) {
			rules.sweep(g.sweepers(), t, tie)
		}
	}
	slices.Sort(found)
	for _, i := range slices.Compact(found) {
		longest = append(longest, rules.rule(i))
	}
	return longest
}

// UnmarshalJSON always fails. A Group is not stored, and one decoded from {} would
// allow everything. Store the [File] instead.
func (g *Group) UnmarshalJSON([]byte) error {
	return errors.New("robots: a Group cannot be stored; store its File, and call File.Group again")
}

// A verdict is a Decision before its rule is looked up.
type verdict struct {
	rule    rank     // This is zero if no rule decided.
	written *excerpt // The rule is among these, unless it is a compiled one.
	reason  Reason   // This says why, if no rule decided.
}

func (v verdict) allows() bool { return v.rule.allows() || v.rule == 0 && !v.reason.Refused() }

func (g *Group) explain(v verdict) Decision {
	switch {
	case v.rule == 0:
		return Decision{Allowed: v.allows(), Reason: v.reason}
	case v.written != nil:
		return Decision{v.allows(), Matched, v.written.rule(v.written.tokens[v.rule.index()])}
	}
	return Decision{v.allows(), Matched, g.compiled.rule(v.rule.index())}
}

func (g *Group) judgeText(url string) verdict {
	if g.refused {
		return verdict{reason: BrowserAgent}
	}
	// This conversion copies nothing, as long as the compiler can see that the
	// bytes are only read. TestVerdictsDoNotAllocate watches over that.
	path := []byte(urlpath.Guess(url))
	if has, plain := traits.OfPlain(path); plain && string(path) != robotsPath {
		return g.find(&target{path, path, has.Lacked()})
	}
	return g.judgeReadings(urlpath.Split(url))
}

func (g *Group) judgeURL(u *url.URL) verdict {
	if g.refused {
		return verdict{reason: BrowserAgent}
	}
	path := urlpath.GuessURL(make([]byte, 192), u) // Most paths fit in this much stack.
	if has, plain := traits.OfPlain(path); plain && string(path) != robotsPath {
		return g.find(&target{path, path, has.Lacked()})
	}
	return g.judgeReadings(urlpath.SplitURL(u))
}

var readers = sync.Pool{New: func() any { return new(urlpath.Reader) }}

// judgeReadings is the general case. A URL must be allowed in each of its readings.
func (g *Group) judgeReadings(parts urlpath.Parts) (v verdict) {
	reader := readers.Get().(*urlpath.Reader)
	defer readers.Put(reader)
	readings, refusal := reader.Read(parts)
	v.reason = reasonFor[refusal]
	for _, r := range readings {
		if string(r.Path) == robotsPath {
			v = verdict{reason: RobotsTxt}
		} else if v = g.find(newTarget(r)); !v.allows() {
			break
		}
	}
	return v
}

// A Group with more than manyRules gets a tree on the verdict numbered
// verdictsBeforeTree, so that a short visit never pays for one. BenchmarkRules
// shows what scanning, the tree and building it cost.
const (
	manyRules          = 256
	verdictsBeforeTree = 32
)

// find gives the verdict on one target. Every way to look for the best rule gives the
// same one, so the choice among them is only a matter of speed.
func (g *Group) find(t *target) verdict {
	settled := g.settled.Load()
	if !settled {
		// A broad crawl asks many sites for a single URL, so the first verdict compiles nothing.
		if written := g.prepare(); written != nil {
			if p := written.scan(t); !p.overBudget() {
				return verdict{rule: p.best, written: written}
			}
			g.allRules()
		}
	}
	var p progress
	if settled && g.tree != nil {
		p = g.compiled.walk(g.tree, t)
	} else {
		p = g.compiled.scan(t)
	}
	// If wildcards cost too much one by one, a sweep takes them all at once.
	if p.overBudget() {
		g.compiled.sweep(g.sweepers(), t, func(i int) { p.best = max(p.best, g.compiled.rank(i)) })
	}
	return verdict{rule: p.best}
}

// prepare counts a verdict, and builds what is due by then. For the first verdict it
// returns the rules as they are written. Otherwise it compiles them, and returns nil.
func (g *Group) prepare() (written *excerpt) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.verdicts++; g.verdicts == 1 && g.written != nil {
		return g.written
	}
	g.compile()
	wantsTree := g.compiled.wantsTree()
	if wantsTree && g.verdicts == verdictsBeforeTree && g.tree == nil {
		g.tree = g.compiled.buildTree()
	}
	g.settled.Store(!wantsTree || g.tree != nil)
	return nil
}

func (s ruleSet) wantsTree() bool { return s.len() > manyRules && s.len() <= prefix.MaxRules }

// Compile compiles g's rules now, which its second verdict would otherwise do. From then
// on, g keeps no part of its [File] in memory. Compile returns about how many bytes g can
// come to hold, with the tables that later verdicts may build, for a cache to charge.
func (g *Group) Compile() (size int) { return g.allRules().maxSize() }

// compile lets go of the File. Its caller holds g.mu, or has not yet shared g.
func (g *Group) compile() {
	if g.written != nil {
		g.compiled, g.written = g.written.compile(), nil
	}
}

func (g *Group) allRules() ruleSet {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.compile()
	return g.compiled
}

// sweepers builds the sweepers of a compiled Group, once.
func (g *Group) sweepers() *sweepers {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.swept == nil {
		g.swept = g.compiled.buildSweepers()
	}
	return g.swept
}
