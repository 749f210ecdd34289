package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
	"paranode/world/internal/paging"
	"paranode/world/internal/terrain"
)

// Region is a circle, seen from above, that is simulated as if someone were there:
// its tiles are loaded and its objects are sentient.
type Region struct {
	scene  *Scene
	centre geom.Vec2
	radius float64
	until  uint64
}

// KeepActive starts a region. It ends after some seconds, when memory is short
// and it is the oldest, or by Release.
func (s *Scene) KeepActive(centre mgl64.Vec3, radius, seconds float64) *Region {
	if len(s.regions) == maxRegions {
		s.regions[0].end(RegionEvicted)
	}
	r := &Region{s, geom.From(centre).Flat(), max(radius, allowance), s.tick + ticks(seconds)}
	s.regions, s.unsettled = append(s.regions, r), true
	return r
}

// Active reports whether the region has not ended. A nil one has.
func (r *Region) Active() bool { return r != nil && slices.Contains(r.scene.regions, r) }

// Release ends the region, with no event.
func (r *Region) Release() {
	s := r.scene
	s.regions, s.unsettled = slices.DeleteFunc(s.regions, func(other *Region) bool { return other == r }), true
}

func (r *Region) end(how EventKind) {
	r.Release()
	r.scene.report(Event{Kind: how, Region: r})
}

// attend finds where attention is, and has objects wake and doze, and tiles come
// and go, to match.
func (s *Scene) attend() {
	for i := len(s.regions) - 1; i >= 0; i-- {
		if r := s.regions[i]; s.tick > r.until {
			r.end(RegionTimedOut)
		}
	}
	if !s.land.field.Paged && s.dozers.Len() == 0 || s.spreadAttention() {
		s.lull()
	}
	short := s.options.Memory-s.bytes < s.options.Memory/shortShare
	// Once a second gives what the last region held the time to go.
	if crowded := s.turnPages(short); crowded && len(s.regions) > 0 && s.tick%TickRate == 0 {
		s.regions[0].end(RegionEvicted)
	}
}

// spreadAttention reports whether it had the time for all of it.
func (s *Scene) spreadAttention() bool {
	enough := s.Work() + passWork
	if s.player != nil && s.player.is(entered) {
		s.attendTo(s.player, true)
	}
	if !s.options.Unseen {
		focus := s.focus().Flat()
		s.rouse(focus, 0, nil)
		s.wantTiles(focus, s.land.sight, s.land.field.TileSize)
	}
	for _, o := range s.visitors {
		if o.is(entered) && s.Work() < enough {
			s.attendTo(o, s.unsettled)
		}
	}
	for _, a := range s.actors {
		if o := a.o; o != nil && (a.walking() || a.placed) && o.draws() && s.Work() < enough {
			s.attendTo(o, a.halted || a.unsure)
		}
	}
	for _, o := range s.thinkers {
		if o.has().mind != nil && o.attracts() && !o.Walking() && s.Work() < enough {
			s.attendTo(o, s.unsettled)
		}
	}
	for i := range s.regions {
		// A different one is first each time, in case there is time for only some.
		at := (i + int(s.tick%maxRegions)) % len(s.regions)
		r := s.regions[at]
		if s.unsettled || s.due(uint64(at)) {
			s.wantTiles(r.centre, r.radius, 3*s.land.field.TileSize)
		}
		if i == 0 || s.Work() < enough {
			s.rouse(r.centre, r.radius, nil)
		}
	}
	return s.Work() < enough
}

// draws reports whether a character, or its driver, attracts attention.
func (o *Object) draws() bool {
	return o.attracts() || slices.ContainsFunc(o.riders(), func(rider *Object) bool { return rider.more.seat.driver && rider.attracts() })
}

// due spreads the renewal of wants over the ticks for which they last.
func (s *Scene) due(who uint64) bool { return (s.tick+who)%(paging.Fresh/2) == 0 }

// attendTo draws attention to a character, and to the ground that it could reach
// in a second.
func (s *Scene) attendTo(o *Object, urgent bool) {
	centre := o.position.Flat()
	s.rouse(centre, 0, o)
	if urgent || s.due(uint64(o.id)) {
		size := s.land.field.TileSize
		reach := geom.Mul(size, 0.5) + min(o.radius()+o.Driven().gait().Speed, 2*size)
		if a := o.Driven().actor(); a != nil {
			reach = max(reach, geom.Mul(float64(a.outlook), size))
		}
		s.wantTiles(centre, reach, 0)
	}
}

// wantTiles asks for those within a distance of a point. They load nearest
// first, as if they were behind by a handicap.
func (s *Scene) wantTiles(centre geom.Vec2, distance, handicap float64) {
	field := &s.land.field
	if !field.Paged {
		return
	}
	distance = min(distance, geom.Mul(maxAttention, field.TileSize))
	area := geom.Around(centre, distance)
	first, last := field.KeyAt(area.Min), field.KeyAt(area.Max)
	for z := first.Z; z <= last.Z; z++ {
		for x := first.X; x <= last.X; x++ {
			s.work += 2 * testWork
			key := terrain.Key{X: x, Z: z}
			if gap := field.Area(key).Distance(centre); gap <= distance {
				s.land.book.Want(key, gap+handicap)
			}
		}
	}
}

// turnPages asks for at most one tile and lets at most one go. It reports whether
// room is short although no tile can go.
func (s *Scene) turnPages(short bool) (crowded bool) {
	turn := s.land.book.Turn(short, 2*s.land.field.TileSize)
	if s.land.untouched = false; turn.Drops {
		s.unload(turn.Drop)
	}
	if turn.Loads {
		s.report(Event{Kind: LoadTile, Tile: TileKey(turn.Load)})
	}
	return turn.Crowded
}

func (s *Scene) unload(key terrain.Key) {
	s.RemoveTile(TileKey(key))
	s.report(Event{Kind: UnloadTile, Tile: TileKey(key)})
}

// SetPaging has tiles load within sight of the camera, in metres, and round
// regions, the player and active characters. Until a tile has loaded, no
// character enters it. With a sight of zero paging ends, and its tiles go.
func (s *Scene) SetPaging(sight float64) {
	l := &s.land
	if sight == 0 {
		for _, key := range l.book.Resident() {
			s.unload(key)
		}
		l.book = paging.Book{}
	}
	if paged := sight > 0; paged != l.field.Paged {
		l.field.Paged = paged
		s.groundChanged(geom.Around(geom.Vec2{}, 2*MaxCoordinate))
	}
	l.sight, l.stale, l.untouched, s.unsettled = min(sight, s.horizon()), true, true, true
}

// TileLoaded answers a LoadTile event. If no terrain was set there, the tile is
// level at y = 0.
func (s *Scene) TileLoaded(key TileKey) {
	if s.land.book.Loaded(terrain.Key(key)) && s.land.tiles[key] == nil {
		s.putTile(&Tile{X: key.X, Z: key.Z, Cells: 1, Heights: make([]float32, 4)})
	}
}
