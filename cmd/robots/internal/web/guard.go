package web

// Any site that the owner visits can send requests to a loopback port. Its Origin
// gives it away or, if it has pointed a name of its own at the port, its Host does.

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Cache-Control":                "no-store",
}

// IsLoopback reports whether a host, without a port, can only be this machine.
func IsLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

// guard takes any port in Host, since a tunnel may change it.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		switch origin := req.Header.Get("Origin"); {
		case !IsLoopback((&url.URL{Host: req.Host}).Hostname()):
			http.Error(w, "this page answers only at localhost or a loopback address", http.StatusForbidden)
		case origin != "" && origin != "http://"+req.Host:
			http.Error(w, "this page answers no other site", http.StatusForbidden)
		default:
			next.ServeHTTP(w, req)
		}
	})
}
