package polite

// A redirect within a host goes at once, and the next page pays its delay. If the hop
// waited, a client with a time-out could never get a page that has moved.

import (
	"context"
	"net/http"
	"sync/atomic"
)

// maxHopsInATurn keeps a redirect loop from running unpaced.
const maxHopsInATurn = 5

// A spareTurn lets one request that follows a redirect go at once. A request's
// Response alone proves nothing: it survives a retry or a Clone, and may have come
// from a cache.
type spareTurn struct {
	paceKey string
	hops    int // This is 1 for the page's own redirect, 2 for the next, and so on.
	taken   atomic.Bool
}

type spareTurnKey struct{}

func passTurn(resp *http.Response, paceKey string, hops int) {
	spare := &spareTurn{paceKey: paceKey, hops: hops}
	resp.Request = resp.Request.WithContext(context.WithValue(resp.Request.Context(), spareTurnKey{}, spare))
}

// takeSpareTurn returns which hop of its page's turn req is, or 0 if it needs a turn of its own.
func takeSpareTurn(req *http.Request, paceKey string) (hop int) {
	if req.Response == nil || req.Response.Request == nil {
		return 0
	}
	spare, ok := req.Response.Request.Context().Value(spareTurnKey{}).(*spareTurn)
	if !ok || spare.paceKey != paceKey || spare.taken.Swap(true) {
		return 0
	}
	return spare.hops
}
