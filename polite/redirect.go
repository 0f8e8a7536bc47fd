package polite

// A redirect within a host shares its page's turn, so it skips the delay. If it
// waited, a client with a time-out could never get a page that has moved.

import (
	"context"
	"net/http"
	"sync/atomic"
)

// maxHopsInATurn keeps a redirect loop from running unpaced.
const maxHopsInATurn = 5

// A spareTurn lets one request that follows a redirect share its page's turn. A
// request's Response alone proves nothing: it survives a retry or a Clone, and
// may have come from a cache.
type spareTurn struct {
	paceKey string
	hops    int // This is 1 for the page's own redirect, 2 for the next, and so on.
	taken   atomic.Bool
}

type spareTurnKey struct{}

func passTurn(resp *http.Response, spare *spareTurn) {
	resp.Request = resp.Request.WithContext(context.WithValue(resp.Request.Context(), spareTurnKey{}, spare))
}

// takeSpareTurn returns nil unless req is the first to follow a redirect that passed its turn on.
func takeSpareTurn(req *http.Request) *spareTurn {
	if req.Response == nil || req.Response.Request == nil {
		return nil
	}
	spare, ok := req.Response.Request.Context().Value(spareTurnKey{}).(*spareTurn)
	if !ok || spare.taken.Swap(true) {
		return nil
	}
	return spare
}
