package assets

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"

	"paranode/assets/internal/swap"
)

// ReadRange gives up to length bytes from an offset of the file that Find finds, and the
// file's size. It fetches only the blocks that they lie in, and those that lead there.
func (r *Release) ReadRange(ctx context.Context, path string, offset, length int64) (data []byte, size int64, err error) {
	n, err := find(ctx, r.root, path, isFile)
	if err != nil {
		return nil, 0, err
	}
	if data = make([]byte, max(0, min(length, n.size-offset))); len(data) == 0 {
		return nil, n.size, nil
	}
	end := offset + int64(len(data))
	file := &content{node: n, meter: newMeter(n.size, nil), blocksLeft: freeBlocks + n.size/minMeanBlock}
	file.take = func(_ *node, at int64, piece []byte) error {
		if at < end && at+int64(len(piece)) > offset {
			copy(data[max(0, at-offset):], piece[max(0, offset-at):])
		}
		return nil
	}
	defer runtime.KeepAlive(r) // which keeps its blocks
	if err := r.source.Walk(ctx, []swap.Want{&clipped{&span{content: file, cid: n.cid, size: n.size}, offset, end}}); err != nil {
		return nil, 0, fmt.Errorf("fetch from release %s: %w", r.Root(), err)
	}
	return data, n.size, nil
}

// clipped is a span that leads only to those with bytes from from to before to.
type clipped struct {
	*span
	from, to int64
}

func (c *clipped) Visit(data []byte) ([]swap.Want, error) {
	next, err := c.span.Visit(data)
	next = slices.DeleteFunc(next, func(w swap.Want) bool { return w.(*span).offset >= c.to || w.(*span).offset+w.(*span).size <= c.from })
	for i, w := range next {
		next[i] = &clipped{w.(*span), c.from, c.to}
	}
	return next, err
}

// ReadRange is [Release.ReadRange] for a folder.
func (f *Folder) ReadRange(ctx context.Context, path string, offset, length int64) (data []byte, size int64, err error) {
	n, file, size, err := f.open(ctx, path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	data = make([]byte, max(0, min(length, size-offset)))
	if _, err := io.ReadFull(io.NewSectionReader(file, offset, size), data); err != nil {
		return nil, 0, fmt.Errorf("read %v: %w", n, withoutPath(err))
	}
	return data, size, nil
}
