package mail

import (
	"fmt"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/pause"
)

// connect opens the route's channel if it has letters and is not doing so already.
func (r *route) connect() {
	o := r.box.office
	if r.bytes == 0 || r.line != nil || r.connecting || r.ended || o.closed {
		return
	}
	if id, epoch := r.destination(); r.backoff == 0 && o.lineTo(id) != nil {
		r.askToOpen(o.lineTo(id), epoch)
		return
	}
	r.connecting = true
	wait := r.backoff
	o.wg.Go(func() { r.dialAfter(wait) })
}

func (r *route) destination() (id peer.ID, epoch uint64) {
	if r.to.Node == "" {
		return r.box.office.hostOf(r.to)
	}
	id, _ = peer.Decode(r.to.Node) // an empty ID fails in dialAfter
	return id, 0
}

// dialAfter runs without the mutex.
func (r *route) dialAfter(wait time.Duration) {
	o := r.box.office
	if !pause.For(o.ctx, wait) {
		return
	}
	id, epoch := r.destination()
	o.mu.Lock()
	needed := !r.ended && o.lineTo(id) == nil
	o.mu.Unlock()
	var err error
	if id == "" {
		err = fmt.Errorf("no host of group %q is known", r.to.Group)
	} else if needed {
		err = r.dial(id)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	r.connecting = false
	switch l := o.lineTo(id); {
	case r.ended:
	case l != nil:
		r.askToOpen(l, epoch)
	case err != nil:
		r.retry(err.Error())
	default:
		r.retry(id.String() + " closed the stream")
	}
}

// dial waits for its turn among the box's dials. It runs without the mutex.
func (r *route) dial(id peer.ID) error {
	o := r.box.office
	select {
	case r.box.dials <- struct{}{}:
		defer func() { <-r.box.dials }()
		return o.dial(id)
	case <-time.After(dialTimeout):
		return fmt.Errorf("too many other nodes are being looked for to reach %s", id)
	case <-o.ctx.Done():
		return o.ctx.Err()
	}
}

func (r *route) askToOpen(l *line, epoch uint64) {
	r.line = l
	l.routes[r.id] = r
	l.send(frameOpen, &frame{
		Channel: r.id,
		Seq:     r.first + uint64(len(r.inFlight)),
		Source:  &r.box.self,
		Target:  &end{Namespace: r.to.Namespace, Group: r.to.Group, Epoch: epoch},
		Claim:   r.box.claim,
	})
}

func (r *route) accepted(f *frame, claim *hosting.Claim) error {
	if r.open {
		return violation("a second acceptance of one channel")
	}
	o, id := r.box.office, r.line.peer.id
	if r.to.Node == "" && id != o.self && !o.believes(claim, id, r.to.Namespace, r.to.Group) {
		r.hangUp()
		r.retry(fmt.Sprintf("%s did not prove that it hosts group %q", id, r.to.Group))
		return nil
	}
	if f.Known {
		arrived, err := r.count(f.Seq)
		if err != nil {
			return err
		}
		r.takeBack(arrived)
	} else {
		r.writeOff(id.String() + " restarted or lost track of it")
	}
	r.open, r.credit, r.trouble = true, min(f.Credit, window), ""
	r.transmit()
	return nil
}

func (r *route) acknowledged(f *frame) error {
	taken, err := r.count(f.Seq)
	if err != nil {
		return err
	}
	if taken > 0 {
		r.land(taken)
		r.progress, r.backoff = time.Now(), 0
	}
	r.credit = min(f.Credit, window)
	r.transmit()
	return nil
}

func (r *route) refused(f *frame) error {
	cause := r.line.peer.id.String() + explainRefusal(f.Reason)
	if f.Known {
		taken, err := r.count(f.Seq)
		if err != nil {
			return err
		}
		r.land(taken)
		r.takeBack(0)
	} else {
		r.writeOff(cause)
	}
	r.detach()
	if r.to.Node != "" && f.Reason == refusedAbsent {
		// Only a hosted group can be expected to come back.
		r.trouble = cause
		r.giveUp()
		return nil
	}
	r.retry(cause)
	return nil
}

func explainRefusal(reason string) string {
	switch reason {
	case refusedAbsent:
		return " is not running that group"
	case refusedSuperseded:
		return " is no longer the host of that group"
	}
	return " is too busy to take mail"
}

// retry tries again after a wait that grows.
func (r *route) retry(cause string) {
	r.detach()
	r.trouble = cause
	r.backoff = min(max(2*r.backoff, firstRetry), longestWait)
	r.connect()
}

func (r *route) hangUp() {
	if r.line != nil {
		r.line.send(frameClose, &frame{Channel: r.id})
	}
	r.detach()
}

func (r *route) detach() {
	if r.line != nil {
		delete(r.line.routes, r.id)
	}
	r.line, r.open = nil, false
}
