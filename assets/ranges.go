package assets

import (
	"context"
	"fmt"
	"io"
	"slices"

	"paranode/assets/internal/oserr"
	"paranode/assets/internal/swap"
)

// ReadRange gives up to length bytes from an offset of the file that Find finds, and the
// file's size. It fetches only the blocks that they lie in, and those that lead there.
func (r *Release) ReadRange(ctx context.Context, path string, offset, length int64) (data []byte, size int64, err error) {
	n, err := find(ctx, r.root, path, isFile)
	if err != nil {
		return nil, 0, err
	}
	if data, err = roomForRange(n, n.size, offset, length); len(data) == 0 {
		return nil, n.size, err
	}
	end := offset + int64(len(data))
	whole := wholeSpan(n, newMeter(n.size, nil), func(_ *node, at int64, piece []byte) error {
		if at < end && at+int64(len(piece)) > offset {
			copy(data[max(0, at-offset):], piece[max(0, offset-at):])
		}
		return nil
	})
	if err := r.walk(ctx, []swap.Want{&clipped{whole, offset, end}}); err != nil {
		return nil, 0, err
	}
	return data, n.size, nil
}

// roomForRange has the length of as much of a range as lies in a file of that size.
func roomForRange(n *node, size, offset, length int64) ([]byte, error) {
	if offset < 0 {
		return nil, fmt.Errorf("read %v: the offset %d is negative", n, offset)
	}
	return make([]byte, max(0, min(length, size-offset))), nil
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
	if data, err = roomForRange(n, size, offset, length); err != nil {
		return nil, 0, err
	}
	if _, err := io.ReadFull(io.NewSectionReader(file, offset, size), data); err != nil {
		return nil, 0, fmt.Errorf("read %v: %w", n, oserr.WithoutPath(err))
	}
	return data, size, nil
}
