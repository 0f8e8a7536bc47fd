package conformance

// A Score is how a parser did on the cases of one level.
type Score struct {
	Level         Level
	Passed, Total int
}

// Scores returns the score for Required, Recommended and Choice, in that order,
// given the cases that were run and the failures among them.
func Scores(cases []Case, failures []Failure) []Score {
	var scores []Score
	for _, level := range []Level{Required, Recommended, Choice} {
		score := Score{Level: level}
		for _, c := range cases {
			if c.Level == level {
				score.Total++
			}
		}
		score.Passed = score.Total
		for _, f := range failures {
			if f.Level == level {
				score.Passed--
			}
		}
		scores = append(scores, score)
	}
	return scores
}
