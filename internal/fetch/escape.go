package fetch

import (
	"fmt"
	"regexp"
	"strings"
)

// urlParts splits a reference into its scheme and host, its path, its query and its fragment.
var urlParts = regexp.MustCompile(`(?s)^((?:[^:/?#]+:)?//[^/?#]*)?([^?#]*)([^#]*)(.*)$`)

const (
	// These bytes must be escaped, in addition to spaces, controls and bytes beyond ASCII.
	// Package url does not do this well: it sends an unsafe byte in a query unchanged, it
	// undoes a path's other escapes, such as %2F, if the path has an unsafe byte, and it
	// rejects a % that starts no escape.
	unsafeInPath  = "\"<>`{}^|\\%"
	unsafeInQuery = `"<>'`
)

// Escape percent-encodes a URL or a relative reference as a browser would, and leaves its host alone.
func Escape(ref string) string {
	if escape(ref, unsafeInPath+unsafeInQuery) == ref {
		return ref
	}
	// A browser drops tabs and line ends, and takes a backslash before the query for a slash.
	ref = strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(ref)
	end := strings.IndexAny(ref+"?", "?#")
	part := urlParts.FindStringSubmatch(strings.ReplaceAll(ref[:end], `\`, "/") + ref[end:])
	return part[1] + escape(part[2], unsafeInPath) + escape(part[3], unsafeInQuery) + escape(part[4], unsafeInPath)
}

func escape(text, unsafe string) string {
	var escaped []byte
	start := 0
	for i := range len(text) {
		if c := text[i]; c <= ' ' || c > '~' || strings.IndexByte(unsafe, c) >= 0 && !startsWithEscape(text[i:]) {
			escaped, start = fmt.Appendf(escaped, "%s%%%02X", text[start:i], c), i+1
		}
	}
	return string(escaped) + text[start:]
}

func startsWithEscape(text string) bool {
	return len(text) >= 3 && text[0] == '%' && strings.Trim(text[1:3], "0123456789abcdefABCDEF") == ""
}
