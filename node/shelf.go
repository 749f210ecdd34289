package node

import "paranode/node/internal/presence"

// openShelf gives a hosted group its place in the home. What it saves is on the
// disk when closeShelf returns.
func (n *Node) openShelf(namespace, group string) (shelf presence.Shelf, closeShelf func()) {
	s := n.home.Shelf(namespace, group, func(err error) { n.log.Error(err.Error()) })
	return s, s.Close
}
