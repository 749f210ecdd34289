package stage

import (
	"cmp"
	"errors"
	"image"
	"slices"

	"paranode/assets/model"
	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/relief"
	"paranode/npl"
	"paranode/world"
)

var errNoPicture = errors.New("the height map is missing or broken")

// patch is the tiles that one call has set. It is kept only if they depend on
// assets or a script waits for them, and only while it has a tile left.
type patch struct {
	cover
	cells   int
	repeats float64
	relief  relief.Map

	heights, skin *gallery.Asset
	// What its tiles are made from. They have no shape yet if it is awaited.
	picture *image.Gray16
	texture *model.Texture
	awaited bool

	// ready is fired, and visit told, when all its tiles are first in place.
	ready  *npl.Handler
	visit  *visit
	failed error

	serial int64
	tiles  int64 // that are still its own
	// bytes are reserved for it, and of those spare for tiles that are to come.
	bytes, spare int64
	// While it is due, next is the first tile that is not up to date.
	due  bool
	next int64
}

func (p *patch) samples() int64 { return p.count() * int64((p.cells+1)*(p.cells+1)) }

// land is the terrain that may change without a call.
type land struct {
	plots   map[world.TileKey]*patch
	patches map[*patch]struct{}
	due     []*patch
	serial  int64
	// sampling says that a script's height function is running.
	sampling bool
}

// lay puts a patch in the scene, whole or not at all. It has either tiles or
// the path of a picture to make them from.
func (s *Stage) lay(p *patch, tiles []world.Tile, picture, texture string) (err error) {
	defer func() {
		if err != nil {
			s.dropPatch(p)
		}
	}()
	if p.heights, err = s.hold(gallery.Heights, picture); err != nil {
		return err
	}
	if p.skin, err = s.hold(gallery.Texture, texture); err != nil {
		return err
	}
	p.awaited = p.heights != nil
	if p.read(); p.awaited {
		p.spare = tileBytes*p.count() + sampleBytes*p.samples()
	}
	kept := p.heights != nil || p.skin != nil || p.ready != nil
	if bytes := patchBytes + plotBytes*p.count() + p.spare; kept {
		if err = s.scene.Reserve(bytes); err != nil {
			return err
		}
		p.bytes = bytes
	}
	for n := int64(0); n < p.count() && p.heights != nil && !p.awaited; n++ {
		tiles = append(tiles, p.drawn(p.key(n)))
	}
	if err = s.putTiles(tiles, p.texture); err != nil {
		return err
	}
	for n := range p.count() {
		s.vacate(p.key(n))
	}
	if kept {
		s.keepPatch(p)
	}
	return nil
}

// putTiles sets all or none.
func (s *Stage) putTiles(tiles []world.Tile, texture *model.Texture) error {
	replaced := make([]*world.Tile, len(tiles))
	for i, tile := range tiles {
		replaced[i], tile.Texture = s.scene.Tile(world.TileKey{X: tile.X, Z: tile.Z}), texture
		err := s.scene.SetTile(tile)
		if err == nil {
			continue
		}
		for i--; i >= 0; i-- {
			if replaced[i] == nil {
				s.scene.RemoveTile(world.TileKey{X: tiles[i].X, Z: tiles[i].Z})
			} else {
				_ = s.scene.SetTile(*replaced[i]) // it has just been there
			}
		}
		return err
	}
	return nil
}

func (s *Stage) keepPatch(p *patch) {
	l := &s.land
	l.serial++
	p.serial, p.tiles, l.patches[p] = l.serial, p.count(), struct{}{}
	for n := range p.count() {
		l.plots[p.key(n)] = p
	}
	if v := s.paging.filling; v != nil && (p.awaited || p.ready != nil) {
		p.visit = v
		v.awaited++
	}
	if !p.awaited && p.ready != nil {
		s.schedule(p, p.count())
	}
}

func (s *Stage) removeTile(key world.TileKey) {
	s.scene.RemoveTile(key)
	s.vacate(key)
}

// vacate takes a tile from its patch, if it has one.
func (s *Stage) vacate(key world.TileKey) {
	if p := s.land.plots[key]; p != nil {
		delete(s.land.plots, key)
		if p.tiles--; p.tiles == 0 {
			s.dropPatch(p)
		}
	}
}

func (s *Stage) dropPatch(p *patch) {
	p.heights.Release()
	p.skin.Release()
	s.giveBack(p.bytes)
	p.bytes, p.spare, p.picture, p.texture = 0, 0, nil, nil
	delete(s.land.patches, p)
	p.endWait()
}

func (p *patch) endWait() {
	p.ready.Release()
	v := p.visit
	if p.ready, p.visit = nil, nil; v != nil {
		v.awaited--
		v.settle()
	}
}

// read takes what the patch's assets show now, and reports whether its tiles
// must be made again.
func (p *patch) read() (changed bool) {
	if p.heights != nil {
		picture, arrived := p.heights.Heights()
		if !arrived {
			return false
		}
		changed = p.awaited || picture != p.picture
		if p.picture, p.awaited, p.failed = picture, false, nil; picture == nil {
			p.failed = errNoPicture
		}
	}
	before := p.texture
	p.texture = textureOf(p.skin)
	return changed || p.texture != before
}

func (s *Stage) refreshPatches() {
	var changed []*patch
	for p := range s.land.patches {
		if p.read() {
			changed = append(changed, p)
		}
	}
	slices.SortFunc(changed, func(a, b *patch) int { return cmp.Compare(a.serial, b.serial) })
	for _, p := range changed {
		s.schedule(p, 0)
	}
}

func (s *Stage) schedule(p *patch, from int64) {
	if p.next = from; !p.due {
		p.due, s.land.due = true, append(s.land.due, p)
	}
}

// tendPatches brings a tick's worth of tiles up to date.
func (s *Stage) tendPatches() {
	budget := samplesPerTick
	s.land.due = slices.DeleteFunc(s.land.due, func(p *patch) bool {
		for ; p.tiles > 0 && p.next < p.count(); p.next++ {
			if budget <= 0 {
				return false
			}
			budget -= s.redo(p, p.key(p.next))
		}
		p.due = false
		s.announce(p)
		return true
	})
}

// redo makes one of a patch's tiles again, and gives the samples that it took.
func (s *Stage) redo(p *patch, key world.TileKey) int {
	s.giveBack(p.spare)
	p.bytes, p.spare = p.bytes-p.spare, 0
	var tile world.Tile
	switch old := s.scene.Tile(key); {
	case s.land.plots[key] != p:
		return 1
	case p.heights != nil:
		tile = p.drawn(key)
	case old != nil:
		tile = *old
	default:
		return 1
	}
	tile.Texture = p.texture
	if err := s.scene.SetTile(tile); err != nil {
		p.failed = s.explain(err)
	}
	return len(tile.Heights)
}

// announce fires onready. What that makes belongs to the tile that asked.
func (s *Stage) announce(p *patch) {
	msg := p.message("onready")
	if p.failed != nil {
		msg = append(msg, textField("error", p.failed.Error()))
	}
	if p.visit == nil {
		s.group.Fire(p.ready, msg...)
	} else if !p.visit.gone {
		p.visit.fill(p.ready, msg)
	}
	p.endWait()
}
