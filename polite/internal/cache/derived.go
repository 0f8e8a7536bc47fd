package cache

// The values in this file are built from a robots.txt on first use, so that they take no
// memory in a crawler that never asks for them.

import (
	"strings"

	"github.com/robots/robots/internal/fetch"
	"github.com/robots/robots/page"
)

// A sized is a value and the bytes that it holds.
type sized[T any] struct {
	value T
	size  int
}

// Sitemaps returns the http and https sitemaps of an origin's file. The caller must not change them.
//
// They are resolved against the origin, not the URL that answered: a file is read in
// the context of the initial authority (RFC 9309 section 2.3.1.2).
func (c *Cache) Sitemaps(origin Origin, good *Copy) []string {
	if list := good.text.sitemaps.Load(); list != nil {
		return list.value
	}
	var sitemaps []string
	seen := map[string]bool{}
	for _, ref := range good.File().Sitemaps() {
		u, err := origin.RobotsURL().Parse(ref)
		if err != nil {
			continue
		}
		if _, err := fetch.Locate(u); err == nil && !seen[u.String()] {
			text := strings.Clone(u.String()) // String leaves spare capacity.
			seen[text], sitemaps = true, append(sitemaps, text)
		}
	}
	good.text.sitemaps.Store(&sized[[]string]{sitemaps, sitemapsSize(sitemaps)})
	c.resize(origin)
	return sitemaps
}

// Policy returns what an origin's file says about the uses of its pages.
func (c *Cache) Policy(origin Origin, good *Copy) *page.Policy {
	if policy := good.text.policy.Load(); policy != nil {
		return policy.value
	}
	file := good.File()
	policy := page.NewPolicy(file, c.config.Agents...)
	good.text.policy.Store(&sized[*page.Policy]{policy, policySize(file, good.Group, c.config.Agents)})
	c.resize(origin)
	return policy
}

// resize recomputes an origin's size, after its entry has built a derived value.
func (c *Cache) resize(origin Origin) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if it := c.items[origin]; it != nil {
		c.put(origin, it.entry)
	}
}
