// Package agent finds a crawler's name in what a caller passes as its agent.
package agent

import (
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// Name returns the crawler's name in agent, which is a product token or a whole
// User-Agent header: "Mozilla/5.0 (compatible; FooBot/1.2)" is FooBot.
// It reports false for a browser's header, which does not say who is crawling.
func Name(agent string) (name string, ok bool) {
	const marker = "compatible;"
	name = strings.TrimSpace(agent)
	if i := ascii.IndexFold(name, marker); i >= 0 {
		name = name[i+len(marker):]
	} else if ascii.HasPrefixFold(name, "mozilla/") {
		return "", false
	}
	for i := range len(name) {
		if c := name[i]; c == '/' || c == '(' || c == ')' || c == ';' {
			name = name[:i]
			break
		}
	}
	return strings.TrimSpace(name), true
}

// FirstWord returns what a name with spaces is tried as when nothing names it.
func FirstWord(name string) (word string, ok bool) {
	for i := range len(name) {
		if name[i] == ' ' || name[i] == '\t' {
			return name[:i], true
		}
	}
	return name, false
}
