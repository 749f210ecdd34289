package mail

import (
	"context"
)

// Settled says whether all that was sent has been taken or has bounced. The
// box is woken when it becomes so.
func (b *Box) Settled() bool {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	b.watched = b.bytes > 0
	return !b.watched
}

// Quiet says whether nothing is held back, and no letter is on its way to a group that
// seems to be there. The box is woken when that may have become so.
func (b *Box) Quiet() bool {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	b.watched = true
	for r := range b.channels {
		if r.bytes > 0 && r.trouble == "" && r.before == nil {
			return false
		}
	}
	return !b.durable || !b.urgent && len(b.promises) == 0
}

func (b *Box) wakeWatcher() {
	if b.watched {
		b.Wake()
	}
}

// Close turns away unread mail, so that its senders keep it for the group's
// next start. Until ctx ends it goes on sending; what is left then goes to r.
func (b *Box) Close(ctx context.Context, r Recipient) {
	mu := &b.office.mu
	mu.Lock()
	b.turnAway()
	mu.Unlock()
	for !b.Settled() && ctx.Err() == nil {
		select {
		case <-b.wake:
		case <-ctx.Done():
		}
	}
	mu.Lock()
	for route := range b.channels {
		route.giveUp()
	}
	delete(b.office.boxes, boxKey{b.self.Namespace, b.self.Group})
	mu.Unlock()
	b.Drain(r)
}

// Suspend ends the box of a group that goes on, here or elsewhere. It gives r what has
// bounced, and keeps what is undelivered for one last Checkpoint.
func (b *Box) Suspend(r Recipient) {
	b.Desert()
	b.Drain(r)
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	b.suspended = true
	b.touchAll()
}

// Desert ends the box of a group that goes on from an earlier checkpoint.
func (b *Box) Desert() {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	b.turnAway()
	for r := range b.channels {
		if r.bytes == 0 {
			r.end()
		}
	}
	b.deserted = true
	for r := range b.channels {
		r.detach()
	}
	delete(b.office.boxes, boxKey{b.self.Namespace, b.self.Group})
}

// turnAway stops taking mail. The inlets stay, for a last checkpoint.
func (b *Box) turnAway() {
	b.shut = true
	b.flush()
	for _, in := range b.inlets {
		if in.turnAway(refusedAbsent); in.peer != nil {
			delete(in.peer.inlets, in.name.channel)
		}
	}
	for _, in := range b.ready {
		in.release(len(in.letters))
	}
	b.ready = nil
}
