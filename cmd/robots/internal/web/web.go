// Package web is the tester that "robots serve" shows in a browser.
//
// The page keeps the draft, and sends it whole with each question. The server
// keeps nothing between questions, and answers from packages lint, audit and edit,
// as the commands do. It fetches nothing and writes nothing.
//
//	POST /findings  {"file": "User-agent: *\nDisallow: admin"}
//	                {"findings": [{"line": 2, "code": "no-leading-slash", ...}], ...}
package web

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"

	"github.com/robots/robots"
	"github.com/robots/robots/sitemap"
)

const (
	// MaxFileSize bounds a loaded file and a draft. It is above robots.MaxSize, so
	// that an owner can open a file that is too large and shorten it.
	MaxFileSize = 4 * robots.MaxSize

	maxURLs       = 50_000 // as many as one sitemap may hold
	maxURLsSize   = 8 << 20
	maxOwnAgents  = 50
	maxUploadSize = sitemap.MaxSize + 2*maxURLsSize

	// JSON doubles each line end and each quote.
	maxQuestionSize = 2 * (2*MaxFileSize + maxURLsSize)
)

var errFileSize = fmt.Errorf("the file has more than %d KiB, of which crawlers read only the first %d", MaxFileSize>>10, robots.MaxSize>>10)

//go:embed page
var embedded embed.FS

// NewHandler returns the page for a file, and all that the page calls.
func NewHandler(source Source) (http.Handler, error) {
	if len(source.Body) > MaxFileSize {
		return nil, errFileSize
	}
	page, err := fs.Sub(embedded, "page")
	if err != nil {
		return nil, err
	}
	opening := source.opening()

	questions := http.NewServeMux()
	questions.Handle("POST /served", answer(source.served))
	questions.Handle("POST /file", answer(openFile))
	questions.Handle("POST /findings", answer(source.findings))
	questions.Handle("POST /fix", answer(fix))
	questions.Handle("POST /fix-all", answer(source.fixAll))
	questions.Handle("POST /edit", answer(proposeEdit))
	questions.Handle("POST /grid", answer(source.grid))
	questions.Handle("POST /changes", answer(changes))
	questions.Handle("POST /agents", answer(addAgents))
	questions.HandleFunc("POST /urls", mergeURLs)

	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("POST /open", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, opening) })
	mux.Handle("POST /", onlyFor(opening.Key, questions))
	return guard(mux), nil
}

// onlyFor refuses a page that was opened on another file, before a restart.
func onlyFor(key string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Robots-Key") != key {
			http.Error(w, "the server now has another file", http.StatusConflict)
			return
		}
		next.ServeHTTP(w, req)
	})
}

// A draft is the part of a question that holds the editor's text.
type draft struct {
	File string `json:"file"`
}

func (d draft) bytes() ([]byte, error) {
	file := withoutStandIns(d.File)
	if len(file) > MaxFileSize {
		return nil, errFileSize
	}
	return file, nil
}

// answer serves one kind of question, one at a time. The page gives up on a
// question when it has a newer one, so fast typing cannot pile up work.
func answer[Question, Answer any](respond func(Question) (Answer, error)) http.Handler {
	turn := make(chan struct{}, 1)
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		// Only once the body is read does net/http notice that a client has gone.
		body, err := io.ReadAll(http.MaxBytesReader(w, req.Body, maxQuestionSize))
		if err != nil {
			writeError(w, err)
			return
		}
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-req.Context().Done():
			return
		}
		var question Question
		if err := json.Unmarshal(body, &question); err != nil {
			writeError(w, err)
		} else if result, err := respond(question); err != nil {
			writeError(w, err)
		} else {
			writeJSON(w, result)
		}
	})
}

func writeJSON[T any](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(value) // Only the connection can fail, and then nobody is listening.
}

func writeError(w http.ResponseWriter, err error) {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		http.Error(w, fmt.Sprintf("that is more than %d MiB, which is too much to read", tooLarge.Limit>>20), http.StatusRequestEntityTooLarge)
		return
	}
	http.Error(w, err.Error(), http.StatusBadRequest)
}

// first returns at most n items, and how many it leaves out.
func first[T any](items []T, n int) (shown []T, more int) {
	n = min(n, len(items))
	return items[:n], len(items) - n
}

// firstLines returns at most n lines, and then one that counts the rest.
func firstLines(lines []string, n int) []string {
	shown, more := first(lines, n)
	if more > 0 {
		return append(shown, fmt.Sprintf("and %d more", more))
	}
	return shown
}
