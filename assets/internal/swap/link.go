package swap

import (
	"context"
	"time"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
)

// link is our dealings with one peer, for as long as it is connected.
type link struct {
	swap *Swap
	id   peer.ID
	life context.Context
	stop context.CancelFunc

	// What is yet to be said. place has each entry's index.
	entries []entry
	place   map[cid.Cid]int
	answers map[cid.Cid]bool
	pending bool
	notes   worker

	ledger
	conduct
}

// link needs mu held.
func (s *Swap) link(id peer.ID) *link {
	l := s.links[id]
	if l == nil {
		l = &link{swap: s, id: id}
		l.life, l.stop = context.WithCancel(s.life)
		s.links[id] = l
	}
	return l
}

func (s *Swap) dropIfGone(id peer.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.links[id]; l != nil && len(s.host.Network().ConnsToPeer(id)) == 0 {
		l.stop()
		delete(s.links, id)
		l.recount()
		s.replan.raise()
	}
}

func (l *link) gone() bool { return l.life.Err() != nil }

// tell replaces whatever was yet to be said of the same block. It needs mu held.
func (l *link) tell(e entry) {
	if i, ok := l.place[e.cid]; ok {
		l.entries[i] = e
		return
	}
	if l.place == nil {
		l.place = map[cid.Cid]int{}
	}
	l.place[e.cid], l.entries = len(l.entries), append(l.entries, e)
	l.notes.rouse(l, l.sendNotes)
}

// answer needs mu held.
func (l *link) answer(c cid.Cid, has bool) {
	if l.answers == nil {
		l.answers = map[cid.Cid]bool{}
	}
	l.answers[c] = has
	l.notes.rouse(l, l.sendNotes)
}

// sendNotes does not repeat what is lost, as whoever waits for a block asks again.
func (l *link) sendNotes(out *outlet) {
	s := l.swap
	s.mu.Lock()
	entries, answers, pending := l.entries, l.answers, l.pending
	l.entries, l.place, l.answers, l.pending = nil, nil, nil, false
	s.mu.Unlock()
	for len(entries) > 0 || len(answers) > 0 || pending {
		some := entries[:min(len(entries), servedWants)]
		message := composeNotes(some, answers, pending)
		if out.send(func() error { return out.write(message) }) != nil {
			break
		}
		entries, answers, pending = entries[len(some):], nil, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	l.recount()
}

// worker is a goroutine with a stream to a peer, both of which last only while there is work.
type worker struct{ wake signal }

// rouse has work called soon. It needs mu held.
func (w *worker) rouse(l *link, work func(*outlet)) {
	if w.wake == nil {
		w.wake = newSignal()
		l.swap.spawn(func() { w.run(l, work) })
	}
	w.wake.raise()
}

func (w *worker) run(l *link, work func(*outlet)) {
	out := &outlet{link: l, protocol: bitswapProtocol}
	defer out.close()
	idle := time.NewTimer(streamIdle)
	defer idle.Stop()
	for !l.gone() && !w.retires(l, idle) {
		work(out)
		idle.Reset(streamIdle)
	}
}

// retires waits for work, and reports whether none came.
func (w *worker) retires(l *link, idle *time.Timer) bool {
	select {
	case <-w.wake:
		return false
	case <-l.life.Done():
		return true
	case <-idle.C:
	}
	l.swap.mu.Lock()
	defer l.swap.mu.Unlock()
	if len(w.wake) > 0 {
		return false
	}
	w.wake = nil
	return true
}

// outlet is a stream to a peer that is opened when it is needed.
type outlet struct {
	link     *link
	protocol protocol.ID
	stream   network.Stream
	unhook   func() bool
}

func (o *outlet) open() error {
	l := o.link
	ctx, cancel := context.WithTimeout(l.life, streamPatience)
	defer cancel()
	ctx = network.WithAllowLimitedConn(network.WithNoDial(ctx, "only connected peers"), "blocks may be relayed")
	stream, err := l.swap.host.NewStream(ctx, l.id, o.protocol)
	if err != nil {
		l.swap.dropIfGone(l.id)
		return err
	}
	o.stream, o.unhook = stream, context.AfterFunc(l.life, func() { _ = stream.Reset() })
	return nil
}

// send has a message written, and once more if the stream was an old one that has ended.
func (o *outlet) send(write func() error) error {
	if o.stream != nil {
		err := write()
		if err == nil {
			return nil
		}
		if o.close(); isFinal(err) {
			return err
		}
	}
	if err := o.open(); err != nil {
		return err
	}
	err := write()
	if err != nil {
		o.close()
	}
	return err
}

func (o *outlet) write(data []byte) error {
	_ = o.stream.SetWriteDeadline(time.Now().Add(streamPatience)) // a stream without deadlines still ends with its link
	_, err := o.stream.Write(data)
	return err
}

// close lets what was written arrive.
func (o *outlet) close() {
	if o.stream != nil {
		_ = o.stream.SetDeadline(time.Now().Add(answerPatience)) // Close waits for the protocol to be agreed
		if o.stream.Close() != nil {
			_ = o.stream.Reset()
		}
		o.unhook()
		o.stream = nil
	}
}
