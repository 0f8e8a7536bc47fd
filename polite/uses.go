package polite

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/robots/robots"
	"github.com/robots/robots/ext"
	"github.com/robots/robots/page"
)

// Uses says what the crawler may do with a response: index it, follow its links,
// train on it or give it to a model. It combines the robots.txt of the URL that
// answered, the header and, for HTML, the body, as [page.Policy.Uses] does.
//
// The body is what was read from resp.Body, of which the first [page.MaxSize] bytes
// count. After an error no use is allowed.
func (t *Transport) Uses(ctx context.Context, resp *http.Response, body []byte) (page.Uses, error) {
	if resp == nil || resp.Request == nil {
		return page.Uses{}, errors.New("polite: Uses needs a response with its Request, to know the URL")
	}
	var policy *page.Policy
	if err := t.withRules(ctx, resp.Request.URL, func(_ key, s *state) { policy = s.good.policyFor(t.agents) }); err != nil {
		return page.Uses{}, t.counters.note(err)
	}
	return policy.Uses(resp.Request.URL.String(), resp.Header, bytes.NewReader(body))
}

// A cachedPolicy is a file's policy, and the bytes that it holds.
type cachedPolicy struct {
	*page.Policy
	size int
}

// policyFor compiles it on first use, so it takes no room in the cache of a crawler that never asks.
func (g *goodCopy) policyFor(agents []string) *page.Policy {
	cached := g.text.policy.Load()
	if cached == nil {
		file := g.text.file()
		cached = &cachedPolicy{page.NewPolicy(file, agents...), policySize(file, g.group)}
		g.text.policy.Store(cached)
	}
	return cached.Policy
}

// policySize allows for the policy's own copy of the crawler's rules, the training
// token's rules, and a table for each preference line, full of one-letter labels.
func policySize(file *robots.File, group *robots.Group) int {
	const perPolicy, perLine, perValueByte = 600, 700, 48
	size := perPolicy + groupSize(group)
	if token := file.Group(ext.TrainingToken); token.Agent() != "*" {
		size += groupSize(token)
	}
	for record := range file.Records() {
		if ext.IsPreference(record.Key) {
			size += perLine + perValueByte*len(record.Value)
		}
	}
	return size
}
