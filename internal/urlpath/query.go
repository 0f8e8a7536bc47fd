package urlpath

// IsDecodedInQuery reports whether a rule with a '?' takes c and its escape for the
// same in a query. Other rules tell them apart.
func IsDecodedInQuery(c byte) bool { return c == ':' || c == '/' }

// EscapeQuery returns a query that only a rule with a '?' takes for the given one.
func EscapeQuery(query string) string {
	var escaped []byte
	for _, c := range []byte(query) {
		if IsDecodedInQuery(c) {
			escaped = appendEscape(escaped, c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}
