package web

// A button that changes many lines first asks for a proposal, which the page shows
// before it changes the draft.

import (
	"errors"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/audit"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/edit"
	"github.com/robots/robots/internal/urlpath"
)

type proposal struct {
	Text    string   `json:"text"`
	Effects []string `json:"effects,omitempty"` // on crawlers, the worst first
}

func propose(before, after []byte) proposal {
	p, diff := proposal{Text: newEditable(after).Text}, phrase.NewDiff(before, after)
	for _, passage := range (phrase.Lister{}).Describe(diff) {
		p.Effects = append(p.Effects, passage.Headline)
	}
	p.Effects = append(firstLines(p.Effects, mostExamples), phrase.SideEffects(diff)...)
	return p
}

func (s Source) fixAll(d draft) (proposal, error) {
	file, err := d.bytes()
	return propose(file, s.inPlace(file).Fix(nil, nil)), err
}

type editQuestion struct {
	draft
	Allow   bool     `json:"allow"`
	Purpose string   `json:"purpose"`
	Agents  []string `json:"agents"`
	URL     string   `json:"url"` // empty for the whole site
}

func proposeEdit(q editQuestion) (proposal, error) {
	file, err := q.bytes()
	if err != nil {
		return proposal{}, err
	}
	var who edit.Who
	if q.Purpose != "" {
		who = edit.ParseWho(q.Purpose)
	}
	for _, name := range q.Agents {
		who.Names = append(who.Names, audit.NewCrawler(name).Token())
	}
	var patterns []string
	if q.URL != "" {
		patterns = []string{urlpath.Split(q.URL).AsPattern() + "$"}
	}
	apply := edit.Block
	if q.Allow {
		apply = edit.Allow
	}
	edited, err := apply(file, who, patterns...)
	if err != nil {
		return proposal{}, err
	}
	before, after := robots.ParseBytes(file), robots.ParseBytes(edited)
	var note string
	for _, name := range q.Agents {
		c := audit.NewCrawler(name)
		// No rule can close /robots.txt, and a header may go by another of its words.
		if group := c.Group(after); q.URL != "" && group.Allowed(q.URL) != q.Allow {
			return proposal{}, errors.New("a rule for this URL would not change its verdict")
		} else if q.URL != "" && group.Agent() != c.Group(before).Agent() {
			note = "A crawler obeys only one group, so its new group repeats the rules that it obeyed before."
		}
	}
	if q.Allow && q.URL == "" {
		note = "This opens every page to them, even those that the * group closes. To take back a Block, use Undo instead."
	}
	p := propose(file, edited)
	if note != "" {
		p.Effects = append(p.Effects, note)
	}
	return p, nil
}
