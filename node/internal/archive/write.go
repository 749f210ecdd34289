package archive

import (
	"context"
	"io"

	"github.com/ipfs/go-cid"
	car "github.com/ipld/go-car/v2"
	"github.com/ipld/go-car/v2/storage"

	"paranode/dht"
	"paranode/node/internal/ledger"
)

// Contents is what goes into a file.
type Contents struct {
	Release cid.Cid
	// Blocks passes each of the release's to put.
	Blocks func(put func(cid.Cid, []byte) error) error
	// Record is zero for a release with no name, which has no States either.
	Record dht.Record
	States []State
}

// Write writes a CAR file of version 1.
func Write(ctx context.Context, w io.Writer, c Contents) error {
	roots := []cid.Cid{c.Release}
	front, err := c.cover()
	if err != nil {
		return err
	}
	if front != nil {
		roots = append(roots, nameOf(front))
	}
	out, err := storage.NewWritable(w, roots, car.WriteAsCarV1(true), car.UseWholeCIDs(true))
	if err != nil {
		return err
	}
	put := func(c cid.Cid, data []byte) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return out.Put(ctx, c.KeyString(), data)
	}
	if err := c.Blocks(put); err != nil || front == nil {
		return err
	}
	for _, state := range c.States {
		if err := state.cut(put); err != nil {
			return err
		}
	}
	return put(roots[1], front)
}

func (c Contents) cover() ([]byte, error) {
	if c.Record.Bytes() == nil {
		return nil, nil
	}
	front := cover{Name: c.Record.Name.String(), Record: c.Record.Bytes()}
	for _, state := range c.States {
		group := coverGroup{Name: state.Group}
		err := state.cut(func(piece cid.Cid, _ []byte) error {
			group.Pieces = append(group.Pieces, piece.Bytes())
			return nil
		})
		if err != nil {
			return nil, err
		}
		front.Groups = append(front.Groups, group)
	}
	return front.encode()
}

// cut encodes a state in pieces, the same each time.
func (s State) cut(put func(cid.Cid, []byte) error) error {
	w := &cutter{put: put}
	if err := ledger.Encode(w, s.Mark, s.Records); err != nil {
		return err
	}
	return w.flush()
}

type cutter struct {
	put   func(cid.Cid, []byte) error
	piece []byte
}

func (w *cutter) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		n := min(len(data)-written, pieceBytes-len(w.piece))
		w.piece, written = append(w.piece, data[written:][:n]...), written+n
		if len(w.piece) == pieceBytes {
			err = w.flush()
		}
	}
	return written, err
}

func (w *cutter) flush() (err error) {
	if len(w.piece) > 0 {
		err = w.put(nameOf(w.piece), w.piece)
		w.piece = w.piece[:0]
	}
	return err
}
