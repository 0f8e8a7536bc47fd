package robots

// The matcher answers for one crawler: it turns a URL into a target (url.go),
// finds the best rule for it (search.go), and says what that means.

import (
	"iter"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A Group is the rules that one crawler obeys on one site. It is immutable and
// safe for concurrent use. The zero Group has no rules, and allows everything.
type Group struct {
	written  ruleList
	refused  bool // the agent was
	hasDelay bool

	// See compile.go. What every verdict reads comes first, to share a cache line.
	compiled    atomic.Bool
	needs       []traits     // for each rule
	respelt     *patternList // nil if no rule is
	asked       atomic.Bool
	compileOnce sync.Once

	index     lazy[index]
	sweepOnce sync.Once
	sweepers  *sweepers

	agent string
	delay time.Duration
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
		for i := range g.written.rules {
			if !yield(g.written.rule(i)) {
				return
			}
		}
	}
}

// A verdict is a Decision before its rule is looked up.
type verdict struct {
	reason Reason
	rule   rank // if reason is Matched
}

func (v verdict) allows() bool {
	return v.rule.allows() || v.reason == NoMatch || v.reason == RobotsTxt
}

func (g *Group) explain(v verdict) Decision {
	d := Decision{Allowed: v.allows(), Reason: v.reason}
	if v.reason == Matched {
		d.Rule = g.written.rule(v.rule.index())
	}
	return d
}

func (g *Group) judgeText(url string) verdict {
	if g.refused {
		return verdict{reason: BrowserAgent}
	}
	// This conversion copies nothing, as long as the compiler can see that the
	// bytes are only read. TestVerdictsDoNotAllocate watches over that.
	path := []byte(guessPath(url))
	if has, plain := plainTraits(path); plain {
		return g.judge(path, path, has)
	}
	rest, refusal := cutOrigin(url)
	if refusal.Refused() {
		return verdict{reason: refusal}
	}
	return g.judgeRespelt(splitQuery(rest))
}

// shortPath is the size of the stack buffer that joins an ordinary path and query.
const shortPath = 192

// judgeURL follows url.URL.RequestURI, without building its string.
func (g *Group) judgeURL(u *url.URL) verdict {
	switch {
	case g.refused:
		return verdict{reason: BrowserAgent}
	case u == nil || u.Scheme != "" && u.Host == "" && u.Opaque == "":
		return verdict{reason: NotURL}
	case u.Opaque != "":
		// It is sent as it stands, so a '#' in it starts no fragment.
		if sent := u.RequestURI(); u.Opaque[0] == '/' && strings.IndexByte(sent, '#') < 0 {
			return g.judgeText(sent)
		}
		return verdict{reason: NotURL}
	}
	mark := ""
	if u.ForceQuery || u.RawQuery != "" {
		mark = "?"
	}
	// u.Path is decoded. Of the bytes that a plain path can have, only '?' and '%'
	// are sent as escapes that respelling would not undo.
	if u.RawPath == "" && len(u.Path)+len(u.RawQuery) < shortPath && strings.IndexByte(u.Path, '?') < 0 && strings.IndexByte(u.Path, '%') < 0 {
		var buffer [shortPath]byte
		path := append(append(append(buffer[:0], u.Path...), mark...), u.RawQuery...)
		if has, plain := plainTraits(path); plain {
			return g.judge(path, path, has)
		}
	}
	switch path := u.EscapedPath(); {
	case len(path)+len(mark)+len(u.RawQuery) > MaxURLSize:
		return verdict{reason: URLTooLong}
	case path != "" && path[0] != '/':
		return verdict{reason: NotURL}
	default:
		return g.judgeRespelt(path, mark, u.RawQuery)
	}
}

// judgeRespelt is the general case. Some servers resolve dot segments and some
// do not, so a path that has them must be allowed both ways.
func (g *Group) judgeRespelt(path, mark, query string) verdict {
	r := respellers.Get().(*respeller)
	defer respellers.Put(r)
	if refusal := r.respell(path, mark, query); refusal.Refused() {
		return verdict{reason: refusal}
	}
	v := g.judge(r.targetParts(r.written))
	if v.allows() && hasDotSegment(r.written) {
		return g.judge(r.targetParts(r.resolve()))
	}
	return v
}

// judge takes the parts of a target, which unlike the struct travel in registers.
func (g *Group) judge(path, decoded []byte, has traits) verdict {
	if string(path) == robotsPath {
		return verdict{reason: RobotsTxt}
	}
	var t target
	t.path, t.decoded, t.lacks = path, decoded, has.lacked()
	var best rank
	if g.compiled.Load() {
		best = g.search(&t, progress{}, g.indexIfDue()).best
	} else {
		best = g.bestAtFirst(&t)
	}
	if best != 0 {
		return verdict{Matched, best}
	}
	return verdict{reason: NoMatch}
}

// Longest returns the longest rules that match url, in file order: more than
// one if they tie, and for a path with dot segments those of both readings. It
// is path matching without the verdict, for records that have paths of their
// own; see [NewGroup]. A URL that is refused matches nothing.
func (g *Group) Longest(url string) []Rule {
	r := respellers.Get().(*respeller)
	defer respellers.Put(r)
	rest, refusal := cutOrigin(url)
	if refusal.Refused() || r.respell(splitQuery(rest)).Refused() {
		return nil
	}
	g.compileOnce.Do(g.compile)
	found := g.longest(r.targetParts(r.written))
	if hasDotSegment(r.written) {
		found = append(found, g.longest(r.targetParts(r.resolve()))...)
	}
	slices.Sort(found)
	var rules []Rule
	for _, i := range slices.Compact(found) {
		rules = append(rules, g.written.rule(i))
	}
	return rules
}
