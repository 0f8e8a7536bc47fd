package ext

import "slices"

// The uses that the drafts name. Any other label can be asked about too.
const (
	Training = "train-ai" // training a model; "ai-train" and "training" are the same use
	Search   = "search"   // a search index, with links and excerpts
	AIInput  = "ai-input" // input to a model while it answers (Content-Signal)
	AIUse    = "ai-use"   // use by a model (Content-Usage)
)

// An Answer is what a site says about a use. Answers are ordered by strength,
// so max combines them: any no wins, else any yes.
type Answer uint8

// The three answers.
const (
	NotStated Answer = iota
	Yes
	No
)

// String returns "yes", "no" or "not stated".
func (a Answer) String() string {
	switch a {
	case Yes:
		return "yes"
	case No:
		return "no"
	}
	return "not stated"
}

// A Statement is what one line says about one use.
type Statement struct {
	Use    string // the label in lower case, with Training for "ai-train"
	Answer Answer // NotStated for a value that is neither yes nor no, or a yes under another record's label
	Value  string // the label's value, such as "n" or "reference"; empty for TrainingToken's group, DisallowAITraining and AllowAITraining
	Line   int    // the line of robots.txt, or 0 for the HTTP header
	Text   string // the record or header, such as "Content-Usage: /a train-ai=n"
}

// About returns the answer that s gives about a use. A no to [AIUse] is a no to
// [AIInput] too, and a no under an older draft's label is a no to its [Successors].
func (s Statement) About(use string) Answer {
	if use = useOf(use); use == s.Use || s.Answer == No && slices.Contains(impliedRefusals[s.Use], use) {
		return s.Answer
	}
	return NotStated
}

func withSource(statements []Statement, line int, text string) []Statement {
	for i := range statements {
		statements[i].Line, statements[i].Text = line, text
	}
	return statements
}
