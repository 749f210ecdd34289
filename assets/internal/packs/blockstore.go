package packs

import (
	"context"
	"errors"
	"fmt"

	"github.com/ipfs/boxo/blockstore"
	blocks "github.com/ipfs/go-block-format"
	"github.com/ipfs/go-cid"
	ipld "github.com/ipfs/go-ipld-format"
	"github.com/multiformats/go-multihash"
)

// KeyOf returns the key of the block that c names. It refuses every hash but
// the full SHA-256: weak and truncated ones would let a peer swap content.
func KeyOf(c cid.Cid) (Key, error) {
	hash, err := multihash.Decode(c.Hash())
	if err != nil || hash.Code != multihash.SHA2_256 || hash.Length != len(Key{}) {
		return Key{}, fmt.Errorf("block %.100s is not named by a full sha2-256 hash", c)
	}
	return Key(hash.Digest), nil
}

// Blockstore presents a Store to boxo's importer, which
// computes a block's CID from its data.
type Blockstore struct{ Store *Store }

var _ blockstore.Blockstore = Blockstore{}

// Get returns a verified block.
func (b Blockstore) Get(_ context.Context, c cid.Cid) (blocks.Block, error) {
	if key, err := KeyOf(c); err == nil {
		if data, ok := b.Store.Get(key); ok {
			return blocks.NewBlockWithCid(data, c)
		}
	}
	return nil, ipld.ErrNotFound{Cid: c}
}

// GetSize reads only the index.
func (b Blockstore) GetSize(_ context.Context, c cid.Cid) (int, error) {
	if key, err := KeyOf(c); err == nil {
		if size, ok := b.Store.Size(key); ok {
			return size, nil
		}
	}
	return 0, ipld.ErrNotFound{Cid: c}
}

// Has reports whether a block is in the index.
func (b Blockstore) Has(ctx context.Context, c cid.Cid) (bool, error) {
	_, err := b.GetSize(ctx, c)
	return err == nil, nil
}

// Put stores a block.
func (b Blockstore) Put(_ context.Context, block blocks.Block) error {
	key, err := KeyOf(block.Cid())
	if err != nil {
		return err
	}
	return b.Store.Put(key, block.RawData())
}

// PutMany stores blocks.
func (b Blockstore) PutMany(ctx context.Context, list []blocks.Block) error {
	for _, block := range list {
		if err := b.Put(ctx, block); err != nil {
			return err
		}
	}
	return nil
}

// DeleteBlock is refused: the importer may not remove blocks.
func (Blockstore) DeleteBlock(context.Context, cid.Cid) error { return errors.ErrUnsupported }

// AllKeysChan is refused: only roots are announced, so nothing lists blocks.
func (Blockstore) AllKeysChan(context.Context) (<-chan cid.Cid, error) {
	return nil, errors.ErrUnsupported
}
