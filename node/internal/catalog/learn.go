package catalog

import (
	"errors"
	"fmt"

	"paranode/dht"
	"paranode/node/internal/home"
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

// learn takes a verified record if it is the newest, and says whether it was.
func (c *Catalog) learn(r dht.Record) (newest bool, err error) {
	return c.learnWith(r, func(*home.Namespace) {})
}

// learnWith is learn, with another change to make if the record is taken.
func (c *Catalog) learnWith(r dht.Record, also func(*home.Namespace)) (newest bool, err error) {
	charter, err := charterOf(r)
	if err != nil {
		return false, err
	}
	err = c.Update(r.Name.String(), func(ns *home.Namespace) bool {
		old := ns.Record
		if newest = old.Bytes() == nil || r.Seq > old.Seq || r.Seq == old.Seq && r.Release == old.Release && r.Expires.After(old.Expires); newest {
			ns.Record = r
			also(ns)
			if charter.Namespace != "" {
				c.cfg.Hosts.Learn(charter)
			}
		}
		return newest
	})
	return newest && err == nil, err
}

// charterOf gives a record's charter. One that IPFS signed has none, and no hosts.
func charterOf(r dht.Record) (hosting.Charter, error) {
	if len(r.Charter) == 0 {
		return hosting.Charter{}, nil
	}
	charter, err := hosting.ParseCharter(r.Charter)
	if err == nil && charter.Namespace != r.Name.String() {
		err = errors.New("its charter is another namespace's")
	}
	if err != nil {
		return hosting.Charter{}, fmt.Errorf("the record of %s cannot be used: %w", r.Name, err)
	}
	return charter, nil
}
