package robots

// A Group's rules are two allocations with no pointers in them: one string, and
// sixteen bytes for each rule. Nearly every value is its own pattern and is
// stored once. Any other is stored as its pattern, a newline, and the value.

import (
	"strings"
	"sync"
)

// A compiledRule's text starts where that of the one before it ends.
type compiledRule struct {
	traits traits
	end    uint32 // in Group.text
	line   int32
}

// A compiler is a Group in the making. Its buffers are reused.
type compiler struct {
	text  []byte
	rules []compiledRule
}

var compilers = sync.Pool{New: func() any { return new(compiler) }}

func newCompiler() *compiler { return compilers.Get().(*compiler) }

func (c *compiler) add(r Rule) {
	t := traitsOf(r.Pattern)
	if t&hasOdd != 0 || !canMatch(r.Pattern) {
		start := len(c.text)
		c.text = appendPattern(c.text, r.Pattern)
		if compiled := c.text[start:]; string(compiled) == r.Pattern {
			c.text = c.text[:start]
		} else {
			t = traitsOf(compiled) | isRespelt
			if len(compiled) == 0 {
				t |= isImpossible
			}
			c.text = append(c.text, '\n')
		}
	}
	if r.Allow {
		t |= isAllow
	}
	c.text = append(c.text, r.Pattern...)
	c.rules = append(c.rules, compiledRule{t, uint32(len(c.text)), int32(r.Line)})
}

// finish returns the Group, and gives c back to the pool.
func (c *compiler) finish() *Group {
	g := &Group{text: string(c.text), rules: exactCopy(c.rules)}
	c.text, c.rules = c.text[:0], c.rules[:0]
	compilers.Put(c)
	return g
}

// NewGroup compiles rules that do not come from a file's Allow and Disallow
// lines, such as the paths of an extension. It skips those with no pattern.
func NewGroup(rules []Rule) *Group {
	c := newCompiler()
	for _, r := range rules {
		if r.Pattern != "" {
			c.add(r)
		}
	}
	return c.finish()
}

// ruleText returns all that is stored for rule i.
func (g *Group) ruleText(i int) string {
	var start uint32
	if i > 0 {
		start = g.rules[i-1].end
	}
	return g.text[start:g.rules[i].end]
}

func (g *Group) pattern(i int) pattern {
	text := g.ruleText(i)
	if g.rules[i].traits&isRespelt != 0 {
		text = text[:strings.IndexByte(text, '\n')]
	}
	return pattern(text)
}

// rule returns rule i as it was written.
func (g *Group) rule(i int) Rule {
	r, text := &g.rules[i], g.ruleText(i)
	if r.traits&isRespelt != 0 {
		text = text[strings.IndexByte(text, '\n')+1:]
	}
	return Rule{Allow: r.traits&isAllow != 0, Pattern: text, Line: int(r.line)}
}
