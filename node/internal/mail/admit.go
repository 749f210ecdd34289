package mail

import (
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

// openInlet answers a request to open or resume a channel.
func (l *line) openInlet(f *frame, claim *hosting.Claim) {
	in, refusal := l.admit(f, claim)
	if in == nil {
		l.send(frameRefuse, &frame{Channel: f.Channel, Reason: refusal})
		return
	}
	l.send(frameAccept, &frame{Channel: f.Channel, Seq: in.next(), Known: in.started, Memory: in.memory, Credit: window, Claim: in.box.claim})
	if in.started {
		in.acknowledge(in.acked)
	}
}

func (l *line) admit(f *frame, claim *hosting.Claim) (_ *inlet, refusal string) {
	o, c := l.office, l.peer
	box := o.boxes[boxKey{f.Target.Namespace, f.Target.Group}]
	if box == nil || box.shut {
		return nil, refusedAbsent
	}
	name := inletName{f.Channel, npl.Endpoint{Namespace: f.Source.Namespace, Group: f.Source.Group}}
	if !concerns(claim, c.id, name.source) {
		claim, name.source.Node = nil, c.id.String()
	}
	in := box.inlets[name]
	hosted, deposed := o.standing(c.id, name.source, claim)
	switch current := c.inlets[f.Channel]; {
	case in == nil && box.superseded():
		return nil, refusedSuperseded
	case deposed, !hosted && in != nil && in.peer != c && in.claim != nil && claim.Epoch < in.claim.Epoch:
		return nil, refusedDeposed
	case current != in && current != nil, current == nil && len(c.inlets) >= maxInletsPerPeer:
		return nil, refusedBusy
	case in == nil:
		in = box.newInlet(name)
	}
	if hosted && in.peer == nil {
		in.behind, box.newest[name.source] = box.newest[name.source], in
		in.overtakes() // which lets go of those that are empty
	}
	if in.peer != c {
		in.moveTo(c)
	}
	in.line, in.claim, in.heard = l, claim, time.Now()
	return in, ""
}

func (b *Box) newInlet(name inletName) *inlet {
	in := &inlet{name: name, box: b, memory: b.memory}
	b.inlets[name] = in
	in.touch()
	return in
}

func (in *inlet) moveTo(c *correspondent) {
	if old := in.peer; old != nil {
		delete(old.inlets, in.name.channel)
		old.unread -= in.bytes
		old.drained.Broadcast()
	}
	in.peer, in.node = c, c.id.String()
	c.inlets[in.name.channel] = in
	c.unread += in.bytes
}

// concerns says whether a claim is a peer's own, and about that group.
func concerns(claim *hosting.Claim, id peer.ID, group npl.Endpoint) bool {
	return claim != nil && claim.Host == id && claim.Charter.Namespace == group.Namespace && claim.Group == group.Group
}

// believes says whether a claim shows that a peer hosts a group.
func (o *Office) believes(claim *hosting.Claim, id peer.ID, group npl.Endpoint) bool {
	return concerns(claim, id, group) && o.cfg.Hosts.Believe(*claim)
}

// standing says whether a sender is the host of its group, or claims so though another
// is known to be. One that is neither is a stranger.
func (o *Office) standing(id peer.ID, source npl.Endpoint, claim *hosting.Claim) (hosted, deposed bool) {
	if claim != nil {
		if o.believes(claim, id, source) {
			return true, false
		}
		if host, _ := o.hostOf(source); host != "" {
			return false, true
		}
	}
	return id == o.self && source.Namespace != "" && source.Group != npl.PlayerGroup, false
}
