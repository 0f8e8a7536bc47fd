// Package mistyped finds the known crawler that a misspelt name was meant for.
package mistyped

import (
	"slices"
	"strings"

	"github.com/robots/robots/crawlers"
	"github.com/robots/robots/internal/agent"
	"github.com/robots/robots/internal/spell"
)

// Crawler returns the known crawler that name is a misspelling of. For example, it returns
// GPTBot for "GTPBot", and Google-Extended for "Google Extended".
//
// Thousands of real crawlers are not in the table, and Pingbot is not a typo for Bingbot.
// So the first letter must be right, and apart from its separators the name may have only
// one typo. In a short token, that typo must be two swapped letters or an added "s".
func Crawler(name string) (crawlers.Crawler, bool) {
	name = agent.Fold(name)
	if known, ok := crawlers.Lookup(name); ok && agent.Fold(known.Token) == name {
		return crawlers.Crawler{}, false
	}
	typed := separators.Replace(name)
	if i := slices.Index(bareTokens, typed); i >= 0 {
		return table[i], true
	}
	for i, token := range bareTokens {
		if typed != "" && typed[0] == token[0] && spell.Within(1, typed, token) &&
			(len(token) >= longToken || typed == token+"s" || sameLetters(typed, token)) {
			return table[i], true
		}
	}
	return crawlers.Crawler{}, false
}

// longToken is the length from which two real crawlers seldom differ by one letter.
const longToken = 8

var separators = strings.NewReplacer(" ", "", "\t", "", "-", "", "_", "", ".", "")

var table = slices.Collect(crawlers.All())

// bareTokens holds the token of each row of table, in lower case and without separators.
var bareTokens = func() (bare []string) {
	for _, c := range table {
		bare = append(bare, separators.Replace(agent.Fold(c.Token)))
	}
	return bare
}()

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
