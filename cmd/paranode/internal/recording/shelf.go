package recording

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"weak"
)

// packer writes each asset once, before the first frame that has it.
type packer struct {
	parts *partWriter
	// known is by weak pointer, so that what has left the game can be collected.
	known map[any]packed
	// stored finds the same content again: a tile that is paged back in, or a model
	// of the next release.
	stored map[[sha256.Size]byte]int64
}

type packed struct {
	offset int64
	gone   func() bool
}

func (p *packer) sweep() { maps.DeleteFunc(p.known, func(_ any, a packed) bool { return a.gone() }) }

func pack[T any](p *packer, value *T, k kind, code func(*coder, *T) *T) int64 {
	key := weak.Make(value)
	if known, ok := p.known[key]; ok {
		return known.offset
	}
	c := coder{packer: p, data: []byte{k}}
	code(&c, value)
	sum := sha256.Sum256(c.data)
	if p.stored[sum] == 0 {
		p.stored[sum] = p.parts.put(part{kind: k}, c.data[1:])
	}
	p.known[key] = packed{p.stored[sum], func() bool { return key.Value() == nil }}
	return p.stored[sum]
}

// shelf holds the assets that have been read lately, by their offsets.
type shelf struct {
	parts  *partReader
	assets map[int64]*asset
	bytes  int64
}

type asset struct {
	value any
	bytes int64
	parts []*asset
	// used is since the last key frame.
	used bool
}

func (a *asset) use() {
	if !a.used {
		a.used = true
		for _, part := range a.parts {
			part.use()
		}
	}
}

// tidy is for key frames, each of which names again all that is in use.
func (s *shelf) tidy() {
	for offset, a := range s.assets {
		if !a.used && s.bytes > spareAssets {
			delete(s.assets, offset)
			s.bytes -= a.bytes
		}
		a.used = false
	}
}

// unpack cannot recur for ever, since no kind of asset leads back to its own kind.
func unpack[T any](s *shelf, offset int64, k kind, code func(*coder, *T) *T) (*asset, error) {
	const overhead = 512
	if a := s.assets[offset]; a != nil {
		return a, nil
	}
	p, err := s.parts.header(offset)
	if err != nil {
		return nil, err
	}
	if p.kind != k {
		return nil, fmt.Errorf("the part at byte %d is not the asset that it should be", offset)
	}
	data, err := s.parts.payload(p, maxPart)
	if err != nil {
		return nil, err
	}
	a, room := &asset{}, maxAssets-s.bytes
	c := coder{shelf: s, data: data, room: room, used: &a.parts}
	c.spend(overhead)
	if a.value = code(&c, new(T)); c.err != nil {
		return nil, fmt.Errorf("the asset at byte %d: %w", offset, c.err)
	}
	if a.bytes = max(room-c.room, int64(len(data))); s.bytes+a.bytes > maxAssets {
		return nil, errLarge
	}
	s.assets[offset], s.bytes = a, s.bytes+a.bytes
	return a, nil
}

// shared codes an asset as the offset of its part, or 0 for nil.
func shared[T any](c *coder, p **T, k kind, code func(*coder, *T) *T) {
	var offset int64
	if !c.reading() && *p != nil {
		offset = pack(c.packer, *p, k, code)
	}
	if wholes(c, &offset); !c.reading() {
		return
	}
	if *p = nil; offset == 0 {
		return
	}
	a, err := unpack(c.shelf, offset, k, code)
	if err != nil {
		c.fail(err)
		return
	}
	*p, _ = a.value.(*T)
	c.require(*p != nil, "an asset is used as another kind")
	if a.use(); c.used != nil {
		*c.used = append(*c.used, a)
	}
}
