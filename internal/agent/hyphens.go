package agent

// PlainHyphens returns text with a hyphen for each dash that counts as one.
// Unlike [Fold], it keeps the letters' case.
func PlainHyphens(text string) string { return dashes.Replace(text) }
