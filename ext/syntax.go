package ext

// From the value of a preference record or header to its statements.

import (
	"errors"
	"regexp"
	"strings"

	"github.com/dunglas/httpsfv"

	"github.com/robots/robots/internal/ascii"
)

// parsePreference reads a record whose key [IsPreference]. An error comes with
// whatever the record still states.
func parsePreference(key, value string) (path string, statements []Statement, err error) {
	path, labels := cutPath(value)
	switch kindOf(key) {
	case usageKind:
		statements, err = parseUsage(labels)
	case signalKind:
		statements, err = parseSignal(labels)
	case ruleKind:
		path, statements = value, []Statement{{Use: Training, Answer: No}}
		if isAllowTraining(key) {
			statements[0].Answer = Yes
		}
	}
	return path, statements, err
}

// cutPath splits a record's value into its path, if it has one, and its labels.
func cutPath(value string) (path, labels string) {
	if !strings.HasPrefix(value, "/") && !strings.HasPrefix(value, "*") {
		return "", value
	}
	if i := strings.IndexAny(value, " \t"); i >= 0 {
		return value[:i], strings.TrimSpace(value[i:])
	}
	return value, ""
}

// parseUsage reads a Content-Usage dictionary. An error comes with whatever the
// dictionary still states, which is nothing if it is not RFC 9651.
func parseUsage(labels string) ([]Statement, error) {
	dictionary, err := httpsfv.UnmarshalDictionary([]string{labels})
	if err != nil {
		return nil, errors.New("want lower-case labels with commas between them and no space around =, such as train-ai=n, search=y")
	}
	var statements []Statement
	for _, label := range dictionary.Names() {
		member, _ := dictionary.Get(label)
		item, _ := member.(httpsfv.Item)
		token, _ := item.Value.(httpsfv.Token)
		s := Statement{Use: useOf(label), Value: string(token)}
		switch token {
		case "y":
			if !isForeign(contentUsage, label) {
				s.Answer = Yes
			}
		case "n":
			s.Answer = No
		default:
			err = errors.New("only the values y and n count, as in train-ai=n")
		}
		statements = append(statements, s)
	}
	return statements, err
}

var signalSyntax = regexp.MustCompile(`([\w.-]+) ?= ?["'“”‘’]?([\w.-]*\w)"?`)

// parseSignal reads Content-Signal's labels. They have no grammar, so every
// label=value counts, even beside a mistake that the error reports. A repeated
// label gives one statement, the strongest.
func parseSignal(labels string) (statements []Statement, err error) {
	labels = ascii.ToLower(plainSpaces(labels))
	if labels == "" || strings.Trim(signalSyntax.ReplaceAllString(labels, ""), " ,;") != "" {
		err = errors.New("want labels such as search=yes, ai-train=no")
	}
	index := make(map[string]int)
	for _, m := range signalSyntax.FindAllStringSubmatch(labels, -1) {
		s := Statement{Use: useOf(m[1]), Value: m[2]}
		switch {
		case s.Value == "yes" || s.Value == "y":
			if !isForeign(contentSignal, m[1]) {
				s.Answer = Yes
			}
		case s.Value == "no" || s.Value == "n":
			s.Answer = No
		case s.Use == Training || s.Use == Search || s.Use == AIInput:
			err = errors.New("only the values yes and no count, as in ai-train=no")
		}
		if i, repeated := index[s.Use]; !repeated {
			index[s.Use] = len(statements)
			statements = append(statements, s)
		} else if s.Answer > statements[i].Answer {
			statements[i] = s
		}
	}
	return statements, err
}

// parseReservation reads TDMRep's header. A 0 reserves no rights, but grants none either.
func parseReservation(list string) ([]Statement, error) {
	for value := range strings.SplitSeq(list, ",") {
		if strings.Trim(value, " \t\"") == "1" {
			return []Statement{{Use: Training, Answer: No, Value: "1"}}, nil
		}
	}
	return nil, nil
}
