package robots

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/robots/robots/internal/ascii"
	"golang.org/x/net/idna"
)

const robotsPath = "/robots.txt"

// None of these quotes the URL: in one that does not parse, any part may be a password.
var (
	errNoHost  = errors.New("robots: the URL has no scheme and host, as in https://example.com/")
	errBadHost = errors.New("robots: the URL's host, port or user info is not valid")
	errBadName = errors.New("robots: the URL's host is not a valid international domain name")
	errBadPort = errors.New("robots: the URL's port is above 65535")
	errTooLong = errors.New("robots: " + URLTooLong.String())
)

// Locate returns the URL of the robots.txt that governs url, which must be
// absolute. All the spellings of one origin give the same result, so it can be
// a cache key: it has no user info and no default port, and its host is the one
// that net/http would dial, in lower case. An error never shows a part of url.
func Locate(url string) (string, error) {
	if len(url) > MaxURLSize {
		return "", errTooLong
	}
	scheme, rest := cutScheme(strings.TrimSpace(url))
	rest, ok := strings.CutPrefix(rest, "//")
	if scheme == "" || !ok {
		return "", errNoHost
	}
	authority, rest := cutAuthority(rest)
	if rest != "" && strings.IndexByte("/?#", rest[0]) < 0 {
		return "", errBadHost
	}
	if isLowerName(scheme) && isLowerName(authority) { // nothing to check or to change
		return scheme + "://" + authority + robotsPath, nil
	}
	return locateOrigin(scheme + "://" + authority)
}

func isLowerName(s string) bool {
	for i := range len(s) {
		if c := s[i]; !isTokenByte(c) && c != '.' || c != ascii.Lower(c) {
			return false
		}
	}
	return s != ""
}

// locateOrigin is Locate for a URL with nothing after its host and port.
func locateOrigin(origin string) (string, error) {
	u, err := url.Parse(origin)
	if err != nil {
		return "", errBadHost
	}
	host, err := canonicalHost(u)
	if err != nil {
		return "", err
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil {
			return "", errBadPort
		}
		if usual, ok := defaultPorts[u.Scheme]; !ok || port != usual {
			host += ":" + strconv.FormatUint(port, 10)
		}
	}
	return (&url.URL{Scheme: u.Scheme, Host: host, Path: robotsPath}).String(), nil
}

var defaultPorts = map[string]uint64{"http": 80, "https": 443, "ftp": 21}

// canonicalHost follows net/http, which leaves an ASCII host alone. That matters:
// idna would reject names that are in use, such as my_blog.example.com.
func canonicalHost(u *url.URL) (host string, err error) {
	host = u.Hostname()
	if strings.HasPrefix(u.Host, "[") {
		// An IPv6 zone names an interface, in which case matters.
		address, _, _ := strings.Cut(host, "%")
		return "[" + ascii.ToLower(address) + host[len(address):] + "]", nil
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		if host, err = idna.Lookup.ToASCII(host); err != nil || !utf8.ValidString(u.Host) {
			return "", errBadName
		}
	}
	if host == "" {
		return "", errNoHost
	}
	if strings.ContainsAny(host, `:<>"[]%`) { // url.Parse lets these through, but no name has them
		return "", errBadHost
	}
	return ascii.ToLower(host), nil
}
