package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/robots/robots"
	"github.com/robots/robots/cmd/robots/internal/live"
	"github.com/robots/robots/cmd/robots/internal/phrase"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/lint"
)

// A source is a robots.txt that an argument names: a file, a URL or "-".
type source struct {
	name     string         // fit to show: a URL has no user info
	body     []byte         // at most one byte past the size limit
	response *lint.Response // nil unless it was fetched
	closed   error          // why crawlers keep off the site, if the status says so
}

// checkSources reports a list of arguments that cannot all be read.
func checkSources(args []string) error {
	if i := slices.Index(args, "-"); i >= 0 && slices.Contains(args[i+1:], "-") {
		return usageError("standard input (-) can be read only once")
	}
	return nil
}

// isPageURL reports whether arg is a page of a site, which as a robots.txt would allow everything.
func isPageURL(arg string) bool {
	u, err := url.Parse(strings.TrimSpace(arg))
	return err == nil && u.Host != "" && strings.Trim(u.Path, "/") != "" && !strings.HasSuffix(u.Path, ".txt")
}

func readSource(ctx context.Context, con *console, arg string) (source, error) {
	if strings.Contains(arg, "://") {
		return fetchSource(ctx, con.client, strings.TrimSpace(arg))
	}
	name, reader := "stdin", con.stdin
	if arg != "-" {
		file, err := os.Open(arg)
		if err != nil {
			return source{}, explainSourceError(arg, err)
		}
		defer file.Close()
		name, reader = arg, file
	}
	body, err := fetch.ReadFile(reader, con.client.MaxFileSize)
	return source{name: name, body: body}, err
}

// checkAccess fails if a login or a firewall stood between us and the file.
func (s source) checkAccess() error {
	if s.response != nil {
		if err := live.CheckAccess(s.response.Status); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

// readOpenSource is readSource for a command that needs rules, of which a closed site has none.
// If byRFC is set, a 401 or a 403 stands for an empty file.
func readOpenSource(ctx context.Context, con *console, arg string, byRFC bool) (source, error) {
	src, err := readSource(ctx, con, arg)
	if err == nil && src.closed != nil {
		err = unreachable(src.name, src.closed)
	} else if err == nil && !byRFC {
		err = src.checkAccess()
	}
	return src, err
}

// readRules reads a robots.txt to judge by, and warns of what makes it doubtful.
func readRules(ctx context.Context, con *console, arg string, byRFC bool) (source, *robots.File, error) {
	src, err := readOpenSource(ctx, con, arg, byRFC)
	if err != nil {
		return src, nil, err
	}
	if src.response != nil {
		con.warn("%s", src.summary())
	}
	file := robots.ParseBytes(src.body)
	switch {
	case file.Truncated():
		con.warn("%s: %s", src.name, truncatedNote)
	case len(src.body) > 0 && len(file.Agents()) == 0:
		con.warn("%s has no User-agent line, so it allows everything", src.name)
	default:
		warnOfMistakes(con, src.name, src.body)
	}
	return src, file, nil
}

var truncatedNote = fmt.Sprintf("only the first %d KiB count", robots.MaxSize>>10)

// warnOfMistakes is there because we forgive mistakes that big crawlers do not.
func warnOfMistakes(con *console, name string, body []byte) {
	mistakes := lint.Errors(body)
	if len(mistakes) > 0 {
		con.warn(`%s has %s, and not every crawler forgives mistakes; run "robots lint"`, name, phrase.Counted(len(mistakes), "lint error"))
	}
}

// explainSourceError allows for a file that cannot be opened being a URL without its scheme,
// which may hold a password.
func explainSourceError(arg string, err error) error {
	arg = fetch.HideUser(arg)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no such file (a URL starts with https://)", arg)
	}
	return fmt.Errorf("%s: %w", arg, errors.Unwrap(err)) // the PathError itself quotes arg
}

// fetchSource fetches a URL, or the robots.txt of a site if the URL has no path.
func fetchSource(ctx context.Context, client fetch.Client, address string) (source, error) {
	u, err := url.Parse(address)
	if err != nil {
		return source{}, fetch.ErrMalformedURL
	}
	home, err := fetch.Locate(u)
	if err != nil {
		return source{}, err
	}
	u = fetch.WithoutUser(u)
	u.Fragment = ""
	if u.Path == "" || u.Path == "/" {
		u = home
	}

	result, err := client.Robots(ctx, u.String())
	status := result.Last().Status
	if err != nil && (status == 0 || !fetch.MeaningOf(status).Closes()) {
		return source{}, unreachable(u.String(), err)
	}
	response := &lint.Response{URL: u.String(), Status: status, ContentType: result.Header.Get("Content-Type"), Body: result.Body}
	for _, hop := range result.Hops[1:] {
		response.Redirects = append(response.Redirects, hop.URL)
	}
	return source{u.String(), result.Body, response, err}, nil
}

func unreachable(address string, cause error) error {
	return fmt.Errorf("%s: %w; a crawler that cannot get the file keeps off the site at first, and may later go by an old copy", address, cause)
}

// summary says how a fetched source was served.
func (s source) summary() string {
	route := strings.Join(append([]string{s.name}, s.response.Redirects...), " -> ")
	served := fmt.Sprintf("%s: status %d", route, s.response.Status)
	switch {
	case s.closed != nil:
		return served + ": read as allowing nothing"
	case fetch.MeaningOf(s.response.Status) != fetch.Found:
		return served + ": read as allowing everything"
	}
	return fmt.Sprintf("%s, %s, %d bytes read", served, cmp.Or(s.response.ContentType, "no content type"), len(s.body))
}

// sourceExcerpt returns the start of a file's text, fit for a terminal.
func sourceExcerpt(text string) string { return printable(phrase.Excerpt(text)) }
