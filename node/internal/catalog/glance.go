package catalog

import (
	"context"
	"fmt"
	"time"

	"paranode/dht"
)

// Glance finds the newest record of a name that a stranger has mentioned. Unlike Open it
// leaves nothing in the home, which strangers could otherwise fill.
func (c *Catalog) Glance(ctx context.Context, name dht.Name) (dht.Record, error) {
	c.mu.Lock()
	newest, own := c.known[name.String()].Record, c.own[name.String()]
	c.mu.Unlock()
	if own && newest.Release.Defined() {
		return newest, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	// Silent peers hold up a name that has been found no longer than they do in resolve.
	grace := time.AfterFunc(lookupTimeout, cancel)
	defer grace.Stop()
	if newest.Release.Defined() {
		grace.Reset(storedGrace)
	}
	for finding := range c.cfg.Transport.DHT.Search(ctx, name) {
		if grace.Reset(freshGrace); finding.Seq > newest.Seq || !newest.Release.Defined() {
			newest = finding.Record
		}
		if finding.Settled {
			break
		}
	}
	if !newest.Release.Defined() {
		return newest, fmt.Errorf("the name %s was not found on the mesh", name)
	}
	return newest, nil
}

// OpenRecord opens the release of a verified record, and leaves nothing in the home either.
func (c *Catalog) OpenRecord(ctx context.Context, r dht.Record) (*Edition, error) {
	e := &Edition{ID: r.Name.String(), Record: r}
	return e, c.openRelease(ctx, e)
}
