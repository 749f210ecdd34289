package swap

import (
	"context"
	"crypto/sha256"
	"slices"

	blocks "github.com/ipfs/go-block-format"
	"github.com/ipfs/go-cid"

	"paranode/assets/internal/packs"
)

// Want is a block that a walk needs.
type Want interface {
	// Block names it and guesses its size, which paces the requests.
	Block() (c cid.Cid, size int64)
	// Visit takes its verified data and returns the blocks that it leads to.
	Visit(data []byte) ([]Want, error)
	// String says what it is part of, for errors.
	String() string
}

// Leaf is a Want that may not need its block's data.
type Leaf interface {
	// Settled is asked when the store has a block of that size, and reports
	// whether that is enough, so that the block is neither read nor visited.
	Settled(size int) bool
}

var emptyKey = packs.Key(sha256.Sum256(nil))

// Walk visits wants and all that they lead to, in no fixed order, on the
// caller's goroutine. What the store lacks is fetched into it, many blocks at
// once; if it lacks nothing, the network is not touched.
func (src *Source) Walk(ctx context.Context, wants []Want) error {
	w := &walk{src: src, asked: map[cid.Cid][]Want{}}
	defer w.hangUp()
	w.push(wants)
	for {
		// Topping up at half keeps the requests in large batches.
		if len(w.asked) <= windowBlocks/2 && w.askedBytes <= windowBytes/2 {
			if err := w.fill(ctx); err != nil {
				return err
			}
		}
		if len(w.asked) == 0 {
			return nil
		}
		if err := w.await(ctx); err != nil {
			return err
		}
	}
}

type walk struct {
	src        *Source
	stack      []Want // depth first, so that it stays small
	asked      map[cid.Cid][]Want
	askedBytes int64
	session    *session // nil until a block is missing
}

func (w *walk) push(wants []Want) {
	for _, want := range slices.Backward(wants) {
		w.stack = append(w.stack, want)
	}
}

// fill visits the blocks at hand and asks for the others, up to the window.
func (w *walk) fill(ctx context.Context) error {
	var missing []cid.Cid
	for len(w.stack) > 0 && len(w.asked) < windowBlocks && w.askedBytes < windowBytes {
		if err := ctx.Err(); err != nil {
			return err
		}
		last := len(w.stack) - 1
		want := w.stack[last]
		w.stack[last], w.stack = nil, w.stack[:last]

		c, size := want.Block()
		if _, ok := w.asked[c]; !ok {
			if w.settled(want, c) {
				continue
			}
			data, ok, err := w.local(c)
			if ok {
				err = w.visit(want, data)
			}
			if err != nil {
				return err
			}
			if ok {
				continue
			}
			missing = append(missing, c)
		}
		w.asked[c] = append(w.asked[c], want)
		w.askedBytes += size
	}
	return w.ask(missing)
}

func (w *walk) settled(want Want, c cid.Cid) bool {
	leaf, ok := want.(Leaf)
	if !ok {
		return false
	}
	key, err := packs.KeyOf(c)
	if err != nil {
		return false
	}
	size, ok := w.src.swap.blocks.Store.Size(key)
	return ok && leaf.Settled(size)
}

func (w *walk) local(c cid.Cid) (data []byte, ok bool, err error) {
	key, err := packs.KeyOf(c)
	if err != nil {
		return nil, false, err
	}
	store := w.src.swap.blocks.Store
	if key == emptyKey { // which other Bitswap servers do not send
		err = store.Put(key, nil)
		return nil, err == nil, err
	}
	data, ok = store.Get(key)
	return data, ok, nil
}

func (w *walk) ask(cids []cid.Cid) (err error) {
	if len(cids) == 0 {
		return nil
	}
	if w.session == nil {
		if w.src.offline() {
			return w.stalled()
		}
		if w.session, err = w.src.swap.newSession(); err != nil {
			return err
		}
		if w.src.arrivals.Load() == 0 {
			w.src.search()
		}
	}
	return w.session.ask(cids)
}

func (w *walk) hangUp() {
	if w.session != nil {
		w.session.close()
		w.session = nil
	}
}

// receive stores a block from the network and offers it to waiting peers.
func (w *walk) receive(ctx context.Context, block blocks.Block) error {
	s := w.src.swap
	if err := s.blocks.Put(ctx, block); err != nil {
		return err
	}
	w.src.arrivals.Add(1)
	if err := s.bitswap.Server.NotifyNewBlocks(ctx, block); err != nil {
		return err
	}
	return w.settle(block.Cid(), block.RawData())
}

// settle visits every want that waited for c.
func (w *walk) settle(c cid.Cid, data []byte) error {
	waiting := w.asked[c]
	delete(w.asked, c)
	for _, want := range waiting {
		_, size := want.Block()
		w.askedBytes -= size
		if err := w.visit(want, data); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) visit(want Want, data []byte) error {
	next, err := want.Visit(data)
	w.push(next)
	return err
}
