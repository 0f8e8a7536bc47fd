package lint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/ascii"
	"github.com/robots/robots/internal/spell"
)

// A Code names a kind of finding. [Explain] says what it means.
type Code string

// The codes.
const (
	AgentName           Code = "agent-name"
	BadValue            Code = "bad-value"
	BlankLine           Code = "blank-line"
	BlockedSitemap      Code = "blocked-sitemap"
	BlocksAssets        Code = "blocks-assets"
	BlocksEverything    Code = "blocks-everything"
	ContentType         Code = "content-type"
	EmptyGroup          Code = "empty-group"
	Fragment            Code = "fragment"
	FullURL             Code = "full-url"
	HTML                Code = "html"
	Incomplete          Code = "incomplete"
	InvisibleCharacter  Code = "invisible-character"
	JoinedLines         Code = "joined-lines"
	LongDelay           Code = "long-delay"
	MergedGroups        Code = "merged-groups"
	MisplacedPreference Code = "misplaced-preference"
	MissingColon        Code = "missing-colon"
	Misspelt            Code = "misspelt"
	NoEffect            Code = "no-effect"
	NoLeadingSlash      Code = "no-leading-slash"
	Noindex             Code = "noindex"
	NotARegexp          Code = "not-a-regexp"
	NotUTF8             Code = "not-utf8"
	OutsideGroup        Code = "outside-group"
	Overridden          Code = "overridden"
	ReadAsRule          Code = "read-as-rule"
	Redirect            Code = "redirect"
	Reopens             Code = "reopens"
	RetiredAgent        Code = "retired-agent"
	SensitivePath       Code = "sensitive-path"
	SpaceInPath         Code = "space-in-path"
	Status              Code = "status"
	Template            Code = "template"
	TooLarge            Code = "too-large"
	UnknownAgent        Code = "unknown-agent"
	UnknownLine         Code = "unknown-line"
	WrongLocation       Code = "wrong-location"
)

// An Explanation says what a code means. Its texts are sentences, with code between backquotes.
type Explanation struct {
	Code      Code     `json:"code"`
	Topic     Topic    `json:"topic"`
	Severity  Severity `json:"severity"`             // the usual severity; Mistake describes the exceptions
	OnRequest bool     `json:"on_request,omitempty"` // Check reports its notes only if it is asked to.
	Mistake   string   `json:"mistake"`
	Advice    string   `json:"advice"`
}

// A Topic is a heading under which codes are listed.
type Topic string

// The topics.
const (
	AboutAccess Topic = "Who gets in"
	AboutGroups Topic = "Groups and names"
	AboutPaths  Topic = "Paths"
	AboutLines  Topic = "Lines"
	AboutFile   Topic = "The file and how it is served"
)

// Codes returns every code, in alphabetical order.
func Codes() (codes []Code) {
	for _, c := range checks {
		codes = append(codes, c.code)
	}
	slices.Sort(codes)
	return codes
}

// Explain returns what a code means, and reports whether the code exists.
func Explain(code Code) (Explanation, bool) {
	for _, c := range checks {
		if c.code == code {
			return Explanation{c.code, c.topic, c.severity, c.onRequest, c.mistake, c.advice}, true
		}
	}
	return Explanation{}, false
}

// ParseCode returns the code that a person typed. The error suggests what they meant.
func ParseCode(text string) (Code, error) {
	text = ascii.ToLower(strings.TrimSpace(text))
	if _, ok := Explain(Code(text)); ok {
		return Code(text), nil
	}
	var names []string
	for _, code := range Codes() {
		names = append(names, string(code))
	}
	if nearest, ok := spell.Nearest(text, names); ok {
		return "", fmt.Errorf("unknown code; did you mean %q?", nearest)
	}
	return "", errUnknownCode
}

var errUnknownCode = errors.New(`unknown code; "robots lint -explain all" lists the codes`)
