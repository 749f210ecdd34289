package runner

import (
	"paranode/node/internal/mail"
	"paranode/node/internal/meter"
	"paranode/npl"
)

// doorkeeper is a group as its box sees it: one that refuses the mail of nodes
// that its world has banned.
type doorkeeper struct {
	*npl.Group
	box    *mail.Box
	meter  *meter.Group
	world  string
	banned func(node string) bool
	// visited says that anyone but a host has sent mail since the last checkpoint.
	visited bool
}

func (d *doorkeeper) Receive(from npl.Sender, letters []npl.Letter) int {
	if from.Hosted && from.Namespace == d.world || !d.banned(from.Node) {
		d.visited = d.visited || !from.Hosted
		taken := d.Group.Receive(from, letters)
		d.meter.Received(letters[:taken])
		return taken
	}
	for i, l := range letters {
		if l.Kind != npl.Message {
			// An answer was asked for.
			if d.Group.Receive(from, letters[i:i+1]) == 0 {
				return i
			}
		} else if l.Ask != 0 {
			d.box.Send(from.Endpoint, l.Refuse(npl.Denied))
		}
	}
	return len(letters)
}
