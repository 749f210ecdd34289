package gallery

import (
	"context"

	"paranode/assets/action"
)

// ranged is Files that can read a part of one.
type ranged interface {
	ReadRange(ctx context.Context, path string, offset, length int64) (data []byte, size int64, err error)
}

// Reel is an action, ready for its parts to be read. It never changes, and goes on
// reading the release in which it was opened.
type Reel struct {
	*action.Header
	// Whole is the packed file, or nil if it is streamed.
	Whole []byte
	// Samples counts those that were spelt out from a table.
	Samples int
	// Linked says that it is another namespace's, which may have a newer one by now.
	Linked bool

	files       Files
	path, stamp string
}

// ReelOf takes either form of an action. It calls pay before a table's samples are spelt out.
func ReelOf(data []byte, pay func(samples int)) (r *Reel, err error) {
	if r = (&Reel{Whole: data}); !action.IsPacked(data) {
		table, err := action.ReadTable(data)
		if err != nil {
			return nil, err
		}
		r.Samples = table.Samples()
		pay(r.Samples)
		if r.Whole, err = table.Pack(); err != nil {
			return nil, err
		}
	}
	if r.Header, err = action.ReadHeader(r.Whole, int64(len(r.Whole))); err != nil {
		return nil, err
	}
	return r, nil
}

func (g *Gallery) homeFiles() Files {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.home.files
}

// OpenReel reads the header of the action at a path that Resolve gave. It reads all of one
// that is short or a table, or if whole asks for that.
func (g *Gallery) OpenReel(path string, whole bool) *Errand[*Reel] {
	home := g.homeFiles()
	return send(g, path, func(ctx context.Context) (_ *Reel, err error) {
		files, within := home, path
		if isLink(path) && g.cfg.Open == nil {
			return nil, errNoMesh
		} else if isLink(path) {
			if files, within, err = g.cfg.Open(ctx, path); err != nil {
				return nil, err
			}
		}
		r, err := openReel(ctx, files, within, whole)
		if err != nil {
			return nil, err
		}
		if edition, ok := files.(Edition); ok {
			r.stamp = edition.Stamp(ctx, within)
		}
		r.Linked = isLink(path)
		return r, nil
	})
}

func openReel(ctx context.Context, files Files, path string, whole bool) (*Reel, error) {
	var data []byte
	var err error
	limit, size := int64(maxWholeAction), int64(-1)
	if r, ok := files.(ranged); ok && !whole {
		if data, size, err = r.ReadRange(ctx, path, 0, action.MaxHeader); err != nil {
			return nil, err
		}
		if limit = action.MaxTableBytes; action.IsPacked(data) && size > int64(len(data)) {
			header, err := action.ReadHeader(data, size)
			return &Reel{Header: header, files: files, path: path}, err
		}
	}
	if size != int64(len(data)) {
		if data, err = files.ReadFile(ctx, path, limit); err != nil {
			return nil, err
		}
	}
	return ReelOf(data, func(int) {})
}

// ReadPart fetches and decodes a part of the streamed reel that was opened at path.
func (g *Gallery) ReadPart(r *Reel, path string, part int) *Errand[*action.Part] {
	return send(g, path, func(ctx context.Context) (*action.Part, error) {
		offset, length := r.Span(part)
		data, _, err := r.files.(ranged).ReadRange(ctx, r.path, offset, length)
		if err != nil {
			return nil, err
		}
		return r.DecodePart(part, data)
	})
}

// Replaced reports whether the world's own file at path may differ from a reel's, which
// is nil if it has yet to open.
func (g *Gallery) Replaced(r *Reel, path string) bool {
	edition, ok := g.homeFiles().(Edition)
	return !isLink(path) && (!ok || r == nil || edition.Stamp(g.ctx, path) != r.stamp)
}
