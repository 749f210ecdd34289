package mail

import (
	"fmt"
	"time"

	"paranode/node/internal/hosting"
)

func (r *route) askToOpen(l *line, epoch uint64) {
	r.line = l
	l.routes[r.id] = r
	l.send(frameOpen, &frame{
		Channel: r.id,
		Source:  &r.box.self,
		Target:  &end{Namespace: r.to.Namespace, Group: r.to.Group, Epoch: epoch},
		Claim:   r.box.claim,
	})
}

func (r *route) accepted(f *frame, claim *hosting.Claim) {
	if r.open {
		return // it asked twice, having turned to another host and back
	}
	o, id := r.box.office, r.line.peer.id
	if r.to.Node == "" && id != o.self && !o.believes(claim, id, r.to) {
		if len(r.inFlight) == 0 {
			r.hangUp()
		}
		r.retry(fmt.Sprintf("%s did not prove that it hosts group %q", id, r.to.Group))
		return
	}
	if !r.reconcile(f) {
		r.writeOff(id.String() + " restarted or lost track of it")
		if f.Known {
			// It counts from an older state, or another's. Closing makes it count anew.
			r.hangUp()
			r.retry(id.String() + " lost track of the mail")
			return
		}
	}
	r.remember(f.Memory)
	r.open, r.credit, r.trouble = true, min(f.Credit, window), ""
	r.transmit()
}

// reconcile leaves in flight just the letters that the receiver has, if what it says
// shows which they are.
func (r *route) reconcile(f *frame) bool {
	if !f.Known {
		// A receiver that has forgotten nothing has had none.
		if f.Memory == 0 || f.Memory != r.memory {
			return false
		}
		r.takeBack(0)
		return true
	}
	if f.Seq < r.first || f.Seq > max(r.sent(), r.saved) && !r.restored {
		return false
	}
	// Another start of this group may have sent what was saved, and more.
	for r.sent() < min(f.Seq, r.saved) {
		r.launch(r.waiting[0])
		delete(r.unsentAsks, r.waiting[0].Ask)
		r.waiting = dropFirst(r.waiting, 1)
	}
	r.takeBack(int(min(f.Seq, r.sent()) - r.first))
	return true
}

func (r *route) acknowledged(f *frame) error {
	if !r.open {
		return nil
	}
	if f.Seq > r.sent() && !r.restored {
		return violation("news of letter %d, which is not in flight", f.Seq)
	}
	if upTo := min(f.Seq, r.sent()); upTo > r.first {
		r.land(int(upTo - r.first))
		r.progress, r.backoff = time.Now(), 0
	}
	r.credit = min(f.Credit, window)
	r.transmit()
	return nil
}

func (r *route) refused(f *frame) {
	cause := r.line.peer.id.String() + explainRefusal(f.Reason)
	if r.reconcile(f) {
		r.land(len(r.inFlight))
	}
	// Only a hosted group can be expected to come back.
	if r.to.Node != "" && (f.Reason == refusedAbsent || f.Reason == refusedSuperseded) {
		r.detach()
		r.trouble = cause
		r.giveUp()
		return
	}
	r.retry(cause)
}

func explainRefusal(reason string) string {
	switch reason {
	case refusedAbsent:
		return " is not running that group"
	case refusedSuperseded:
		return " is no longer the host of that group"
	case refusedDeposed:
		return " knows another node as the host of this group"
	}
	return " is too busy to take mail"
}

// hangUp lets the receiver forget the channel.
func (r *route) hangUp() {
	if r.line != nil {
		r.line.send(frameClose, &frame{Channel: r.id})
	}
	r.detach()
}

// detach leaves the channel to be resumed.
func (r *route) detach() {
	if r.line != nil {
		delete(r.line.routes, r.id)
	}
	if r.stopDial != nil {
		r.stopDial()
	}
	r.line, r.open, r.stopDial = nil, false, nil
}
