package robots

// Which User-agent lines name a crawler?

import (
	"slices"
	"strings"

	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/ascii"
)

// A file with more records than manyRecords gets an agentIndex on the lookup
// numbered lookupsBeforeIndex, by when scanning has cost about as much as
// sorting. BenchmarkGroup shows both.
const (
	manyRecords        = 64
	lookupsBeforeIndex = 128
)

// AgentLines returns the numbers of the User-agent lines whose groups
// [File.Group] merges for agents. Crawlers with the same lines are treated
// alike, and this call compiles nothing.
func (f *File) AgentLines(agents ...string) []int {
	_, lines, _ := f.choose(agents, nil)
	for i, r := range lines {
		lines[i] = int(f.records[r].line)
	}
	return lines
}

// choose picks the name that the crawler goes by in f, and appends to naming
// the index of each record that names it. It reports false for a refused agent.
func (f *File) choose(agents []string, naming []int) (string, []int, bool) {
	var chosen string
	for _, given := range agents {
		name, ok := agent.Name(given)
		if !ok {
			return "", nil, false
		}
		if len(naming) > 0 || name == "" {
			continue
		}
		chosen, naming = name, f.appendNaming(naming, name)
		if word, ok := agent.FirstWord(name); ok && len(naming) == 0 {
			chosen, naming = word, f.appendNaming(naming, word)
		}
	}
	if len(naming) == 0 {
		chosen, naming = "*", f.appendNaming(naming, "*")
	}
	if len(naming) == 0 {
		chosen = ""
	}
	return chosen, naming, true
}

// names reports whether a value that starts with a crawler's name, and goes on
// with rest, names that crawler: FooBot/1.2 names FooBot, and FooBot2 does not.
// Only a blank may follow the "*" of the default group.
func names(name, rest string) bool {
	if name == "*" {
		return rest == "" || rest[0] == ' ' || rest[0] == '\t'
	}
	return rest == "" || !ascii.IsToken(rest[0])
}

// appendNaming appends, in file order, the index of each User-agent record
// that names name.
func (f *File) appendNaming(naming []int, name string) []int {
	if len(f.records) > manyRecords {
		if index := f.byName.get(lookupsBeforeIndex, f.indexAgents); index != nil {
			return index.appendNaming(naming, ascii.ToLower(name))
		}
	}
	for i := range f.records {
		if r := &f.records[i]; r.kind == KindUserAgent {
			if value := f.text(r); ascii.HasPrefixFold(value, name) && names(name, value[len(name):]) {
				naming = append(naming, i)
			}
		}
	}
	return naming
}

// An agentIndex is the User-agent records, sorted so that those that can name a
// crawler are side by side: they share its first token, and start with its name.
type agentIndex []indexedAgent

type indexedAgent struct {
	token, value string // in lower case
	record       int
}

func newIndexedAgent(value string, record int) indexedAgent {
	n := 0
	for n < len(value) && ascii.IsToken(value[n]) {
		n++
	}
	return indexedAgent{value[:n], value, record}
}

func compareAgents(a, b indexedAgent) int {
	if a.token != b.token {
		return strings.Compare(a.token, b.token)
	}
	return strings.Compare(a.value, b.value)
}

func (f *File) indexAgents() *agentIndex {
	lower := ascii.ToLower(f.recordText)
	var index agentIndex
	for i, r := range f.records {
		if r.kind == KindUserAgent {
			index = append(index, newIndexedAgent(lower[r.start:r.end], i))
		}
	}
	slices.SortFunc(index, compareAgents)
	return &index
}

func (index agentIndex) appendNaming(naming []int, name string) []int {
	wanted := newIndexedAgent(name, 0)
	first, _ := slices.BinarySearchFunc(index, wanted, compareAgents)
	for _, a := range index[first:] {
		rest, ok := strings.CutPrefix(a.value, name)
		if !ok || a.token != wanted.token {
			break
		}
		if names(name, rest) {
			naming = append(naming, a.record)
		}
	}
	slices.Sort(naming)
	return naming
}
