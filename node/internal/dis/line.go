package dis

import "paranode/node/internal/dis/pdu"

// Line joins a gateway to the group whose scene it bridges, each on a goroutine of its
// own. The group never waits for it.
type Line struct {
	Settings Settings
	// In is nil for a gateway that may only watch.
	In chan *pdu.PDU
	// Out has each step's PDUs. The group closes it when it lets the line go.
	Out chan [][]byte
}

// NewLine has room for what a stalled end gathers in a few seconds.
func NewLine(settings Settings, brings bool) *Line {
	const heard, steps = 2048, 128
	l := &Line{Settings: settings, Out: make(chan [][]byte, steps)}
	if brings {
		l.In = make(chan *pdu.PDU, heard)
	}
	return l
}
