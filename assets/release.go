package assets

import (
	"context"
	"fmt"
	"runtime"

	"github.com/ipfs/go-cid"

	"paranode/assets/internal/swap"
)

// Release is an immutable tree of files whose paths and sizes are known and
// whose contents are fetched when needed. No [Sweep] removes its blocks while
// the program can still reach it. It is safe for concurrent use.
type Release struct {
	exchange *Exchange
	source   *swap.Source
	quota    *Quota
	root     *node
	size     int64
}

// Root returns the release's CID.
func (r *Release) Root() cid.Cid { return r.root.cid }

// Size returns the sum of the files' sizes.
func (r *Release) Size() int64 { return r.size }

// Find is [Folder.Find] for a release. It does not use the network.
func (r *Release) Find(ctx context.Context, path string) (string, error) {
	return findPath(ctx, r.root, path)
}

// Stat returns the CID and size of the file that Find finds. It does not use the network.
func (r *Release) Stat(ctx context.Context, path string) (id cid.Cid, size int64, err error) {
	n, err := find(ctx, r.root, path, isFile)
	if err != nil {
		return cid.Undef, 0, err
	}
	return n.cid, n.size, nil
}

// Files returns the files, sorted by path. It does not use the network.
func (r *Release) Files(context.Context) ([]Entry, error) { return r.root.entries(), nil }

// ReadFile returns the file that Find finds. One of more than limit bytes is
// refused before it is fetched.
func (r *Release) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	return r.Download(ctx, path, limit, nil)
}

// Download is ReadFile with progress.
func (r *Release) Download(ctx context.Context, path string, limit int64, progress func(Progress)) ([]byte, error) {
	n, err := find(ctx, r.root, path, isFile)
	if err != nil {
		return nil, err
	}
	if err := checkSize(n, n.size, limit); err != nil {
		return nil, err
	}
	var whole []byte
	err = r.stream(ctx, []*node{n}, progress, func(_ *node, offset int64, data []byte) error {
		if whole == nil { // not sooner, as the size is only a claim
			whole = make([]byte, n.size)
		}
		copy(whole[offset:], data)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return whole, nil
}

// Fetch brings the files that want accepts, or all if it is nil, into the
// store. It verifies those already there, and all are durable on return.
func (r *Release) Fetch(ctx context.Context, want func(path string) bool, progress func(Progress)) error {
	return r.fetch(ctx, want, progress, func(*node, int64, []byte) error { return nil })
}

// Fill is Fetch, but takes the content that is already there on trust and does
// not read it. What it costs follows the number of files and what is missing.
func (r *Release) Fill(ctx context.Context, want func(path string) bool, progress func(Progress)) error {
	return r.fetch(ctx, want, progress, nil)
}

func (r *Release) fetch(ctx context.Context, want func(path string) bool, progress func(Progress), take sink) error {
	commit := r.exchange.store.packs.Begin()
	files, _ := r.root.filesWhere(want)
	if err := r.stream(ctx, files, progress, take); err != nil {
		return err
	}
	return commit()
}

// stream fetches files, many at once, as a transfer, and passes their content to take.
func (r *Release) stream(ctx context.Context, files []*node, progress func(Progress), take sink) error {
	wants, m := contentsOf(files, progress, take)
	current := &reading{r.Root(), r.source, files, m}
	r.exchange.readings.Store(current, nil)
	defer r.exchange.readings.Delete(current)
	return r.walk(ctx, wants)
}

func (r *Release) walk(ctx context.Context, wants []swap.Want) error {
	defer runtime.KeepAlive(r) // which keeps its blocks
	if err := r.source.Walk(ctx, wants); err != nil {
		return fmt.Errorf("fetch from release %s: %w", r.Root(), err)
	}
	return nil
}
