package page

// This file turns a response's bytes into HTML that the tokenizer can read.

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/robots/robots/internal/ascii"
)

// headSize is how much of a body is looked at to tell what it is.
const headSize = 512

// htmlBody returns body if it may be HTML, and otherwise nil.
func htmlBody(header http.Header, body io.Reader) (io.Reader, error) {
	types := header.Values("Content-Type")
	isHTML := slices.ContainsFunc(types, func(t string) bool { return ascii.IndexFold(t, "html") >= 0 })
	if body == nil || !isHTML && len(types) > 0 && !slices.ContainsFunc(types, isUnknownType) {
		return nil, nil
	}
	// The first bytes decide whether the body is compressed, because the header is unreliable.
	// A caller who decompresses the body seldom deletes the header, and net/http deletes it
	// even if a second layer of compression is left.
	head, body, err := peek(body)
	if err != nil {
		return bytes.NewReader(head), err // The part that did arrive may still forbid a use.
	}
	coding := strings.Join(header.Values("Content-Encoding"), ", ")
	if coding != "" && !ascii.EqualFold(coding, "identity") && !strings.HasPrefix(http.DetectContentType(head), "text/") {
		return nil, fmt.Errorf("page: the body still has the Content-Encoding %.40q", coding)
	}
	if isHTML && http.DetectContentType(head) == "application/x-gzip" {
		return nil, errors.New("page: the body is still gzipped")
	}
	return body, nil
}

// isUnknownType reports whether a Content-Type says nothing, so that a browser
// would look at the body (WHATWG MIME Sniffing, section 7).
func isUnknownType(contentType string) bool {
	mediaType, _, _ := strings.Cut(ascii.ToLower(contentType), ";")
	_, subtype, _ := strings.Cut(strings.TrimSpace(mediaType), "/")
	return subtype == "" || subtype == "*" || subtype == "unknown"
}

func (r *reader) readBody(body io.Reader, contentType string) error {
	limited := &io.LimitedReader{R: body, N: MaxSize}
	text, err := decode(limited, contentType)
	if err == nil {
		err = r.readHTML(text, 1, inMarkup)
	}
	if err == io.EOF && limited.N == 0 {
		var n int
		n, err = io.ReadFull(body, make([]byte, 1))
		r.total.Truncated = n > 0
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// decode undoes UTF-16. Every other charset in use leaves a tag's ASCII as it is.
func decode(body io.Reader, contentType string) (text io.Reader, err error) {
	var declared transform.Transformer = transform.Nop
	if ascii.IndexFold(contentType, "utf-16") >= 0 || ascii.IndexFold(contentType, "ucs-2") >= 0 {
		var head []byte
		if head, body, err = peek(body); err != nil {
			return nil, err
		}
		// The name "utf-16" does not give the byte order, but the zero byte in each ASCII
		// character does. If there is no zero byte, the header is wrong or the caller has decoded
		// the body already.
		if i := bytes.IndexByte(head, 0); i >= 0 {
			declared = unicode.UTF16(i%2 == 1, unicode.IgnoreBOM).NewDecoder()
		}
	}
	return transform.NewReader(body, unicode.BOMOverride(declared)), nil
}

// peek returns the start of body, and a reader of all of it.
func peek(body io.Reader) (head []byte, whole io.Reader, err error) {
	buffered := bufio.NewReaderSize(body, headSize)
	if head, err = buffered.Peek(headSize); err == io.EOF {
		err = nil
	}
	return head, buffered, err
}
