package polite

// A redirect within a host is sent at once, and the next page waits one extra delay to
// make up for it. If the redirect itself waited, a client with a time-out could never get
// a page that has moved.

import (
	"context"
	"net/http"
	"sync/atomic"
)

// maxHopsInATurn keeps a redirect loop from running unpaced.
const maxHopsInATurn = 5

// A hopToken lets one request that follows a redirect be sent without waiting. It can be
// used once. The request's Response field is not enough evidence, because that field
// survives a retry or a Clone, and may have come from a cache.
type hopToken struct {
	paceKey string
	hops    int // This is 1 for the page's own redirect, 2 for the next, and so on.
	taken   atomic.Bool
}

type hopTokenKey struct{}

func attachHopToken(resp *http.Response, paceKey string, hops int) {
	token := &hopToken{paceKey: paceKey, hops: hops}
	resp.Request = resp.Request.WithContext(context.WithValue(resp.Request.Context(), hopTokenKey{}, token))
}

// takeHopToken uses up req's token, and returns req's number in its chain of redirects. It
// returns 0 if req has no valid token, and so must wait for its own turn.
func takeHopToken(req *http.Request, paceKey string) (hop int) {
	if req.Response == nil || req.Response.Request == nil {
		return 0
	}
	token, ok := req.Response.Request.Context().Value(hopTokenKey{}).(*hopToken)
	if !ok || token.paceKey != paceKey || token.taken.Swap(true) {
		return 0
	}
	return token.hops
}
