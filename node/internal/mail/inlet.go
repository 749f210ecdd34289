package mail

import (
	"time"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

// inlet is the receiving end of a channel.
type inlet struct {
	id     uint64
	box    *Box
	peer   *correspondent
	source npl.Endpoint
	claim  *hosting.Claim
	// line is nil since detached, until the sender resumes on another.
	line     *line
	detached time.Time

	// letters have arrived but the group has not taken them; taken numbers the
	// first of them, and bytes is their cost.
	letters []npl.Letter
	taken   uint64
	bytes   int
	// listed says that it is among its box's ready inlets.
	listed bool
}

func (l *line) openInlet(f *frame, claim *hosting.Claim) {
	c := l.peer
	box := l.office.boxes[boxKey{f.Target.Namespace, f.Target.Group}]
	in, known := c.inlets[f.Channel]
	refusal := ""
	switch {
	case known:
	case box == nil || box.closing:
		refusal = refusedAbsent
	case box.superseded():
		refusal = refusedSuperseded
	case len(c.inlets) >= maxInletsPerPeer:
		refusal = refusedBusy
	default:
		in = &inlet{id: f.Channel, box: box, peer: c, taken: f.Seq, claim: claim,
			source: npl.Endpoint{Node: c.id.String(), Namespace: f.Source.Namespace, Group: f.Source.Group}}
		c.inlets[in.id] = in
		box.inlets[in] = struct{}{}
	}
	if refusal != "" {
		l.send(frameRefuse, &frame{Channel: f.Channel, Reason: refusal})
		return
	}
	in.line = l
	l.send(frameAccept, &frame{Channel: in.id, Seq: in.next(), Known: known, Credit: window, Claim: in.box.claim})
	if known {
		in.acknowledge()
	}
}

func (in *inlet) next() uint64 { return in.taken + uint64(len(in.letters)) }

func (in *inlet) receive(seq uint64, letters []npl.Letter) error {
	if seq != in.next() {
		return violation("letter %d where %d was due", seq, in.next())
	}
	bytes := in.bytes
	for _, l := range letters {
		if bytes >= window {
			return violation("more than its credit of %d bytes", window)
		}
		bytes += Cost(l)
	}
	in.peer.unread += bytes - in.bytes
	in.bytes = bytes
	if len(in.letters) == 0 {
		in.letters = letters
	} else {
		in.letters = append(in.letters, letters...)
	}
	if !in.listed {
		in.listed = true
		in.box.ready = append(in.box.ready, in)
	}
	in.box.Wake()
	return nil
}

// sender is asked anew for each batch, since a host can lose its group.
func (in *inlet) sender() npl.Sender {
	o, from := in.box.office, in.source
	if in.peer.id == o.self {
		return npl.Sender{Endpoint: from, Hosted: from.Namespace != "" && from.Group != npl.PlayerGroup}
	}
	return npl.Sender{Endpoint: from, Hosted: o.believes(in.claim, in.peer.id, from.Namespace, from.Group)}
}

// release frees the first n letters.
func (in *inlet) release(n int) {
	bytes := 0
	for _, l := range in.letters[:n] {
		bytes += Cost(l)
	}
	clear(in.letters[:n])
	in.letters = in.letters[n:]
	in.bytes -= bytes
	in.peer.unread -= bytes
	in.peer.drained.Broadcast()
}

func (in *inlet) acknowledge() {
	if in.line != nil {
		in.line.send(frameAck, &frame{Channel: in.id, Seq: in.taken, Credit: window})
	}
}

// forget ends the channel. What has arrived is still delivered.
func (in *inlet) forget() {
	in.line = nil
	delete(in.peer.inlets, in.id)
	delete(in.box.inlets, in)
}

// turnAway ends the channel, and tells its sender which letters did not run.
func (in *inlet) turnAway() {
	if in.line != nil {
		in.line.send(frameRefuse, &frame{Channel: in.id, Seq: in.taken, Known: true, Reason: refusedAbsent})
	}
	in.forget()
}
