package crawlers

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
)

// Purposes is a set of the reasons for which a crawler fetches pages.
type Purposes uint8

// The purposes, in the order in which to list them.
const (
	Search   Purposes = 1 << iota // It builds a search engine's index.
	Training                      // What it fetches may train a model.
	AISearch                      // It builds an index for a model's answers.
	User                          // It fetches a page when a person asks.
	Ads                           // It checks or places advertisements.
	Preview                       // It makes the preview of a link that somebody shares.
	Other

	AI         = Training | AISearch | User
	AnyPurpose = Search | AI | Ads | Preview | Other
)

var purposeNames = []string{"search", "training", "ai-search", "user", "ads", "preview", "other"}

// ParsePurpose returns the purpose with a name such as "ai-search".
func ParsePurpose(name string) (Purposes, error) {
	i := slices.Index(purposeNames, ascii.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return 0, fmt.Errorf("unknown purpose; the purposes are %v", AnyPurpose)
	}
	return 1 << i, nil
}

// Each yields the purposes in p, one at a time.
func (p Purposes) Each() iter.Seq[Purposes] {
	return func(yield func(Purposes) bool) {
		for one := Search; one <= Other; one <<= 1 {
			if p&one != 0 && !yield(one) {
				return
			}
		}
	}
}

// String returns the names of the purposes, such as "training, other".
func (p Purposes) String() string {
	var names []string
	for i, name := range purposeNames {
		if p&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
