package keeper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/succession"
)

var errUnwelcome = errors.New("the node has no such business with that group")

// link tells one other node this one's status. Each way has its own stream, so two
// nodes never need to agree on which of them dials.
type link struct {
	// latest holds the status that waits to be sent.
	latest chan succession.Status
	end    context.CancelFunc
}

func (p *post) newLink(id peer.ID) *link {
	ctx, end := context.WithCancel(p.ctx)
	l := &link{latest: make(chan succession.Status, 1), end: end}
	p.wg.Go(func() {
		// The tag is its own, since it may outlast the start of the next link to that node.
		conns, tag := p.keeper.cfg.Host.ConnManager(), fmt.Sprintf("%s %p", p.groupKey, l)
		conns.Protect(id, tag)
		defer conns.Unprotect(id, tag)
		for tries := 0; ctx.Err() == nil; tries++ {
			if p.speak(ctx, id, l) {
				tries = 0
			} else {
				p.tell(func(m *succession.Machine) { m.Missed(id) })
			}
			p.rest(ctx, id, tries)
		}
	})
	return l
}

// say is for one goroutine.
func (l *link) say(status succession.Status) {
	l.drain()
	l.latest <- status
}

func (l *link) drain() {
	select {
	case <-l.latest:
	default:
	}
}

func (p *post) status() succession.Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.plan.Status
}

func backoff(tries int) time.Duration {
	if tries > patientTries {
		return restRetry
	}
	return min(firstRetry<<min(tries, 16), longestRetry)
}

// rest waits before another try, but not once the other node has called.
func (p *post) rest(ctx context.Context, id peer.ID, tries int) {
	ctx, cancel := context.WithTimeout(ctx, backoff(tries))
	defer cancel()
	p.mu.Lock()
	before := p.heard[id]
	p.mu.Unlock()
	_ = p.await(ctx, func() bool { return p.heard[id] != nil && p.heard[id] != before }) // either way, try again
}

// speak sends statuses until the stream breaks, and reports whether there was one.
func (p *post) speak(ctx context.Context, id peer.ID, l *link) bool {
	s, _, release, err := p.keeper.call(ctx, id, standbyProtocol, hello{Namespace: p.namespace, Group: p.group, Purpose: toTell}, callTime)
	if err != nil {
		return false
	}
	release()
	l.drain()
	status := p.status()
	for writeFrame(s, status) == nil && !p.outlived(id, s) {
		select {
		case status = <-l.latest:
		case <-ctx.Done():
			// The last word may be that the group has been taken.
			_ = writeFrame(s, p.status())
			_ = s.Close()
			return true
		}
	}
	_ = s.Reset()
	return true
}

// outlived reports whether the other node has since called on a newer connection. If it
// was killed, the old one takes writes for a long time yet.
func (p *post) outlived(id peer.ID, s network.Stream) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	in := p.heard[id]
	return in != nil && in.Conn() != s.Conn() && in.Conn().Stat().Opened.After(s.Stat().Opened)
}

// answer serves a stream of the standby protocol.
func (k *Keeper) answer(s network.Stream, h hello) error {
	if h.Purpose == toPoll {
		return k.answerPoll(s, h.Namespace)
	}
	from, p := s.Conn().RemotePeer(), k.post(h.key())
	if p == nil || !p.enter(from, h.Purpose) {
		return errUnwelcome
	}
	defer p.wg.Done()
	defer context.AfterFunc(p.ctx, func() { _ = s.Reset() })()
	switch h.Purpose {
	case toTell:
		return p.listen(s, from)
	case toCopy:
		return p.serveCopy(s, from, h.Mark)
	}
	return p.obey(s, from, h.Heir)
}

// listen takes another node's statuses, from its latest stream only.
func (p *post) listen(s network.Stream, from peer.ID) error {
	p.mu.Lock()
	former := p.heard[from]
	p.heard[from] = s
	p.announce()
	p.mu.Unlock()
	if former != nil {
		_ = former.Reset()
	}
	err := writeFrame(s, reply{})
	for err == nil {
		_ = s.SetReadDeadline(time.Now().Add(callTime))
		var status succession.Status
		if status, err = readFrame[succession.Status](s); err == nil {
			p.tell(func(m *succession.Machine) {
				if p.heard[from] == s {
					m.Receive(p.now(), from, status)
				}
			})
		}
	}
	p.tell(func(m *succession.Machine) {
		if p.heard[from] != s {
			return
		}
		if delete(p.heard, from); errors.Is(err, io.EOF) {
			m.Farewell(from)
		}
	})
	return err
}
