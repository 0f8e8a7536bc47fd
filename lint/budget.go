package lint

// A budget is the number of steps left to a Check or a Diff. Comparing rules
// with each other is quadratic at worst, and a clock would make results vary.
// A step is about one comparison of two short rules.
type budget int64

// The costs were set with BenchmarkCheck and BenchmarkDiff.
const (
	fullBudget   = 25_000_000
	compileCost  = 40 // to sort or compile one rule
	exampleCost  = 40 // to make one URL, judge it and keep the result
	bytesPerStep = 8
)

func newBudget() *budget { return new(budget(fullBudget)) }

// spend takes steps from the budget, and reports whether it had them.
func (b *budget) spend(steps int) bool {
	*b -= budget(steps)
	return !b.exhausted()
}

// read spends the cost of one pass over text.
func (b *budget) read(text string) bool { return b.spend(1 + len(text)/bytesPerStep) }

func (b *budget) exhausted() bool { return *b < 0 }
