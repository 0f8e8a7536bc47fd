package fetch

import (
	"fmt"
	"iter"
	"net/http"
	"strings"
)

// MaxHeaderSize bounds a response's headers, in bytes. net/http's default is 10 MiB.
const MaxHeaderSize = 256 << 10

var errHeaderSize = fmt.Errorf("the response's headers are over %d KiB", MaxHeaderSize>>10)

// checkHeaderSize enforces MaxHeaderSize, in case Base has no such limit of its own.
func checkHeaderSize(header http.Header) error {
	size := 0
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(value)
		}
	}
	if size > MaxHeaderSize {
		return errHeaderSize
	}
	return nil
}

// listItems returns the items of a header that is a list, trimmed and in lower case.
func listItems(header http.Header, name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, value := range header.Values(name) {
			for item := range strings.SplitSeq(value, ",") {
				if item = strings.ToLower(strings.TrimSpace(item)); item != "" && !yield(item) {
					return
				}
			}
		}
	}
}
