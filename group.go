package robots

// The grouper collects records into a File, and File.Group gathers one
// crawler's share of them.
//
// Rules are stored once, in file order, and each User-agent record holds the
// range of them that its group covers:
//
//	User-agent: a    rules [0,2), run 1
//	Crawl-delay: 5                run 1
//	User-agent: b    rules [0,2), run 3
//	Disallow: /x     rule 0
//	Allow: /x/y      rule 1

import (
	"slices"
	"sync"
)

// A File is a parsed robots.txt. It is immutable and safe for concurrent use.
// The zero File is an empty one, which allows everything.
type File struct {
	rules      ruleList
	recordText string
	records    []record
	truncated  bool
	byName     lazy[agentIndex]
}

// A record is any line with a meaning, other than a rule.
type record struct {
	kind       Kind
	line, run  uint32
	start, end uint32 // in File.recordText: the value, or "key:value" for KindOther
	rules      span   // in File.rules: those of the group that the line stands in
}

func (f *File) text(r *record) string { return f.recordText[r.start:r.end] }

// A scope says which User-agent lines the current line falls under.
type scope struct {
	group, run         int  // the lines that started them, or 0
	groupOpen, runOpen bool // would another User-agent line join them?
}

func (s *scope) advance(kind Kind, line int) {
	switch kind {
	case KindAllow, KindDisallow:
		s.groupOpen, s.runOpen = false, false
	case KindCrawlDelay, KindOther:
		s.runOpen = false
	case KindUserAgent:
		if !s.groupOpen {
			s.group = line
		}
		if !s.runOpen {
			s.run = line
		}
		s.groupOpen, s.runOpen = true, true
	}
}

// A grouper is a File in the making. Its buffers are reused, and the File gets
// copies of the exact size.
type grouper struct {
	ruleText, recordText []byte
	rules                []storedRule
	records              []record
	at                   scope
	closed               int // how many records know where their group ends
}

var groupers = sync.Pool{New: func() any { return new(grouper) }}

// readFile groups all that l has to give.
func readFile(l *lexer) *File {
	g := groupers.Get().(*grouper)
	defer groupers.Put(g)
	*g = grouper{ruleText: g.ruleText[:0], recordText: g.recordText[:0], rules: g.rules[:0], records: g.records[:0]}

	for l.next() {
		g.add(l)
	}
	g.closeGroup()
	return &File{
		rules:      ruleList{string(g.ruleText), exactCopy(g.rules)},
		recordText: string(g.recordText),
		records:    exactCopy(g.records),
		truncated:  l.source.truncated(),
	}
}

// add groups the lines that l last lexed.
func (g *grouper) add(l *lexer) {
	for i := 0; i < len(l.tokens); i++ {
		t, line := &l.tokens[i], l.before+i+1
		g.at.advance(t.kind, line)
		switch t.kind {
		case KindAllow, KindDisallow:
			if g.at.group != 0 {
				i += g.addRules(l.text, l.tokens[i:], line) - 1
			}
		case KindUserAgent, KindSitemap, KindCrawlDelay, KindOther:
			if g.at.group == line {
				g.closeGroup()
			}
			g.addRecord(t.kind, l.at(t.key), l.at(t.value), line)
		}
	}
}

// addRules adds the rules that start tokens, skipping blank lines, and
// returns how many tokens that was.
func (g *grouper) addRules(text []byte, tokens []token, line int) (n int) {
	values, rules := slices.Grow(g.ruleText, len(text)), g.rules
	for ; n < len(tokens); n++ {
		t := &tokens[n]
		if t.kind != KindAllow && t.kind != KindDisallow && t.kind != kindBlank {
			break
		}
		if t.value.start == t.value.end {
			continue
		}
		values = appendShort(values, text[t.value.start:t.value.end])
		rules = append(rules, storeRule(t.kind == KindAllow, line+n, len(values)))
	}
	g.ruleText, g.rules = values, rules
	return n
}

// appendShort is append for slices that both have 32 bytes of spare capacity.
// Copying all of those is faster than a call that copies just enough.
func appendShort(dst, src []byte) []byte {
	if len(src) > 32 {
		return append(dst, src...)
	}
	to, from := (*[32]byte)(dst[len(dst):len(dst)+32]), (*[32]byte)(src[:32])
	*(*[16]byte)(to[:16]), *(*[16]byte)(to[16:]) = *(*[16]byte)(from[:16]), *(*[16]byte)(from[16:])
	return dst[:len(dst)+len(src)]
}

func (g *grouper) addRecord(kind Kind, key, value []byte, line int) {
	start := len(g.recordText)
	if kind == KindOther {
		g.recordText = append(append(g.recordText, key...), ':')
	}
	g.recordText = append(g.recordText, value...)
	// Filling the record in place is faster than copying a literal there.
	g.records = append(g.records, record{})
	r := &g.records[len(g.records)-1]
	r.kind, r.line, r.run = kind, uint32(line), uint32(g.at.run)
	r.start, r.end, r.rules.start = uint32(start), uint32(len(g.recordText)), uint32(len(g.rules))
}

func (g *grouper) closeGroup() {
	for ; g.closed < len(g.records); g.closed++ {
		g.records[g.closed].rules.end = uint32(len(g.rules))
	}
}

// exactCopy copies s out of scratch space. Unlike slices.Clone, it never keeps
// that space alive through an empty result.
func exactCopy[T any](s []T) []T {
	copied := make([]T, len(s))
	copy(copied, s)
	return copied
}

// Group returns the rules for a crawler. Each agent is a product token, such as
// "ExampleBot", or a User-Agent header that holds one. Later agents are
// fallbacks: the first that the file names wins, and all the groups that name
// it merge. If none is named, the "*" groups apply.
//
// A browser's header does not say who the crawler is. If any agent is one, the
// Group allows nothing, with the reason [BrowserAgent].
//
// The result is never nil, and does not keep f alive. Keep it, and not just f:
// each Group compiles its own rules.
func (f *File) Group(agents ...string) *Group {
	var few [8]int
	name, naming, ok := f.choose(agents, few[:0])
	if !ok {
		return &Group{refused: true}
	}
	var fewRanges [4]span
	ranges := fewRanges[:0]
	for _, i := range naming {
		// Several lines of one group may name the crawler.
		if r := f.records[i].rules; len(ranges) == 0 || r.start >= ranges[len(ranges)-1].end {
			ranges = append(ranges, r)
		}
	}
	g := &Group{written: f.rules.gather(ranges), agent: name}
	g.delay, g.hasDelay = f.longestDelay(naming)
	return g
}

// Truncated reports whether the file was longer than [MaxSize].
func (f *File) Truncated() bool { return f.truncated }
