package hosting

import (
	"slices"

	"paranode/npl"
)

// maxTransfers is how many a charter remembers, in about 7 bytes each. A group that sleeps
// through more starts its new neurons without waiting for their state.
const maxTransfers = 64

// transfer is an npl.Transfer whose groups are their places in the order of the names.
type transfer struct {
	_        struct{} `cbor:",toarray"`
	From, To uint8
	Seq      uint64
}

// Transfers are the latest between groups that the charter has, oldest first, and the
// sequence number of the last that there has been.
func (c Charter) Transfers() (all []npl.Transfer, latest uint64) {
	groups := c.Groups()
	for _, t := range c.terms.Transfers {
		if int(max(t.From, t.To)) < len(groups) {
			all = append(all, npl.Transfer{From: groups[t.From], To: groups[t.To], Seq: t.Seq})
		}
	}
	return all, c.terms.Regrouped
}

// inheritTransfers gives a charter that has its groups those of the one before, and more.
func (c *Charter) inheritTransfers(before Charter, more []npl.Transfer) {
	all, latest := before.Transfers()
	groups := c.Groups()
	for _, t := range append(all, more...) {
		if from, to := slices.Index(groups, t.From), slices.Index(groups, t.To); from >= 0 && to >= 0 {
			c.terms.Transfers = append(c.terms.Transfers, transfer{From: uint8(from), To: uint8(to), Seq: t.Seq})
			latest = max(latest, t.Seq)
		}
	}
	c.terms.Transfers, c.terms.Regrouped = c.terms.Transfers[max(len(c.terms.Transfers)-maxTransfers, 0):], latest
}
