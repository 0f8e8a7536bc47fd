package polite

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/polite/internal/cache"
	"github.com/robots/robots/polite/internal/pace"
)

// Every [*Error] matches one of these through [errors.Is].
var (
	// ErrDisallowed means that the URL should be dropped. A rule disallows it, it is invalid
	// or too long, or it leads to a private address; see [ErrPrivateAddress].
	ErrDisallowed = errors.New("disallowed")

	// ErrUnreachable means that the site's robots.txt could not be fetched, and that there is
	// no earlier copy to use. Try again at the error's RetryAt.
	ErrUnreachable = errors.New("robots.txt is unreachable")

	// ErrTooSoon means that the request's turn is too far away to wait for. Try again at the
	// error's RetryAt.
	ErrTooSoon = errors.New("too soon after the site's last page")
)

// ErrPrivateAddress is the cause when a public site redirects to a local or private
// address or lists a sitemap there, or when [Transport.PublicOnly] refuses a host.
// Such an [*Error] also matches [ErrDisallowed], or [ErrUnreachable] if it was
// robots.txt that redirected.
var ErrPrivateAddress = fetch.ErrPrivateAddress

// These refuse a request that the server would answer as another site, whose
// robots.txt has not been read.
var (
	errOtherHost  = errors.New("the request's Host is not its URL's; put the site's name in the URL, and choose the address in Base's dialer")
	errOpaqueHost = errors.New("the URL's Opaque names another host than its Host")
)

var errLocationSize = fmt.Errorf("it redirects to a URL of more than %d KiB", robots.MaxURLSize>>10)

// An Error says why a URL may not be requested. It never holds a password.
//
// Its Code fits a metric's label. The codes are stable, though more may be added:
//
//	ErrDisallowed   rule             a rule of robots.txt disallows the URL
//	                bad_url          the URL cannot be judged
//	                private_address  see ErrPrivateAddress
//	ErrUnreachable  unreachable      robots.txt could not be fetched
//	                private_address  it redirects to a private address
//	                paused           it is not fetched while its host is paused
//	ErrTooSoon      delay            the site's delay, MinDelay or the learned rate
//	                paused           the host is paused, and Status says why
//	                busy             all of the host's slots are in use
//	                store            the Store has failed, or has not answered in time
//	                too_many_hosts   the limit on hosts with a pace has been reached
type Error struct {
	Kind      error           // ErrDisallowed, ErrUnreachable or ErrTooSoon
	Code      string          // a short name for the reason, from the list above
	URL       string          // without user info, and cut short if too long to judge; empty if its scheme or host is not valid
	RobotsURL string          // the robots.txt that governs URL, as [robots.Locate] spells it
	Group     string          // if a rule decided, the name that chose its group: see [robots.Group.Agent]
	Decision  robots.Decision // the deciding rule or the matcher's reason, if Kind is ErrDisallowed and Cause is nil
	Cause     error           // why robots.txt is unreachable, or any other reason that is not a rule or a wait
	Status    int             // the HTTP status that paused the host, or else the last one for robots.txt; 0 if there is none
	RetryAt   time.Time       // the earliest time at which a retry can succeed, though another request may go first; zero for ErrDisallowed
}

// Error returns one line, in which the URL and the rule are quoted.
func (e *Error) Error() string {
	text := "polite: "
	if e.URL != "" {
		text += fmt.Sprintf("%.200q: ", e.URL)
	}
	text += fmt.Sprint(e.Kind)
	if e.Kind == ErrUnreachable && e.RobotsURL != "" {
		text += " at " + e.RobotsURL
	}
	switch rule := e.Decision.Rule; {
	case e.Cause != nil:
		text += ": " + oneLine(e.Cause.Error())
	case e.Kind == ErrTooSoon && e.Status != 0:
		text += fmt.Sprintf(": the host is paused after status %d", e.Status)
	case rule.Line > 0:
		text += fmt.Sprintf(" by line %d of %s, %.200q, in the group for %.200q", rule.Line, e.RobotsURL, rule, e.Group)
	case e.Decision.Reason.Refused():
		text += ": " + e.Decision.Reason.String()
	}
	if !e.RetryAt.IsZero() {
		text += "; try again at " + e.RetryAt.UTC().Format(time.RFC3339)
	}
	return text
}

// LogValue gives package slog the fields that are set, as a group.
func (e *Error) LogValue() slog.Value {
	if e == nil {
		return slog.GroupValue()
	}
	attrs := []slog.Attr{slog.String("code", e.Code), slog.String("url", e.URL)}
	if rule := e.Decision.Rule; rule.Line > 0 {
		attrs = append(attrs, slog.String("rule", rule.String()), slog.Int("line", rule.Line), slog.String("group", e.Group))
	} else if e.Decision.Reason.Refused() {
		attrs = append(attrs, slog.String("cause", e.Decision.Reason.String()))
	}
	if e.Cause != nil {
		attrs = append(attrs, slog.String("cause", e.Cause.Error()))
	}
	if e.Status != 0 {
		attrs = append(attrs, slog.Int("status", e.Status))
	}
	if !e.RetryAt.IsZero() {
		attrs = append(attrs, slog.Time("retry_at", e.RetryAt))
	}
	return slog.GroupValue(attrs...)
}

// Timeout reports whether e's Cause is a time-out. A [url.Error] asks this of the error that it wraps.
func (e *Error) Timeout() bool {
	cause, ok := errors.AsType[net.Error](e.Cause)
	return ok && cause.Timeout()
}

// Is reports whether target is e's Kind.
func (e *Error) Is(target error) bool { return target == e.Kind }

// Unwrap returns e's Cause.
func (e *Error) Unwrap() error { return e.Cause }

// oneLine quotes text if it is not printable. An error can include text that the site
// chose, such as the names in its certificate.
func oneLine(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// newError returns an Error of the given kind about u, which may be nil.
func newError(kind error, code string, u *url.URL, cause error) *Error {
	if errors.Is(cause, ErrPrivateAddress) {
		code = "private_address"
	}
	shown := fetch.WithoutUser(u)
	if len(shown.Path)+len(shown.RawQuery)+len(shown.Fragment) > robots.MaxURLSize {
		shown = &url.URL{Scheme: shown.Scheme, Host: shown.Host, Path: fmt.Sprintf("%.200s...", shown.Path)}
	}
	e := &Error{Kind: kind, Code: code, URL: shown.String(), Cause: cause}
	if location, err := fetch.Locate(u); err == nil {
		e.RobotsURL = location.String()
	}
	return e
}

func disallowed(u *url.URL, group string, decision robots.Decision) error {
	e := newError(ErrDisallowed, "rule", u, nil)
	if e.Group, e.Decision = group, decision; decision.Reason.Refused() {
		e.Code = "bad_url"
	}
	return e
}

func disallowedBecause(u *url.URL, cause error) error {
	return newError(ErrDisallowed, "bad_url", u, cause)
}

func unreachable(u *url.URL, entry *cache.Entry) error {
	e := newError(ErrUnreachable, "unreachable", u, entry.Failure)
	if e.Status, e.RetryAt = entry.Status, entry.Expires; entry.Failure == cache.ErrPaused {
		e.Code = string(pace.Paused)
	}
	return e
}

func tooSoon(u *url.URL, refusal *pace.TooSoonError) error {
	e := newError(ErrTooSoon, string(refusal.Reason), u, refusal.Cause)
	e.Status, e.RetryAt = refusal.Status, refusal.RetryAt
	return e
}
