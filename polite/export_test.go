package polite

import "github.com/robots/robots/polite/internal/cache"

const MaxOrphans = cache.MaxOrphans

// LimitHosts lowers the bound on records of pace.
func (t *Transport) LimitHosts(n int) {
	t.once.Do(t.init)
	t.pacer.LimitHosts(n)
}
