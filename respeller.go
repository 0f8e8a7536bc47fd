package robots

// The general way from a path to its targets, for one that is not plain.

import (
	"bytes"
	"strings"
	"sync"
)

// A respeller holds the targets of a path that is not plain.
type respeller struct {
	written, resolved, decoded []byte
}

var respellers = sync.Pool{New: func() any { return new(respeller) }}

// respell sets r.written from a path, the '?' if there is one, and a query.
func (r *respeller) respell(path, mark, query string) (refusal Reason) {
	if hasControl([]byte(path)) || hasControl([]byte(query)) {
		return ControlByte
	}
	if strings.IndexByte(path, '\\') >= 0 {
		return Backslash
	}
	if path == "" {
		path = "/"
	}
	r.written = appendRespelt(append(appendRespelt(r.written[:0], path), mark...), query)
	return NoMatch
}

// targetParts returns a respelt path in the forms that Group.judge takes. They
// are valid until the next call.
func (r *respeller) targetParts(respelt []byte) (path, decoded []byte, has traits) {
	if has = traitsOf(respelt); has&hasQuery == 0 || has&hasPercent == 0 {
		return respelt, respelt, has
	}
	// Decoding adds no trait: a path has a slash, and ':' counts as '%' does.
	r.decoded = decodeQuery(append(r.decoded[:0], respelt...))
	return respelt, r.decoded, has
}

// hasDotSegment reports whether a respelt path has a "." or ".." segment.
func hasDotSegment(path []byte) bool {
	for at := 0; ; at++ {
		skip := bytes.IndexByte(path[at:], '.')
		if skip < 0 {
			return false
		}
		if at += skip; path[at-1] != '/' {
			continue
		}
		after := bytes.TrimPrefix(path[at+1:], []byte("."))
		if len(after) == 0 || after[0] == '/' || after[0] == '?' {
			return bytes.IndexByte(path[:at], '?') < 0
		}
	}
}

// resolve returns r.written without its dot segments (RFC 3986 5.2.4).
// path.Clean would also drop doubled and final slashes.
func (r *respeller) resolve() []byte {
	path, _, _ := bytes.Cut(r.written, []byte("?"))
	resolved, endsInDots := r.resolved[:0], false
	for segment := range bytes.SplitSeq(path[1:], []byte("/")) {
		if endsInDots = string(segment) == "." || string(segment) == ".."; !endsInDots {
			resolved = append(append(resolved, '/'), segment...)
		} else if len(segment) == len("..") {
			resolved = resolved[:max(bytes.LastIndexByte(resolved, '/'), 0)]
		}
	}
	if endsInDots {
		resolved = append(resolved, '/')
	}
	r.resolved = append(resolved, r.written[len(path):]...)
	return r.resolved
}
