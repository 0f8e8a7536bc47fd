package ext

// This file parses the value of a preference record or header into statements.

import (
	"errors"
	"regexp"
	"strings"

	"github.com/dunglas/httpsfv"

	"github.com/robots/robots/internal/ascii"
)

// parsePreference reads a record for whose key [IsPreference] is true. If the record is
// malformed, it returns an error along with the statements that it could read.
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

// parseUsage reads a Content-Usage dictionary. If a value is neither y nor n, it returns
// an error along with the statements. Text that is not an RFC 9651 dictionary gives no
// statements.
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
			if !isWrongLabel(contentUsage, label) {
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

// parseSignal reads Content-Signal's labels. They have no specified grammar, so every
// label=value counts, even if another part is malformed and causes an error. A repeated
// label gives one statement, in which a no wins over a yes.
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
			if !isWrongLabel(contentSignal, m[1]) {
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
