// Package robots parses robots.txt files and matches URLs against them, as
// RFC 9309 specifies.
//
// Parse a site's file once, pick the [Group] for your crawler, keep it, and ask
// it about each link:
//
//	file, err := robots.Parse(body)
//	if err != nil {
//		return err // only reading can fail
//	}
//	group := file.Group("ExampleBot")
//	if group.Allowed("https://example.com/reports/q3.html") {
//		// fetch it
//	}
//
// The longest matching rule decides, and Allow wins a tie. What cannot be
// judged, such as a relative URL, is refused: it is not allowed, and
// [Group.Explain] says why.
//
// This package fetches nothing. [Locate] says which file governs a URL, and
// package [github.com/robots/robots/polite] fetches, caches and obeys it.
package robots
