package catalog

import "paranode/dht"

// Share has newer records of a name looked for, though its key is in this home.
func (c *Catalog) Share(name dht.Name) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.own[name.String()] = false
}

// Check says whether Learn could use a verified record.
func Check(r dht.Record) error {
	_, err := charterOf(r)
	return err
}

// Learn takes a verified record from a file, unless a newer one is known.
func (c *Catalog) Learn(r dht.Record) error {
	_, err := c.learn(r)
	return err
}
