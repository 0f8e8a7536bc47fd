package polite

import (
	"context"
	"errors"
	"net/url"

	"github.com/robots/robots"
	"github.com/robots/robots/internal/fetch"
)

// strictest allows only what no file can disallow. An empty Group would not do:
// it calls /private/../robots.txt the robots.txt, though a rule can stop that.
var strictest = robots.NewGroup([]robots.Rule{{Pattern: "/"}})

// A visit is one caller's business with one URL. It holds the URL's origin in the cache.
type visit struct {
	transport *Transport
	origin    *origin
	url       *url.URL
	steered   bool // a public site's redirect chose the host
}

// withVisit calls do, unless the verdict on u needs no robots.txt.
func (t *Transport) withVisit(u *url.URL, steered bool, do func(visit) error) error {
	o, err := t.cache.hold(u)
	if err != nil {
		return disallowedBecause(u, err)
	}
	defer t.cache.release(o)
	switch decision := strictest.ExplainURL(u); {
	case decision.Reason.Refused():
		return disallowed(u, decision)
	case decision.Allowed:
		return nil
	}
	return do(visit{t, o, u, steered})
}

// permit returns the origin's current state, if that allows the URL.
func (v visit) permit(ctx context.Context) (*state, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s, err := v.usableState(ctx)
	if err != nil {
		return nil, err
	}
	if decision := s.good.group.ExplainURL(v.url); !decision.Allowed {
		return nil, disallowed(v.url, decision)
	}
	return s, nil
}

// usableState returns a state that has not expired and has rules to go by.
func (v visit) usableState(ctx context.Context) (*state, error) {
	s, err := v.currentState(ctx)
	if err != nil {
		return nil, err
	}
	if !s.hasRules() {
		return nil, unreachable(v.url, s)
	}
	return s, nil
}

// A flight is one fetch of a robots.txt, shared by all who need it. Once done
// is closed it has either a state or the guard's refusal to dial the origin.
type flight struct {
	done    chan struct{}
	state   *state
	refusal error
}

func (v visit) currentState(ctx context.Context) (*state, error) {
	for {
		s, f, mustStart := v.transport.cache.stateOrFlight(v.origin)
		if f == nil {
			return s, nil
		}
		if mustStart {
			go v.transport.fly(f, v.origin, s, v.steered)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-f.done:
		}
		if f.refusal == nil {
			return f.state, nil
		}
		if v.steered {
			return nil, disallowedBecause(v.url, f.refusal)
		}
		// The refusal was meant for a redirect. This caller chose the host itself.
	}
}

// fly fetches o's robots.txt. It takes nothing from any caller's context, whose
// deadline, traces and credentials are that caller's alone.
func (t *Transport) fly(f *flight, o *origin, old *state, steered bool) {
	ctx := context.Background()
	if steered {
		ctx = fetch.WithSteered(ctx)
	}
	result, err := t.client.Robots(ctx, o.key.robotsURL().String())
	switch {
	case err == nil:
		f.state = answered(result, t.agents, t.MinDelay)
	case steered && len(result.Hops) == 0 && errors.Is(err, fetch.ErrInward):
		// Caching this would let any site shut the crawler out of its own intranet.
		f.refusal = err
	default:
		f.state = failed(old, result.Last().Status, result.Header, err)
	}
	t.cache.land(o, f.state)
	close(f.done)
}
