package insight

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
)

// ask puts a request to the node that runs a group, which may be this one.
func (s *Service) ask(ctx context.Context, w *world, node string, r request) (answer, error) {
	if node == s.self {
		return s.answer(ctx, w, s.probes(w), r)
	}
	ctx, cancel := context.WithTimeout(ctx, r.patience())
	defer cancel()
	c, err := s.call(ctx, w, node, r)
	if err != nil {
		return answer{}, err
	}
	return c.next()
}

func (r request) patience() time.Duration {
	switch r.Purpose {
	case forDelivery:
		return deliverTime
	case forTrace:
		return enrolTime + traceTime
	}
	return answerTime
}

// call is a request that has been sent to a host.
type call struct {
	ctx  context.Context
	node string
	in   *bufio.Reader
	sent time.Time
}

// call sends a request. Its stream lasts as long as ctx.
func (s *Service) call(ctx context.Context, w *world, node string, r request) (*call, error) {
	c := &call{ctx: ctx, node: node}
	key, _ := s.cfg.Key(w.id)
	if key == nil {
		return nil, errNotPublisher
	}
	host := s.cfg.Transport.Host
	id, err := peer.Decode(node)
	if err == nil {
		r.Grant, err = hosting.SignGrant(key, host.ID())
	}
	if err == nil {
		err = s.cfg.Transport.Connect(ctx, id)
	}
	if err != nil {
		return nil, c.failed(err)
	}
	stream, err := host.NewStream(network.WithAllowLimitedConn(ctx, "the console"), id, Protocol)
	if err != nil {
		return nil, c.failed(err)
	}
	context.AfterFunc(ctx, func() { _ = stream.Reset() })
	c.in, c.sent = bufio.NewReader(stream), time.Now()
	if err = writeFrame(stream, r); err == nil && r.Purpose == forDelivery {
		err = writeFrame(stream, r.message)
	}
	if err != nil {
		return nil, c.failed(err)
	}
	return c, nil
}

func (c *call) next() (answer, error) {
	a, err := readFrame[answer](c.in, maxAnswer)
	if err == nil {
		err = a.tame()
	}
	switch {
	case err != nil:
		return answer{}, c.failed(err)
	case a.Error != "":
		return answer{}, fmt.Errorf("its host says: %s", a.Error)
	}
	return a, nil
}

func (c *call) failed(err error) error {
	if errors.Is(cmp.Or(c.ctx.Err(), err), context.DeadlineExceeded) {
		return fmt.Errorf("its host %s did not answer in time", c.node)
	}
	return fmt.Errorf("cannot ask its host %s: %.300s", c.node, err.Error())
}
