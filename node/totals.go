package node

// Totals are what a node has done since it started, and how it stands. Later versions
// may add fields.
type Totals struct {
	// Peers counts the nodes that it is connected to.
	Peers int
	// Groups counts the hosted groups that run here, and Players those who are in the
	// worlds that it hosts or plays.
	Groups, Players int
	// BytesIn and BytesOut are on its streams, without the transport's own.
	BytesIn, BytesOut int64
}

// Totals waits for nothing, so it can be polled.
func (n *Node) Totals() Totals {
	t := Totals{Peers: len(n.transport.Host.Network().Peers())}
	t.Groups, _, t.Players = n.meter.Running()
	for _, volume := range n.transport.Volumes() {
		t.BytesIn += volume.In
		t.BytesOut += volume.Out
	}
	return t
}
