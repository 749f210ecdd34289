package replica

import "paranode/node/internal/presence/replica/wire"

type relay struct{}
type relayLink struct{}

func (t *Table) reflect()                                  {}
func (t *Table) advertise(*writer)                         {}
func (t *Table) dropReflector(*link)                       {}
func (t *Table) hearRelay(*link, byte, *wire.Reader) error { return nil }
