package archive

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/ipfs/go-cid"
	car "github.com/ipld/go-car/v2"

	"paranode/dht"
	"paranode/node/internal/ledger"
)

// Reader reads a file in place, and keeps only where its blocks are.
type Reader struct {
	Release cid.Cid
	// Record is verified, and names the Release. It is zero in a plain CAR file.
	Record dht.Record

	file   io.ReaderAt
	places map[string]place
	groups []coverGroup
}

type place struct{ offset, size int64 }

// Open reads the index of a CAR file of version 1 or 2.
func Open(ctx context.Context, file *io.SectionReader) (*Reader, error) {
	blocks, err := car.NewBlockReader(file, car.MaxAllowedHeaderSize(maxHeader), car.MaxAllowedSectionSize(maxSection))
	if err != nil {
		return nil, errors.New("it does not begin as a CAR file does")
	}
	if len(blocks.Roots) < 1 || len(blocks.Roots) > 2 {
		return nil, fmt.Errorf("it has %d roots, and so is not of one release", len(blocks.Roots))
	}
	r := &Reader{Release: blocks.Roots[0], file: file, places: map[string]place{}}
	if err := r.index(ctx, blocks); err != nil {
		return nil, err
	}
	if len(blocks.Roots) == 1 {
		return r, nil
	}
	data, err := r.piece(blocks.Roots[1].Bytes())
	if err != nil {
		return nil, fmt.Errorf("its second root: %w", err)
	}
	front, record, err := parseCover(data)
	if err != nil {
		return nil, err
	}
	if record.Release != r.Release {
		return nil, errors.New("its record is that of another release")
	}
	r.Record, r.groups = record, front.Groups
	return r, nil
}

func (r *Reader) index(ctx context.Context, blocks *car.BlockReader) error {
	for count := 0; ctx.Err() == nil; count++ {
		block, err := blocks.SkipNext()
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return errors.New("it is cut short")
		case errors.Is(err, io.EOF): // if that is too soon, a block will be missing
			return nil
		case err != nil:
			return err
		case count == maxBlocks:
			return fmt.Errorf("it has more than %d blocks", maxBlocks)
		}
		name := uint64(block.ByteLen())
		start := block.SourceOffset + uint64(len(binary.AppendUvarint(nil, name+block.Size))) + name
		if hash := block.Hash(); len(hash) == sha256Bytes { // no other is of use
			r.places[string(hash)] = place{int64(start), int64(block.Size)}
		}
	}
	return ctx.Err()
}

// Block gives what the file has for a CID, which the caller must verify.
func (r *Reader) Block(c cid.Cid) ([]byte, error) {
	at, found := r.places[string(c.Hash())]
	if !found {
		return nil, errors.New("a block is missing")
	}
	data := make([]byte, at.size)
	if n, err := r.file.ReadAt(data, at.offset); n < len(data) {
		return nil, fmt.Errorf("a block cannot be read: %w", err)
	}
	return data, nil
}

func (r *Reader) piece(name []byte) ([]byte, error) {
	c, err := cid.Cast(name)
	if err != nil {
		return nil, err
	}
	data, err := r.Block(c)
	if err == nil && nameOf(data) != c {
		err = errors.New("a block does not match its hash")
	}
	return data, err
}

// States reads the groups' states, one at a time. use's errors come back as they are.
func (r *Reader) States(ctx context.Context, use func(State) error) error {
	var size int64
	for _, group := range r.groups {
		mark, records, err := ledger.Decode(&joiner{ctx: ctx, from: r, pieces: group.Pieces})
		if err != nil {
			return fmt.Errorf("the state of group %.64q: %w", group.Name, err)
		}
		for _, record := range records {
			size += record.Size()
		}
		if size > maxState {
			return fmt.Errorf("it has more than %d MiB of state", maxState>>20)
		}
		if err := use(State{group.Name, mark, records}); err != nil {
			return err
		}
	}
	return nil
}

// joiner reads pieces as one.
type joiner struct {
	ctx    context.Context
	from   *Reader
	pieces [][]byte
	rest   []byte
}

func (j *joiner) Read(p []byte) (n int, err error) {
	for len(j.rest) == 0 {
		if len(j.pieces) == 0 {
			return 0, io.EOF
		}
		if err := j.ctx.Err(); err != nil {
			return 0, err
		}
		piece, err := j.from.piece(j.pieces[0])
		if err != nil {
			return 0, err
		}
		j.rest, j.pieces = piece, j.pieces[1:]
	}
	n = copy(p, j.rest)
	j.rest = j.rest[n:]
	return n, nil
}
