package catalog

import (
	"paranode/dht"
	"paranode/node/internal/hosting"
)

// Share has newer records of a name looked for, though its key is in this home.
func (c *Catalog) Share(name dht.Name) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.own[name.String()] = false
}

// Check gives a verified record's charter, or says why Learn could not use it.
func Check(r dht.Record) (hosting.Charter, error) { return charterOf(r) }

// Learn takes a verified record from a file, unless a newer one is known.
func (c *Catalog) Learn(r dht.Record) error {
	_, err := c.learn(r)
	return err
}
