package ext

import (
	"slices"

	"github.com/robots/robots/internal/ascii"
)

// A kind is a family of preference records, among whose lines the longest path wins.
type kind uint8

const (
	usageKind  kind = iota // Content-Usage
	signalKind             // Content-Signal
	ruleKind               // DisallowAITraining and AllowAITraining
	numberOfKinds
)

// kindOf returns numberOfKinds for a key that states no preference.
func kindOf(key string) kind {
	switch {
	case ascii.EqualFold(key, contentUsage):
		return usageKind
	case ascii.EqualFold(key, contentSignal):
		return signalKind
	case ascii.EqualFold(key, disallowTraining) || isAllowTraining(key):
		return ruleKind
	}
	return numberOfKinds
}

func isAllowTraining(key string) bool { return ascii.EqualFold(key, allowTraining) }

// IsPreference reports whether a record with this key, in any case, states an AI
// preference: Content-Usage, Content-Signal, DisallowAITraining or AllowAITraining.
func IsPreference(key string) bool { return kindOf(key) < numberOfKinds }

// Labels returns the labels that are defined for a Content-Usage or a
// Content-Signal record, as that record spells them. For any other key it returns nil.
func Labels(key string) []string {
	switch kindOf(key) {
	case usageKind:
		return []string{Training, Search, AIUse}
	case signalKind:
		return []string{"ai-train", Search, AIInput, "use"}
	}
	return nil
}

// impliedRefusals maps a label to the other uses that a no under that label forbids. All
// but the first are from draft-ietf-aipref-vocab-01 to -04, and sites still use them.
var impliedRefusals = map[string][]string{
	AIUse:         {AIInput},
	"train-genai": {Training},
	"ai-output":   {AIUse, AIInput},
	"ai":          {Training, AIUse, AIInput},
	"bots":        {Training, AIUse, AIInput},
	"all":         {Training, AIUse, AIInput},
}

// Successors returns the current labels that replace an older draft's label, such as
// "train-genai". They are spelt as the record with this key spells them. For any other
// label it returns nil.
func Successors(key, label string) (labels []string) {
	if label = useOf(label); label == AIUse {
		return nil
	}
	for _, current := range Labels(key) {
		if slices.Contains(impliedRefusals[label], useOf(current)) {
			labels = append(labels, current)
		}
	}
	return labels
}

// useOf returns the canonical spelling of a label.
func useOf(label string) string {
	switch label = ascii.ToLower(label); label {
	case "ai-train", "ai-training", "train", "training":
		return Training
	}
	return label
}

// isWrongLabel reports whether label names a known use, but is not a label of the record
// with this key, as in "Content-Usage: ai-train=y". A crawler that knows only the record's
// own labels would miss it. Such a label can forbid a use, but cannot permit one.
func isWrongLabel(key, label string) bool {
	use := useOf(label)
	return (use == Training || use == AIInput || use == AIUse) && !slices.Contains(Labels(key), label)
}
