package robots

// The grouper says which User-agent lines a line falls under, and File.Group
// gathers one crawler's share of a file.
//
// A group is User-agent lines and the rules after them. A run is User-agent lines
// with no record between them, and the delays and other records after those:
//
//	User-agent: a    group 1, run 1
//	Crawl-delay: 5   group 1, run 1
//	User-agent: b    group 1, run 3
//	Disallow: /x     group 1, run 3
//	User-agent: c    group 5, run 5

import (
	"slices"
	"sync/atomic"

	"github.com/robots/robots/internal/agent"
)

// A File is a parsed robots.txt. It is immutable and safe for concurrent use.
// The zero File is an empty one, which allows everything.
//
// A File can be stored with encoding/json or encoding/gob; see [File.MarshalJSON].
type File struct {
	excerpt
	agents    []int32     // These are the indexes of the User-agent tokens.
	byName    *agentIndex // This is nil unless there are manyAgents.
	truncated bool
}

// newFile copies tokens out of the lexer's buffer.
func newFile(text string, tokens []token, truncated bool) *File {
	agents := make([]int32, 0, manyAgents)
	for i, t := range tokens {
		if t.kind() == KindUserAgent {
			agents = append(agents, int32(i))
		}
	}
	f := &File{excerpt: excerpt{text, append([]token(nil), tokens...)}, agents: append([]int32(nil), agents...), truncated: truncated}
	if len(agents) >= manyAgents {
		f.byName = new(agentIndex)
	}
	return f
}

// Truncated reports whether the file was longer than [MaxSize].
func (f *File) Truncated() bool { return f.truncated }

// A rule ends the User-agent lines of a group. Those of a run also end at a delay
// or an other record.
func endsGroup(t token) bool { return t.isRule() }
func endsRun(t token) bool   { return t.isRule() || t.kind() == KindCrawlDelay || t.kind() == KindOther }

// under returns the tokens between User-agent line i and the next. Those above
// the first are under line -1.
func (f *File) under(i int) []token {
	start, end := 0, len(f.tokens)
	if i >= 0 {
		start = int(f.agents[i]) + 1
	}
	if i+1 < len(f.agents) {
		end = int(f.agents[i+1])
	}
	return f.tokens[start:end:end]
}

// lastAgent returns the last User-agent line of the group or the run that line i
// is in. All that belongs to those lines is under that one.
func (f *File) lastAgent(i int, ends func(token) bool) int {
	for i+1 < len(f.agents) && !slices.ContainsFunc(f.under(i), ends) {
		i++
	}
	return i
}

// Group returns the rules for one crawler. With several agents, it returns the
// rules of the first that the file names, and ignores the others: Group("A", "B")
// means "A's rules or, if A has none, B's". It does not mean "obey both". To obey
// both, get a Group for each:
//
//	for _, name := range []string{"CCBot", "GPTBot"} {
//		allowed = allowed && file.Group(name).Allowed(url)
//	}
//
// Each agent is a product token, such as "ExampleBot", or a User-Agent header that
// holds one. All the groups that name the chosen agent merge. If the file names
// none of the agents, the "*" groups apply.
//
// Pass the token if you know it, bare and on its own: "ExampleBot,Other" and a name
// in quotes are other names, which few files ban. A browser's header does not say
// who the crawler is. If any agent is one, the Group allows nothing, with the
// reason [BrowserAgent].
//
// The result is never nil. Keep it for all of the site's URLs, since each Group
// compiles its own rules.
func (f *File) Group(agents ...string) *Group {
	name, naming, ok := f.choose(agents, make([]int, 0, 8))
	g := &Group{agent: name, refused: !ok}
	var own []token
	run, group := -1, -1 // Several lines of one run, or of one group, may name the crawler.
	for _, i := range naming {
		if i > run {
			run = f.lastAgent(i, endsRun)
			g.delay, g.hasDelay = f.longestDelay(f.under(run), g.delay, g.hasDelay)
		}
		if i > group {
			if group = f.lastAgent(run, endsGroup); own == nil {
				own = f.under(group)
			} else {
				own = append(own, f.under(group)...)
			}
		}
	}
	if g.written = (&excerpt{f.text, own}); f.pinsTooMuch(own) {
		g.compile()
	}
	return g
}

// maxPinned is how many bytes of its File a Group may keep alive, apart from the
// lines of its own rules. Below that, copying them can wait for its second verdict.
const maxPinned, tokenSize = 16 << 10, 8

func (f *File) pinsTooMuch(own []token) bool {
	unneeded, last := len(f.text)+tokenSize*(len(f.tokens)+len(f.agents)), 0
	for i := 0; i < len(own) && unneeded > maxPinned; last, i = own[i].end(), i+1 {
		if own[i].hasPattern() {
			unneeded -= min(len("\r\nDisallow: ")+len(f.value(own[i])), own[i].end()-last) + tokenSize
		}
	}
	return unneeded > maxPinned
}

// AgentLines returns the numbers of the User-agent lines whose groups
// [File.Group] merges for agents. Crawlers with the same lines are treated
// alike, and this call compiles nothing.
func (f *File) AgentLines(agents ...string) []int {
	_, lines, _ := f.choose(agents, nil)
	for n, i := range lines {
		lines[n] = f.tokens[f.agents[i]].line()
	}
	return lines
}

// choose picks the name that the crawler goes by in f, and appends to naming the
// index of each User-agent line that names it. It reports false for a refused agent.
func (f *File) choose(agents []string, naming []int) (string, []int, bool) {
	if slices.ContainsFunc(agents, agent.IsBrowser) {
		return "", nil, false
	}
	isNamed := func(name string) bool {
		naming = f.appendNaming(naming, agent.NewName(name))
		return len(naming) > 0
	}
	for _, given := range agents {
		for _, name := range agent.AppendNames(make([]string, 0, 4), given) {
			if isNamed(name) {
				return name, naming, true
			}
		}
		if agent.IsHeader(given) {
			if name := agent.Find(given, f.agentValues()); name != "" && isNamed(name) {
				return name, naming, true
			}
		}
	}
	if isNamed(agent.Everyone) {
		return agent.Everyone, naming, true
	}
	return "", nil, true
}

// A file with manyAgents gets an index on the lookup numbered lookupsBeforeIndex,
// by when scanning has cost a few times as much as sorting. BenchmarkGroup shows both.
const manyAgents, lookupsBeforeIndex = 64, 128

// An agentIndex is built by one caller, and the others scan meanwhile.
type agentIndex struct {
	lookups atomic.Int32
	built   atomic.Pointer[agent.Index]
}

func (f *File) appendNaming(naming []int, name agent.Name) []int {
	if f.byName != nil {
		if built := f.byName.built.Load(); built != nil {
			return append(naming, built.Naming(name)...)
		}
		if f.byName.lookups.Add(1) == lookupsBeforeIndex {
			f.byName.built.Store(agent.NewIndex(f.agentValues()))
		}
	}
	for i, at := range f.agents {
		if name.In(f.value(f.tokens[at])) {
			naming = append(naming, i)
		}
	}
	return naming
}

func (f *File) agentValues() []string {
	values := make([]string, len(f.agents))
	for i, at := range f.agents {
		values[i] = f.value(f.tokens[at])
	}
	return values
}
