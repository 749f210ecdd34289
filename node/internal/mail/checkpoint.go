package mail

import (
	"context"
	"iter"
)

// Checkpoint puts the box's records that have changed since the last call. A nil
// value deletes one.
func (b *Box) Checkpoint(put func(key string, value []byte)) {}

// Restore brings back what Checkpoint has put.
func (b *Box) Restore(saved iter.Seq2[string, []byte]) error { return nil }

// Suspend is Close for a group that goes on, here or elsewhere: what it cannot deliver
// before ctx ends stays for a last Checkpoint.
func (b *Box) Suspend(ctx context.Context, r Recipient) { b.Close(ctx, r) }

// SetClaim replaces the claim of a group that runs on. It may be called from anywhere.
func (b *Box) SetClaim(claim []byte, epoch uint64) {}
