package swap

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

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
	w := &walk{src: src, asked: map[packs.Key][]Want{}, wake: newSignal()}
	defer w.hangUp()
	w.push(wants)
	for {
		if err := w.fill(ctx); err != nil {
			return err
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
	asked      map[packs.Key][]Want
	askedBytes int64
	// waiting counts the wants in asked, which may be many for one block.
	waiting int
	// arrived is under the swap's mu.
	arrived []arrival
	wake    signal
}

func (w *walk) push(wants []Want) {
	for _, want := range slices.Backward(wants) {
		w.stack = append(w.stack, want)
	}
}

// fill visits the blocks at hand and asks for the others, up to the window.
func (w *walk) fill(ctx context.Context) error {
	var missing []*need
	for len(w.stack) > 0 && w.waiting < windowBlocks && w.askedBytes < windowBytes {
		if err := ctx.Err(); err != nil {
			return err
		}
		last := len(w.stack) - 1
		want := w.stack[last]
		w.stack[last], w.stack = nil, w.stack[:last]

		c, size := want.Block()
		key, err := packs.KeyOf(c)
		if err != nil {
			return err
		}
		if w.asked[key] == nil {
			if here, err := w.visitStored(want, key); err != nil {
				return err
			} else if here {
				continue
			}
			missing = append(missing, &need{cid: c, key: key, size: size})
		}
		w.asked[key] = append(w.asked[key], want)
		w.waiting, w.askedBytes = w.waiting+1, w.askedBytes+size
	}
	return w.ask(missing)
}

func (w *walk) visitStored(want Want, key packs.Key) (here bool, err error) {
	store := w.src.swap.store
	if leaf, ok := want.(Leaf); ok {
		if size, ok := store.Size(key); ok && leaf.Settled(size) {
			return true, nil
		}
	}
	if key == emptyKey { // which other Bitswap servers do not send
		if err := store.Put(key, nil); err != nil {
			return false, err
		}
	}
	data, here := store.Get(key)
	if !here {
		return false, nil
	}
	return true, w.visit(want, data)
}

// ask takes blocks in a random order, so that peers who start together soon have
// different ones to give each other.
func (w *walk) ask(missing []*need) error {
	if len(missing) == 0 {
		return nil
	}
	src, s := w.src, w.src.swap
	if len(missing) == len(w.asked) && src.offline() {
		return w.stalled()
	}
	var bytes int64
	for _, n := range missing {
		bytes += n.size
	}
	if err := src.quota.Spend(bytes); err != nil {
		return err
	}
	rand.Shuffle(len(missing), func(i, j int) { missing[i], missing[j] = missing[j], missing[i] })
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, n := range missing {
		if src.needs[n.key] == nil {
			n.claims, n.since = map[*member]*claim{}, time.Now()
			src.needs[n.key], src.order = n, append(src.order, n)
		} else {
			src.quota.Correct(-n.size) // another walk has paid for it
		}
		n = src.needs[n.key]
		n.walks = append(n.walks, w)
	}
	s.active[src] = true
	s.replan.raise()
	if src.received == 0 {
		src.seekHolders()
	}
	return nil
}

// leave stops waiting for a block. It needs mu held.
func (w *walk) leave(key packs.Key) {
	n := w.src.needs[key]
	if n == nil || !slices.Contains(n.walks, w) {
		return
	}
	if n.walks = slices.DeleteFunc(n.walks, func(other *walk) bool { return other == w }); len(n.walks) == 0 {
		w.src.drop(n)
		w.src.quota.Correct(-n.size)
	}
}

func (w *walk) hangUp() {
	w.src.swap.mu.Lock()
	defer w.src.swap.mu.Unlock()
	for key := range w.asked {
		w.leave(key)
	}
}

// receive visits the blocks that have come from the network.
func (w *walk) receive() error {
	s := w.src.swap
	s.mu.Lock()
	arrived := w.arrived
	w.arrived = nil
	s.mu.Unlock()
	for _, a := range arrived {
		wants := w.asked[a.key]
		if a.err != nil {
			return a.err
		}
		if wants == nil {
			continue
		}
		if a.data == nil {
			var ok bool
			if a.data, ok = s.store.Get(a.key); !ok {
				return fmt.Errorf("%v: the store has lost a block as it came: run `paranode fsck`", wants[0])
			}
		}
		if err := w.settle(a.key, a.data); err != nil {
			return err
		}
	}
	return nil
}

// settle visits every want that waited for a block.
func (w *walk) settle(key packs.Key, data []byte) error {
	wants := w.asked[key]
	delete(w.asked, key)
	for _, want := range wants {
		_, size := want.Block()
		w.waiting, w.askedBytes = w.waiting-1, w.askedBytes-size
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
