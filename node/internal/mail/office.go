package mail

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

// Config describes an Office.
type Config struct {
	Host  host.Host
	Hosts *hosting.Table
	// Connect finds a peer and connects to it.
	Connect func(context.Context, peer.ID) error
	// DropDead, unless nil, closes a peer's connections that do not answer by ctx's deadline.
	DropDead func(context.Context, peer.ID)
	// Seek, unless nil, has the node look for a group's host. It does not block.
	Seek func(namespace, group string)
	Log  *slog.Logger
}

// Office is a node's end of the mail protocol.
type Office struct {
	cfg    Config
	timing timing
	self   peer.ID
	ctx    context.Context
	stop   context.CancelFunc
	wg     sync.WaitGroup
	dials  singleflight.Group

	mu    sync.Mutex
	boxes map[boxKey]*Box
	peers map[peer.ID]*correspondent
	// probing are the peers whose connections are being tried.
	probing map[peer.ID]bool
	closed  bool
}

type boxKey struct{ namespace, group string }

// correspondent is all that an Office holds for one peer.
type correspondent struct {
	id peer.ID
	// lines are its streams, oldest first. New channels take the last.
	lines  []*line
	inlets map[uint64]*inlet
	// unread counts the bytes in its inlets; drained is signalled as they fall.
	unread  int
	drained *sync.Cond
	opens   *rate.Limiter
}

// NewOffice starts to take mail.
func NewOffice(cfg Config) *Office { return newOffice(cfg, usualTiming) }

func newOffice(cfg Config, t timing) *Office {
	o := &Office{cfg: cfg, timing: t, self: cfg.Host.ID(), boxes: map[boxKey]*Box{}, peers: map[peer.ID]*correspondent{}, probing: map[peer.ID]bool{}}
	o.ctx, o.stop = context.WithCancel(context.Background())
	cfg.Host.SetStreamHandler(Protocol, func(s network.Stream) { o.adopt(s.Conn().RemotePeer(), s) })
	cfg.Hosts.Watch(o.follow)
	o.wg.Go(o.sweepUntilClosed)
	return o
}

// Close ends every stream. Boxes should be closed first.
func (o *Office) Close() {
	o.cfg.Host.RemoveStreamHandler(Protocol)
	o.mu.Lock()
	o.closed = true
	for _, c := range o.peers {
		for _, l := range c.lines {
			l.finish()
		}
		c.drained.Broadcast()
	}
	o.mu.Unlock()
	o.stop()
	o.wg.Wait()
}

// adopt starts a line on a new stream. It takes the mutex.
func (o *Office) adopt(id peer.ID, s stream) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		_ = s.Reset()
		return
	}
	c := o.peers[id]
	if c == nil {
		c = &correspondent{id: id, inlets: map[uint64]*inlet{}, drained: sync.NewCond(&o.mu),
			opens: rate.NewLimiter(opensPerSecond, openBurst)}
		o.peers[id] = c
	}
	if len(c.lines) == maxLinesPerPeer {
		c.lines[0].fail(errors.New("it opened another stream"))
	}
	c.lines = append(c.lines, newLine(o, c, s))
}

// lineTo gives the line to a peer, or nil if there is none.
func (o *Office) lineTo(id peer.ID) *line {
	if c := o.peers[id]; c != nil && len(c.lines) > 0 {
		return c.lines[len(c.lines)-1]
	}
	return nil
}

// dial makes sure of a line to a peer. It must be called without the mutex.
func (o *Office) dial(id peer.ID) error {
	_, err, _ := o.dials.Do(string(id), func() (any, error) {
		o.mu.Lock()
		existing := o.lineTo(id)
		o.mu.Unlock()
		if existing != nil {
			return nil, nil
		}
		if id == o.self {
			near, far := net.Pipe()
			o.adopt(id, pipe{far})
			o.adopt(id, pipe{near})
			return nil, nil
		}
		ctx, cancel := context.WithTimeout(o.ctx, dialTimeout)
		defer cancel()
		if err := o.cfg.Connect(ctx, id); err != nil {
			return nil, err
		}
		s, err := o.cfg.Host.NewStream(ctx, id, Protocol)
		if err != nil {
			return nil, fmt.Errorf("%s does not take mail: %w", id, err)
		}
		o.adopt(id, s)
		return nil, nil
	})
	return err
}

func (o *Office) sweepUntilClosed() {
	ticker := time.NewTicker(o.timing.sweep)
	defer ticker.Stop()
	for {
		select {
		case <-o.ctx.Done():
			return
		case now := <-ticker.C:
			o.sweep(now)
		}
	}
}

// sweep ends what has waited too long. It takes the mutex.
func (o *Office) sweep(now time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, b := range o.boxes {
		for r := range b.channels {
			r.expire(now)
		}
		for _, in := range b.inlets {
			if !b.shut {
				in.expire(now)
			}
		}
		if !b.cautionEnds.IsZero() && now.After(b.cautionEnds) {
			b.stopHolding()
		}
	}
	for id, c := range o.peers {
		if len(c.lines) == 0 && len(c.inlets) == 0 && c.unread == 0 {
			delete(o.peers, id)
		}
	}
}

// hostOf says where a hosted group runs. A release has no hosts: it runs here.
func (o *Office) hostOf(group npl.Endpoint) (peer.ID, uint64) {
	if group.Namespace != "" && npl.IsRelease(group.Namespace) {
		return o.self, 0
	}
	return o.cfg.Hosts.Host(group.Namespace, group.Group)
}
