package assets

import (
	"errors"
	"fmt"

	"github.com/ipfs/boxo/ipld/unixfs"
	"github.com/ipfs/go-cid"

	"paranode/assets/internal/swap"
)

var errWrongSize = errors.New("its size is not what the release says")

// sink takes a file's content in pieces, in any order. The pieces lie within
// the file's size and cover it exactly once; an empty file has one, empty.
type sink func(file *node, offset int64, data []byte) error

// contentsOf gives the wants that pass the content of files to take, and what counts it.
// If take is nil, content that the store has is not read.
func contentsOf(files []*node, progress func(Progress), take sink) ([]swap.Want, *meter) {
	var total int64
	for _, f := range files {
		total += f.size
	}
	wants, m := make([]swap.Want, len(files)), newMeter(total, progress)
	for i, f := range files {
		wants[i] = wholeSpan(f, m, take)
	}
	return wants, m
}

func wholeSpan(f *node, m *meter, take sink) *span {
	file := &content{node: f, take: take, meter: m, blocksLeft: freeBlocks + f.size/minMeanBlock}
	return &span{content: file, cid: f.cid, size: f.size}
}

// content is a file being fetched.
type content struct {
	node       *node
	take       sink
	meter      *meter
	blocksLeft int64
}

// span is the block that stands for a range of a file.
type span struct {
	*content
	cid          cid.Cid
	offset, size int64
	depth        int
}

func (s *span) Block() (cid.Cid, int64) { return s.cid, min(s.size, profile.ChunkSize) }
func (s *span) String() string          { return s.node.String() }

func (s *span) Visit(data []byte) (next []swap.Want, err error) {
	if s.cid.Type() != cid.Raw {
		data, next, err = s.split(data)
	} else if int64(len(data)) != s.size {
		err = errWrongSize
	}
	if err == nil && s.take != nil && (len(data) > 0 || s.size == 0) {
		err = s.take(s.node, s.offset, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%v: %w", s.node, err)
	}
	s.meter.add(int64(len(data)))
	return next, nil
}

func (s *span) Settled(size int) bool {
	settled := s.take == nil && s.cid.Type() == cid.Raw && int64(size) == s.size
	if settled {
		s.meter.add(s.size)
	}
	return settled
}

// split returns the data that a UnixFS node holds itself, and the spans that
// follow it. Together they must fill s exactly.
func (s *span) split(block []byte) ([]byte, []swap.Want, error) {
	links, meta, err := decodeNode(block)
	if err != nil {
		return nil, nil, err
	}
	s.blocksLeft -= int64(len(links))
	switch {
	case meta.Type() != unixfs.TFile && meta.Type() != unixfs.TRaw:
		return nil, nil, errors.New("a part of it is not file content")
	case len(links) > maxFileLinks || s.blocksLeft < 0 || s.depth > maxFileDepth:
		return nil, nil, errors.New("it is split into too many blocks, or they nest too deeply")
	case len(links) != meta.NumChildren() || int64(len(meta.Data())) > s.size:
		return nil, nil, errWrongSize
	}
	next := make([]swap.Want, len(links))
	offset, end := s.offset+int64(len(meta.Data())), s.offset+s.size
	for i, link := range links {
		if err := checkBlockName(link.Cid); err != nil {
			return nil, nil, err
		}
		size := meta.BlockSize(i)
		if size == 0 || size > uint64(end-offset) {
			return nil, nil, errWrongSize
		}
		next[i] = &span{s.content, link.Cid, offset, int64(size), s.depth + 1}
		offset += int64(size)
	}
	if offset != end {
		return nil, nil, errWrongSize
	}
	return meta.Data(), next, nil
}
