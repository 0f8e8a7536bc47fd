package input

import (
	"errors"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/robots/robots/internal/fetch"
)

// A login adds an owner's headers to the requests for some origins. It is the lowest
// transport, below the code that follows redirects. So it checks the origin of each
// hop, and a redirect cannot carry the headers to another site.
type login struct {
	header  http.Header
	origins map[string]bool
}

// NewLogin returns a Base for a fetch.Client that sends header lines, such as
// "Cookie: a=b", to the origins of some URLs and nowhere else. An error never
// quotes a line or a URL.
func NewLogin(lines, urls []string) (http.RoundTripper, error) {
	l := login{http.Header{}, map[string]bool{}}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !httpguts.ValidHeaderFieldName(name) || value == "" || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("give a name and a value in one pair of quotes, as in 'Cookie: session=1'")
		}
		l.header.Add(name, value)
	}
	if cookies := l.header.Values("Cookie"); cookies != nil {
		l.header.Set("Cookie", strings.Join(cookies, "; ")) // RFC 6265 allows one line, and servers may read no more.
	}
	for _, text := range urls {
		origins := Origins(text)
		if origins == nil {
			return nil, errors.New("the site to send it to is a URL, such as https://staging.example.com")
		}
		l.origins[origins[0]] = true
	}
	return l, nil
}

func (l login) RoundTrip(req *http.Request) (*http.Response, error) {
	if l.origins[OriginOf(req.URL.String())] {
		req = req.Clone(req.Context())
		for name, values := range l.header {
			req.Header[name] = values
		}
		if host := l.header.Get("Host"); host != "" {
			req.Host = host // net/http ignores it among the headers.
		}
	}
	return fetch.DefaultBase.RoundTrip(req)
}

func (login) CloseIdleConnections() { fetch.DefaultBase.CloseIdleConnections() }
