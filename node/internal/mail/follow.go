package mail

import (
	"context"
	"fmt"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/pause"
	"paranode/npl"
)

// connect opens the route's channel if it has letters and is not doing so already. It
// ends a restored route that has none left.
func (r *route) connect() {
	o := r.box.office
	if r.restored && r.bytes == 0 {
		r.end()
	}
	if r.bytes == 0 || r.line != nil || r.stopDial != nil || r.before != nil || r.ended || r.box.deserted || o.closed {
		return
	}
	id, epoch := r.destination()
	if r.aim = id; epoch == 0 {
		r.seek(time.Now())
	}
	if l := o.lineTo(id); l != nil && r.backoff == 0 {
		r.askToOpen(l, epoch)
		return
	}
	ctx, stop := context.WithCancel(o.ctx)
	r.stopDial = stop
	wait := r.backoff
	o.wg.Go(func() { r.dialAfter(ctx, wait) })
}

func (r *route) destination() (id peer.ID, epoch uint64) {
	if r.to.Node == "" {
		return r.box.office.hostOf(r.to)
	}
	id, _ = peer.Decode(r.to.Node) // an empty ID fails in dialAfter
	return id, 0
}

// dialAfter runs without the mutex.
func (r *route) dialAfter(ctx context.Context, wait time.Duration) {
	o := r.box.office
	if !pause.For(ctx, wait) {
		return
	}
	id, epoch := r.destination()
	o.mu.Lock()
	needed := o.lineTo(id) == nil
	o.mu.Unlock()
	var err error
	if id == "" {
		err = fmt.Errorf("no host of group %q is known", r.to.Group)
	} else if needed {
		err = r.dial(ctx, id)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	r.detach()
	switch l := o.lineTo(id); {
	case l != nil:
		r.aim = id
		r.askToOpen(l, epoch)
	case err != nil:
		r.retry(err.Error())
	default:
		r.retry(id.String() + " closed the stream")
	}
}

// dial waits for its turn among the box's dials. It runs without the mutex.
func (r *route) dial(ctx context.Context, id peer.ID) error {
	select {
	case r.box.dials <- struct{}{}:
		defer func() { <-r.box.dials }()
		return r.box.office.dial(id)
	case <-time.After(dialTimeout):
		return fmt.Errorf("too many other nodes are being looked for to reach %s", id)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// retry tries again after a wait that grows.
func (r *route) retry(cause string) {
	r.detach()
	r.trouble = cause
	r.backoff = min(max(2*r.backoff, firstRetry), longestWait)
	if r.bytes > 0 {
		r.seek(time.Now())
	}
	r.box.wakeWatcher()
	r.connect()
}

// turn starts afresh, whatever the route was waiting for. The letters in flight stay
// so, until the group's host says which it has.
func (r *route) turn() {
	r.detach()
	r.backoff = 0
	r.connect()
}

func (r *route) hostChanged() bool {
	if r.to.Node != "" {
		return false
	}
	host, _ := r.box.office.hostOf(r.to)
	return host != r.aim
}

// follow hears that a group has a new host or epoch. It takes the mutex.
func (o *Office) follow(namespace, group string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, b := range o.boxes {
		for r := b.routes[npl.Endpoint{Namespace: namespace, Group: group}]; r != nil; r = r.before {
			if r.hostChanged() || r.stopDial != nil {
				r.turn()
			}
		}
	}
}

// chase looks for a better way for letters that are getting nowhere. The line to a
// killed node looks alive for long after the node is back, or has been replaced.
func (r *route) chase(now time.Time) {
	r.seek(now)
	if r.hostChanged() {
		r.turn()
	} else if l := r.box.office.lineTo(r.aim); l != nil && l != r.line {
		_, epoch := r.destination()
		r.detach()
		r.askToOpen(l, epoch)
	} else {
		r.box.office.probe(r.aim)
	}
}

// seek has the node look for the host of the route's group.
func (r *route) seek(now time.Time) {
	o := r.box.office
	if r.to.Node != "" || o.cfg.Seek == nil || o.closed || now.Sub(r.sought) < o.timing.silence || !roams(r.to) {
		return
	}
	r.sought = now
	o.wg.Go(func() { o.cfg.Seek(r.to.Namespace, r.to.Group) })
}

// roams says whether a group is one that has a host, and so may get another.
func roams(group npl.Endpoint) bool {
	return group.Group != npl.PlayerGroup && group.Namespace != "" && !npl.IsRelease(group.Namespace)
}

// SetClaim replaces the claim of a group that runs on. It may be called from anywhere.
func (b *Box) SetClaim(claim []byte, epoch uint64) {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	b.claim, b.self.Epoch = claim, epoch
	for r := range b.channels {
		if r.stopDial != nil {
			r.turn()
		}
	}
}
