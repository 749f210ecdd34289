package world

import (
	"math"
	"testing"
)

// pager answers a set's tile events, with hills and a heavy load in each tile.
type pager struct {
	*set
	resident map[TileKey]bool
	load     int64
}

func newPager(t *testing.T, options Options, sight float64) *pager {
	p := &pager{set: &set{Scene: NewScene(options), t: t}, resident: map[TileKey]bool{}}
	p.SetPaging(sight)
	return p
}

func hills(x, z float64) float64 { return 20 + 6*math.Sin(x/40)*math.Cos(z/50) }

func (p *pager) tick() {
	loads := 0
	for _, e := range p.Step(Input{}) {
		switch e.Kind {
		case LoadTile:
			if loads++; loads > 1 || p.resident[e.Tile] {
				p.t.Fatalf("load %d of a tick is %v", loads, e.Tile)
			}
			p.tile(e.Tile, 8, hills)
			p.TileLoaded(e.Tile)
			p.resident[e.Tile], p.bytes = true, p.bytes+p.load
		case UnloadTile:
			delete(p.resident, e.Tile)
			p.bytes -= p.load
		default:
			p.heard = append(p.heard, e)
		}
	}
}

func (p *pager) while(busy func() bool) {
	for ticks := 0; busy(); ticks++ {
		if p.tick(); ticks > 200_000 {
			p.t.Fatal("it never ended")
		}
	}
}

func (p *pager) pass(seconds uint64) {
	end := p.Scene.tick + seconds*TickRate
	p.while(func() bool { return p.Scene.tick < end })
}

func TestSeventyKilometresOfPagedHillsKeepTheSceneFlat(t *testing.T) {
	p := newPager(t, Options{}, 200)
	player := tune(p.add(person, vec{}, Arrived, Blocked), speed(100))
	p.SetPlayer(player)
	player.WalkTo(vec{70_000, 0, 0})
	var early, late int64
	p.while(func() bool {
		at := player.Position()
		if ground, known := p.GroundAt(at.X(), at.Z()); at.X() > 0 && (!known || math.Abs(ground-at.Y()) > 1e-6) {
			t.Fatalf("the player is at %v, and the ground at %v", at, ground)
		}
		if late = max(late, p.Bytes()); at.X() < 10_000 {
			early = late
		}
		return p.Moving()
	})
	p.wantHeard("at the end", of(Arrived, player, nil))
	if seconds := p.Scene.tick / TickRate; late > early*11/10 || seconds > 735 {
		t.Errorf("it weighed %d bytes by 10 km and %d by 70 km, which took %d s", early, late, seconds)
	}
}

func TestAHostPagesRoundActiveCharactersOnly(t *testing.T) {
	p := newPager(t, Options{Unseen: true}, 300)
	o := p.add(person, vec{1e7 + 32, 0, 32})
	if p.while(p.Moving); len(p.resident) > 0 {
		t.Errorf("with nobody active there are %d tiles", len(p.resident))
	}
	o.WalkTo(vec{1e7 + 200, 0, 32})
	p.while(p.Moving)
	if ground, _ := p.GroundAt(1e7+200, 32); o.Position() != (vec{1e7 + 200, ground, 32}) || ground < 14 || len(p.resident) > 12 {
		t.Errorf("it got to %v, with %d tiles", o.Position(), len(p.resident))
	}
	if p.pass(60); len(p.resident) > 0 || o.Position().Y() < 14 {
		t.Errorf("a minute later there are %d tiles, and it is at %v", len(p.resident), o.Position())
	}
}

func TestDozersDoNotWakeEachOtherOrLoadTiles(t *testing.T) {
	p := newPager(t, Options{Unseen: true}, 300)
	var row []*Object
	for i := range 10 {
		o := p.add(person, vec{32 + 30*float64(i), 0, 32}, EnterSentientArea)
		o.SetSentientRadius(DefaultSentientRadius)
		o.SetControllers([]Controller{{Kind: Wander, Distance: 100}})
		row = append(row, o)
	}
	p.KeepActive(vec{32, 0, 32}, 25, 60)
	p.pass(5)
	p.wantHeard("in the region", of(EnterSentientArea, row[0], nil))
	if p.while(p.Moving); len(p.resident) > 1 || row[1].Position().X() != 62 {
		t.Errorf("there are %d tiles, and the second dozer is at %v", len(p.resident), row[1].Position())
	}
}

func TestAnObjectIsSentientWhileSomeoneIsInItsArea(t *testing.T) {
	s := &set{Scene: NewScene(Options{Unseen: true}), t: t}
	mill := s.add(Body{}, vec{100, 0, 0}, EnterSentientArea, LeaveSentientArea, FrameMove)
	mill.SetSentientRadius(10)
	visitor := s.add(person, vec{})
	s.settle()
	visitor.WalkTo(vec{90.05, 0, 0})
	s.until(func() bool { return len(s.heard) > 0 })
	s.run(99)
	if s.heard[0].Other != visitor.id || s.times(EnterSentientArea) != 1 || s.times(FrameMove) != 100 || len(s.heard) != 101 {
		t.Errorf("while the visitor stands there: %+v", s.heard)
	}
	s.heard = nil
	visitor.SetPosition(vec{})
	s.settle()
	s.wantHeard("when the visitor has gone", of(LeaveSentientArea, mill, visitor))
	mill.SetAlwaysSentient(true)
	s.run(1)
	s.wantHeard("always sentient", of(FrameMove, mill, nil))
}

func TestARegionEndsByTimeOutByCommandOrForWantOfMemory(t *testing.T) {
	p := newPager(t, Options{Unseen: true, Memory: 100 << 20}, 300)
	p.load = 1 << 20
	timed, released := p.KeepActive(vec{5000, 0, 0}, 100, 10), p.KeepActive(vec{9000, 0, 0}, 100, 10)
	p.pass(9)
	if _, known := p.GroundAt(5090, 0); !known || !timed.Active() {
		t.Error("the region is not loaded")
	}
	released.Release()
	p.pass(2)
	if len(p.heard) != 1 || p.heard[0] != (Event{Kind: RegionTimedOut, Region: timed}) || timed.Active() || released.Active() {
		t.Errorf("heard %+v", p.heard)
	}
	p.heard = nil
	older := p.KeepActive(vec{-5000, 0, 0}, 240, 3600)
	p.pass(10)
	newer := p.KeepActive(vec{-9000, 0, 0}, 200, 3600)
	p.pass(10)
	if len(p.heard) != 1 || p.heard[0] != (Event{Kind: RegionEvicted, Region: older}) || !newer.Active() || p.Bytes() > 92<<20 {
		t.Errorf("at %d MiB, heard %+v", p.Bytes()>>20, p.heard)
	}
}

func TestAWalkerHasMoreTilesLoadedToGetRoundALongWall(t *testing.T) {
	p := newPager(t, Options{Unseen: true}, 60)
	p.add(solid(1, 99, 300), vec{60, 0, 0})
	o := p.add(person, vec{}, Arrived, Blocked, EnterSentientArea)
	o.WalkTo(vec{120, 0, 0})
	p.while(p.Moving)
	p.wantHeard("at the end", of(Arrived, o, nil))
}
