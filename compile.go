package robots

// A Group's rules are two allocations with no pointers in them: one string, and
// sixteen bytes for each rule. Nearly every value is its own pattern and is
// stored once. Any other is stored as its pattern, a newline, and the value.

import "strings"

// A compiledRule's text starts where that of the one before it ends.
type compiledRule struct {
	traits traits
	end    uint32 // in Group.text
	line   int32
}

// NewGroup compiles rules that do not come from a file's Allow and Disallow
// lines, such as the paths of an extension. It skips those with no pattern.
func NewGroup(rules []Rule) *Group {
	var text []byte
	compiled := make([]compiledRule, 0, len(rules))
	for _, r := range rules {
		if r.Pattern == "" {
			continue
		}
		text = append(text, r.Pattern...)
		compiled = append(compiled, compiledRule{allowTrait(r.Allow), uint32(len(text)), int32(r.Line)})
	}
	return compile(string(text), compiled)
}

func allowTrait(allow bool) (t traits) {
	if allow {
		t = isAllow
	}
	return t
}

// compile makes a Group of rules that so far have only their values in text,
// and no trait but isAllow.
func compile(text string, rules []compiledRule) *Group {
	var rewritten []byte // text[:copied] with patterns put in, if any rule needs one
	var start, copied int
	for i := range rules {
		r := &rules[i]
		value := text[start:r.end]
		t := patternTraits([]byte(value))
		if t&hasOdd != 0 || t&hasPercent != 0 && !keepsEscapes([]byte(value)) || !canMatch(value) {
			var buffer [256]byte
			if p := appendPattern(buffer[:0], value); string(p) != value {
				if rewritten == nil {
					rewritten = make([]byte, 0, len(text)+len(text)/4+len(p))
				}
				rewritten = append(append(append(rewritten, text[copied:start]...), p...), '\n')
				t, copied = patternTraits(p)|isRespelt, start
			}
		}
		start = int(r.end)
		r.traits |= t
		r.end += uint32(len(rewritten) - copied)
	}
	if rewritten != nil {
		text = string(append(rewritten, text[copied:]...))
	}
	return &Group{text: text, rules: rules}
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
