package catalog

import (
	"context"
	"io"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"golang.org/x/sync/errgroup"

	"paranode/dht"
)

// recordProtocol swaps a name's record between two peers: each sends one
// recordFrame, the caller first. It is how a link's peers are asked, and how
// a new release is pushed to those who follow it.
const recordProtocol protocol.ID = "/paranode/record/1.0.0"

type recordFrame struct {
	Name string `cbor:"1,keyasint"`
	// Record is empty if the sender has none.
	Record []byte `cbor:"2,keyasint,omitempty"`
	// Stored asks for the newest record whose scripts the callee has.
	Stored bool `cbor:"3,keyasint,omitempty"`
}

func readRecordFrame(r io.Reader) (f recordFrame, err error) {
	err = cbor.NewDecoder(io.LimitReader(r, maxRecordFrame)).Decode(&f)
	return f, err
}

// swapRecord offers a connected peer a record, and verifies the one it has.
func (c *Catalog) swapRecord(ctx context.Context, id peer.ID, name dht.Name, offer []byte) (dht.Record, error) {
	return c.askRecord(ctx, id, name, recordFrame{Record: offer})
}

func (c *Catalog) askRecord(ctx context.Context, id peer.ID, name dht.Name, question recordFrame) (dht.Record, error) {
	question.Name = name.String()
	s, err := c.cfg.Transport.Host.NewStream(network.WithNoDial(ctx, "only connected peers"), id, recordProtocol)
	if err != nil {
		return dht.Record{}, err
	}
	defer s.Close()
	defer context.AfterFunc(ctx, func() { _ = s.Reset() })()
	if err := cbor.NewEncoder(s).Encode(question); err != nil {
		return dht.Record{}, err
	}
	answer, err := readRecordFrame(s)
	if err != nil {
		return dht.Record{}, err
	}
	return dht.ParseRecord(name, answer.Record)
}

// serveRecord takes a record only for a name that the node knows already, so
// peers cannot fill its home.
func (c *Catalog) serveRecord(s network.Stream) {
	defer s.Close()
	_ = s.SetDeadline(time.Now().Add(lookupTimeout))
	offer, err := readRecordFrame(s)
	if err != nil {
		_ = s.Reset()
		return
	}
	ns, known := c.Get(offer.Name)
	if known && c.ctx.Err() == nil {
		if r, err := dht.ParseRecord(ns.Record.Name, offer.Record); err == nil && r.Seq > ns.Record.Seq {
			c.takePushed(r)
		}
	}
	answer := ns.Record
	if offer.Stored && ns.Held != answer.Release {
		answer = ns.Visited
	}
	_ = cbor.NewEncoder(s).Encode(recordFrame{Name: offer.Name, Record: answer.Bytes()})
}

// takePushed keeps to takeRate. Beyond it each name waits for its turn with its newest
// record alone, so a publisher who floods holds up another by one turn.
func (c *Catalog) takePushed(r dht.Record) {
	c.mu.Lock()
	earlier, queued := c.untaken[r.Name]
	now := !queued && c.takes.Allow()
	if !now && r.Seq > earlier.Seq {
		c.untaken[r.Name] = r
	}
	c.mu.Unlock()
	if now {
		c.passOn(r)
	} else if !queued {
		c.background(func() { c.takeInTurn(r.Name) })
	}
}

func (c *Catalog) takeInTurn(name dht.Name) {
	if c.takes.Wait(c.ctx) != nil {
		return
	}
	c.mu.Lock()
	r := c.untaken[name]
	delete(c.untaken, name)
	c.mu.Unlock()
	c.passOn(r)
}

func (c *Catalog) passOn(r dht.Record) {
	if newest, _ := c.learn(r); newest {
		c.background(func() { c.push(c.ctx, r) })
	}
}

// lastPush is of a name's record.
type lastPush struct {
	seq uint64
	end context.CancelFunc
}

func (c *Catalog) beginPush(r dht.Record, end context.CancelFunc) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	last, pushed := c.pushed[r.Name]
	if last.seq > r.Seq {
		return false
	}
	if pushed {
		last.end()
	}
	c.pushed[r.Name] = lastPush{r.Seq, end}
	return true
}

// push offers a new record to every connected peer. Those who know the name
// pass it on, once each. A newer record ends the push of an older.
func (c *Catalog) push(ctx context.Context, r dht.Record) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !c.beginPush(r, cancel) {
		return
	}
	var pushes errgroup.Group
	pushes.SetLimit(maxPushes)
	for _, id := range c.cfg.Transport.Host.Network().Peers() {
		if ctx.Err() != nil {
			break
		}
		pushes.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, pushTimeout)
			defer cancel()
			_, _ = c.swapRecord(ctx, id, r.Name, r.Bytes())
			return nil
		})
	}
	_ = pushes.Wait()
}
