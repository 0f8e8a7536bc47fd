package outline

// A Budget is the number of steps that a check, a diff or an audit may still take. A step is about
// one comparison of two short rules.
//
// Comparing rules with each other takes quadratic time at worst, so the work needs a limit.
// Counting steps gives the same result on every run, which a deadline would not.
type Budget int64

// The costs were set with package lint's BenchmarkCheck and BenchmarkDiff.
const (
	fullBudget   = 25_000_000
	compileCost  = 40 // to sort or compile one rule
	exampleCost  = 40 // to make one URL, judge it and keep the result
	recordCost   = 12 // to compare one record
	bytesPerStep = 8
)

// NewBudget returns a full budget.
func NewBudget() *Budget { return new(Budget(fullBudget)) }

// Spend takes steps from the budget, and reports whether it had them.
func (b *Budget) Spend(steps int) bool {
	*b -= Budget(steps)
	return !b.Exhausted()
}

// spendOnText spends the cost of one pass over text.
func (b *Budget) spendOnText(text string) bool { return b.Spend(1 + len(text)/bytesPerStep) }

// Exhausted reports whether the budget ran out, so that some work was left undone.
func (b *Budget) Exhausted() bool { return *b < 0 }
