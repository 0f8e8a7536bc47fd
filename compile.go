package robots

// Compiling gives each rule its traits and its pattern. Nearly every value is
// its own pattern, so only the others are stored a second time.
//
// A broad crawl asks many sites for a single URL. So a Group is compiled for its
// second verdict, and the first makes do with a glance at the values.

// bestAtFirst searches a Group that may not be compiled yet.
func (g *Group) bestAtFirst(t *target) rank {
	if !g.asked.Swap(true) {
		if best, ok := g.glance(t); ok {
			return best
		}
	}
	g.compileOnce.Do(g.compile)
	return g.search(t, progress{}, nil).best
}

// glance finds the best rule from the values alone. It gives up if one that may
// match needs respelling, or if the search budget runs out.
func (g *Group) glance(t *target) (best rank, ok bool) {
	var second byte
	if len(t.path) > 1 {
		second = t.path[1]
	}
	var s progress
	var end uint32
	for i, r := range g.written.rules {
		value := g.written.text[end:r.end]
		end = r.end
		// Most values go on from their slash with another byte than the path does.
		if len(value) > 1 && value[0] == '/' && value[1] != second && traitsOfByte[value[1]]&notes == 0 {
			continue
		}
		needs := patternTraits([]byte(value))
		if !isOwnPattern(value, needs) {
			return 0, false
		}
		if needs&t.lacks == 0 {
			s = g.tryPattern(i, pattern(value), needs, t, s)
		}
	}
	return s.best, s.spent <= searchBudget
}

// isOwnPattern reports whether a value with the given traits surely compiles to itself.
func isOwnPattern(value string, t traits) bool {
	return canMatch(value) && isRespeltAlready([]byte(value), t)
}

// patternList holds the patterns of a Group's rules that are isRespelt.
type patternList struct {
	text   string
	bounds []uint32 // rule i's is text[bounds[i]:bounds[i+1]]
}

func (g *Group) compile() {
	needs := make([]traits, len(g.written.rules))
	var text []byte
	var bounds []uint32
	var end uint32
	for i, r := range g.written.rules {
		value := g.written.text[end:r.end]
		end = r.end
		if needs[i] = patternTraits([]byte(value)); isOwnPattern(value, needs[i]) {
			continue
		}
		start := len(text)
		text = appendPattern(text, value)
		if needs[i] = patternTraits(text[start:]); needs[i] == impossible || string(text[start:]) == value {
			text = text[:start] // there is nothing to store after all
			continue
		}
		if bounds == nil {
			bounds = make([]uint32, len(needs)+1)
		}
		needs[i] |= isRespelt
		bounds[i], bounds[i+1] = uint32(start), uint32(len(text))
	}
	if g.needs = needs; bounds != nil {
		g.respelt = &patternList{string(text), bounds}
	}
	g.compiled.Store(true)
}

// pattern returns the pattern of rule i, which is not impossible.
func (g *Group) pattern(i int) pattern {
	if g.needs[i]&isRespelt != 0 {
		return pattern(g.respelt.text[g.respelt.bounds[i]:g.respelt.bounds[i+1]])
	}
	return pattern(g.written.value(i))
}
