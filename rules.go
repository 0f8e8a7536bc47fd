package robots

// A Group compiles its rules into a ruleSet, which shares nothing with the File.
// Most rules stand on the line after the last one, and have their value for a
// pattern. Only the others need a remark, which records their line and value:
//
//	line 2  Disallow: /a*b     pattern "/a*b"        remark: rule 0 is on line 2
//	line 3  Disallow: /c       pattern "/c"
//	line 4  Allow: /é          pattern "/%C3%A9"     remark: rule 2 is "/é" on line 4

import (
	"sort"
	"strings"
	"sync"

	"github.com/robots/robots/internal/packed"
	"github.com/robots/robots/internal/traits"
)

// A ruleSet has an entry for each rule, in file order: the traits that it needs,
// and its pattern. A last entry needs nothing, which ends a scan, and its text is
// the list of remarks. The zero ruleSet has no rules.
type ruleSet struct{ list packed.List }

func (s ruleSet) len() int { return max(s.list.Len()-1, 0) }

func (s ruleSet) needs(i int) traits.Set { return traits.Set(s.list.Word(i)) }
func (s ruleSet) pattern(i int) pattern  { return pattern(s.list.Text(i)) }

// A remark is stored as a word, with the rule's index above its line, and the
// value if that is not the pattern.
type remark struct {
	word  uint64
	value string
}

// rule returns rule i as it was written.
func (s ruleSet) rule(i int) Rule {
	remarks := packed.List(s.list.Text(s.len()))
	at := sort.Search(remarks.Len(), func(at int) bool { return int(remarks.Word(at)>>32) > i }) - 1
	after, value := i-int(remarks.Word(at)>>32), remarks.Text(at)
	if after > 0 || value == "" {
		value = s.list.Text(i)
	}
	return Rule{s.needs(i)&traits.Allow != 0, value, int(uint32(remarks.Word(at))) + after}
}

// A compiler is a ruleSet in the making. Its buffers are reused.
type compiler struct {
	rules, packedRemarks packed.Builder
	remarks              []remark
	count, nextLine      int
}

var compilers = sync.Pool{New: func() any { return new(compiler) }}

// newCompiler returns a compiler to which n rules with values must be added. Their
// size is a hint, as growing a large buffer step by step costs more than filling it.
func newCompiler(n, size int) *compiler {
	c := compilers.Get().(*compiler)
	c.rules.Start(n+1, size+size/8)
	c.remarks, c.count, c.nextLine = c.remarks[:0], 0, -1
	return c
}

func (c *compiler) add(r Rule) {
	p, needs, changed := traits.Compile(r.Pattern, r.Allow)
	if changed != "" || r.Line != c.nextLine {
		c.remarks = append(c.remarks, remark{uint64(c.count)<<32 | uint64(uint32(r.Line)), changed})
	}
	c.count, c.nextLine = c.count+1, r.Line+1
	c.rules.Add(uint64(needs), p)
}

func (c *compiler) finish() ruleSet {
	defer compilers.Put(c)
	c.packedRemarks.Start(len(c.remarks), 0)
	for _, o := range c.remarks {
		c.packedRemarks.Add(o.word, o.value)
	}
	clear(c.remarks) // Their values would keep the file's text alive.
	c.rules.Add(0, string(c.packedRemarks.List()))
	return ruleSet{c.rules.List()}
}

func (e *excerpt) compile() ruleSet {
	var n, size int
	for _, t := range e.tokens {
		if t.hasPattern() {
			n, size = n+1, size+t.end()-t.start()
		}
	}
	c := newCompiler(n, size)
	for _, t := range e.tokens {
		if t.hasPattern() {
			c.add(e.rule(t))
		}
	}
	return c.finish()
}

// maxSize returns about how many bytes s takes with its tree and its sweepers.
func (s ruleSet) maxSize() int {
	const perTreeRule, perSweeper, perStar, perMiddleByte = 24, 400, 24, 13
	size, sweeper := len(s.list), 0
	if s.wantsTree() {
		size += perTreeRule * s.len()
	}
	for i := range s.len() {
		if _, middle, _ := strings.Cut(strings.TrimRight(string(s.pattern(i)), "*"), "*"); middle != "" {
			sweeper = max(sweeper, perSweeper) + perStar*(1+strings.Count(middle, "*")) + perMiddleByte*len(middle)
		}
	}
	return size + sweeper
}
