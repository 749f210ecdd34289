package swap

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/ipfs/go-cid"
	manet "github.com/multiformats/go-multiaddr/net"
)

var errAbandoned = errors.New("the block is no longer to be sent")

// isFinal reports whether a message that failed so is not worth another stream.
func isFinal(err error) bool {
	return errors.Is(err, errAbandoned) || errors.Is(err, context.Canceled) || os.IsTimeout(err)
}

// serve sends a lane's blocks until it is empty.
func (l *link) serve(kind int, out *outlet) {
	s := l.swap
	for l.hasReady(kind) {
		s.mu.Lock()
		t := s.turns[kind].join(l, kind)
		s.mu.Unlock()
		var batch []*wanted
		if l.awaitTurn(kind, t) {
			batch = l.takeBatch(kind, t)
			l.sendBatch(kind, t, batch, out)
		}
		s.mu.Lock()
		for _, w := range batch {
			l.forget(w)
		}
		l.recount()
		s.turns[kind].leave(t)
		s.mu.Unlock()
	}
}

func (l *link) hasReady(kind int) bool {
	l.swap.mu.Lock()
	defer l.swap.mu.Unlock()
	return !l.gone() && l.lanes[kind].ready.Len() > 0
}

// awaitTurn tells the peer meanwhile that blocks are pending, so that it does not give up.
func (l *link) awaitTurn(kind int, t *turn) bool {
	tick := time.NewTicker(reassurance)
	defer tick.Stop()
	for l.hasReady(kind) {
		select {
		case <-t.granted:
			return true
		case <-l.life.Done():
		case <-tick.C:
			l.swap.mu.Lock()
			l.swap.turns[kind].admit()
			l.pending = true
			l.notes.rouse(l, l.sendNotes)
			l.swap.mu.Unlock()
		}
	}
	return false
}

func (l *link) takeBatch(kind int, t *turn) (batch []*wanted) {
	l.swap.mu.Lock()
	defer l.swap.mu.Unlock()
	if t.first.ready != nil {
		t.lane.ready.MoveToFront(t.first.ready)
	}
	for ready := &l.lanes[kind].ready; ready.Len() > 0 && t.size < smallBlock; {
		w := ready.Remove(ready.Front()).(*wanted)
		w.ready, w.turn = nil, t
		batch, t.size = append(batch, w), t.size+w.size
	}
	if l.pacer == nil {
		l.pacer = newPacer(l)
	}
	return batch
}

func (l *link) sendBatch(kind int, t *turn, batch []*wanted, out *outlet) {
	s := l.swap
	var cids []cid.Cid
	var blocks [][]byte
	for _, w := range batch {
		if data, ok := s.store.Get(w.key); ok {
			cids, blocks = append(cids, w.cid), append(blocks, data)
		} else if w.orSay { // it was damaged, or has been swept
			s.mu.Lock()
			l.answer(w.cid, false)
			s.mu.Unlock()
		}
	}
	if cids == nil {
		return
	}
	message := composeBlocks(cids, blocks)
	if out.send(func() error { return l.writeBlocks(kind, t, message, out) }) == nil { // or else the peer asks again
		s.host.ConnManager().TagPeer(l.id, "bitswap", peerWorth)
		s.mu.Lock()
		defer s.mu.Unlock()
		l.laggard = false
	}
}

// writeBlocks keeps to the owner's rate, and to what the way to the peer can carry.
func (l *link) writeBlocks(kind int, t *turn, message [][]byte, out *outlet) error {
	s, stream := l.swap, out.stream
	ctx, cancel := context.WithCancel(l.life)
	defer cancel()
	s.mu.Lock()
	t.interrupt = func() { cancel(); _ = stream.Reset() }
	s.mu.Unlock()
	paced := !manet.IsIPLoopback(stream.Conn().RemoteMultiaddr()) // which has no queue to fill
	for _, part := range message {
		for allowed := 0; len(part) > 0; {
			var throttled time.Duration
			var err error
			if t.abandoned.Load() {
				return errAbandoned
			}
			if allowed == 0 {
				began := time.Now()
				if allowed, err = s.serving.take(ctx, len(part)); err != nil {
					return err
				}
				throttled = time.Since(began)
			}
			s.mu.Lock()
			t.writing, t.throttled = time.Now(), t.throttled+throttled
			s.mu.Unlock()
			n := allowed
			if paced {
				n, err = l.pacer.write(ctx, part[:n], out.write)
			} else {
				err = out.write(part[:n])
			}
			if err != nil {
				return err
			}
			part, allowed = part[n:], allowed-n
			s.mu.Lock()
			t.writing, t.sent = time.Time{}, t.sent+n
			l.served.add(n)
			s.turns[kind].sent.add(n, turnLease)
			s.mu.Unlock()
		}
	}
	return nil
}
