package polite

// This file has the methods for schedulers and operators. None of them fetches anything or
// waits for a turn.

import (
	"context"
	"net/url"
	"time"

	"github.com/robots/robots/polite/internal/cache"
)

// An Outlook is what a [Transport] already knows of a URL.
type Outlook struct {
	Known   bool      // Known reports whether there is a verdict. If not, the next Check or request fetches robots.txt.
	Allowed bool      // Allowed reports whether the verdict is known and allows the URL.
	Err     error     // Err is what Check would return, if the verdict is known.
	Turn    time.Time // Turn is the earliest time at which a request could be sent. It is now if the host is free.
}

// Peek returns the cached verdict on u, if there is one, and its host's next turn. It
// never fetches or waits, and reserves nothing. It does not read the Store, so it misses
// what other processes have done since this one last read it.
func (t *Transport) Peek(u *url.URL) Outlook {
	to, needsRules, err := t.precheck(requestFor(context.Background(), u))
	if !needsRules {
		return Outlook{Known: true, Allowed: err == nil, Err: err, Turn: time.Now()}
	}
	entry := t.cache.Peek(to.origin)
	outlook := Outlook{Known: entry.IsFresh(), Turn: t.pacer.NextTurn(t.paceKey(u, to.origin), t.terms(to.origin, entry))}
	if outlook.Known {
		outlook.Err = judge(entry, u)
		outlook.Allowed = outlook.Err == nil
		if !entry.HasRules() && entry.Expires.After(outlook.Turn) {
			outlook.Turn = entry.Expires
		}
	}
	return outlook
}

// Forget drops what is known of the robots.txt that governs u, with its last good
// copy and the back-off after a failure, so that the next call fetches it afresh.
// The host's delay and any pause still hold. It waits for the Store, if there is
// one, to drop the file too; other Transports keep theirs until it expires.
func (t *Transport) Forget(u *url.URL) {
	t.once.Do(t.init)
	if origin, err := cache.OriginOf(u); err == nil {
		t.cache.Forget(origin)
	}
}
