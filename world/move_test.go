package world

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

func meshOf(t testing.TB, s *Scene, shape string) *Mesh {
	m, _ := model.Builtin(shape)
	collider, err := NewCollider(m)
	if err != nil {
		t.Fatal(err)
	}
	mesh := &Mesh{}
	s.SetCollider(mesh, collider)
	return mesh
}

func TestACharacterWalksFourMetresASecondAndFacesItsWay(t *testing.T) {
	s := newSet(t)
	o := s.add(person, vec{}, Arrived)
	o.WalkTo(vec{0, 7, 8})
	if ticks := s.until(func() bool { return !o.Walking() }); ticks != 2*TickRate {
		t.Errorf("8 m took %d ticks", ticks)
	}
	if o.Position() != (vec{0, 0, 8}) || math.Abs(o.Facing()+math.Pi/2) > 1e-9 {
		t.Errorf("ended at %v facing %v", o.Position(), o.Facing())
	}
	s.settle()
	s.wantHeard("on arriving", of(Arrived, o, nil))
	if o.more != nil {
		t.Errorf("at rest it keeps %+v", o.more)
	}
}

func TestEveryFormOfSolidStopsCharacters(t *testing.T) {
	wall, flat := solid(1, 2, 20), mgl64.QuatIdent()
	for _, origin := range origins {
		for name, c := range map[string]struct {
			body     Body
			at       vec
			rotation mgl64.Quat
			want     vec
		}{
			"head on":        {wall, vec{5, 0, 0}, flat, vec{4.15, 0, 0}},
			"turned":         {solid(20, 2, 1), vec{5, 0, 0}, mgl64.QuatRotate(math.Pi/2, vec{0, 1, 0}), vec{4.15, 0, 0}},
			"lying down":     {solid(2, 3, 20), vec{6, 1, 0}, mgl64.QuatRotate(math.Pi/2, vec{0, 0, 1}), vec{2.65, 0, 0}},
			"a circle":       {Body{Kind: Solid, Size: vec{4, 2, 1}, Round: true}, vec{5, 0, 0}, flat, vec{2.65, 0, 0}},
			"a mesh":         {Body{Kind: Solid, Mesh: &Mesh{}}, vec{5, 0, 0}, flat, vec{4.15, 0, 0}},
			"under a lintel": {wall, vec{5, 2, 0}, flat, vec{9, 0, 0}},
			"onto a step":    {solid(10, 0.5, 10), vec{8, 0, 0}, flat, vec{9, 0.5, 0}},
			"not solid":      {Body{Size: wall.Size}, vec{5, 0, 0}, flat, vec{9, 0, 0}},
		} {
			s := newSet(t)
			if s.origin = origin; c.body.Mesh != nil {
				c.body.Mesh = meshOf(t, s.Scene, "box")
			}
			s.add(c.body, c.at).SetRotation(c.rotation)
			o := tune(s.add(person, vec{}), straight)
			o.WalkTo(origin.Add(vec{9, 0, 0}))
			s.settle()
			s.wantAt(name+": the walker", o, c.want)
		}
	}
}

func TestThePlayerSlidesAlongARowOfBoxesWithoutCatching(t *testing.T) {
	s := newSet(t)
	for z := range 40 {
		s.add(solid(1, 1, 1), vec{0.85, 0, float64(z)})
	}
	player := s.add(person, vec{})
	s.SetPlayer(player)
	for range 200 {
		s.step(Input{Forward: 1, Right: 1})
	}
	s.wantAt("the player", player, vec{0, 0, 20 / math.Sqrt2})
}

func TestNothingLeavesAClosedRoomAtAnySpeed(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	for round := range 90 {
		s, turn := newSet(t), random.Float64()
		s.origin = origins[round%2]
		if round%3 == 1 {
			s.terrain(func(x, z float64) float64 { return 1.5 + math.Sin(x/2)*math.Cos(z/3) })
		}
		for side := range 4 {
			rotation, body := mgl64.QuatRotate(turn+float64(side)*math.Pi/2, vec{0, 1, 0}), solid(0, 6, 10)
			if round%3 == 2 {
				body = Body{Kind: Solid, Mesh: meshOf(t, s.Scene, "box")}
			}
			wall := s.add(body, rotation.Rotate(vec{5, 0, 0}))
			if wall.SetRotation(rotation); body.Mesh != nil {
				wall.SetScale(vec{0, 6, 10})
			}
		}
		o := tune(s.add(Body{Kind: Character, Radius: float64(random.IntN(2)) * random.Float64()}, vec{}), straight)
		for range 60 {
			tune(o, speed(math.Pow(MaxSpeed, random.Float64())))
			angle := random.Float64() * 7
			o.WalkTo(s.origin.Add(vec{math.Cos(angle), 0, math.Sin(angle)}.Mul(1e8)))
			s.run(1)
			p := mgl64.QuatRotate(-turn, vec{0, 1, 0}).Rotate(o.Position().Sub(s.origin))
			if !(max(math.Abs(p.X()), math.Abs(p.Z())) <= 5-o.radius()+1e-3) {
				t.Fatalf("round %d: at %v m/s a circle of %v got to %v", round, o.Gait().Speed, o.radius(), p)
			}
		}
	}
}

func TestABulletStopsAtACharacterAndAFallAtAThinFloor(t *testing.T) {
	s := newSet(t)
	target := s.add(person, vec{5000, 0, 0})
	bullet := tune(tune(s.add(person, vec{}), straight), speed(MaxSpeed))
	bullet.WalkTo(target.Position())
	s.add(solid(3, 0, 3), vec{0, 10, 50})
	faller := s.add(person, vec{0, 2000, 50})
	s.settle()
	s.wantAt("the bullet", bullet, vec{4999.3, 0, 0})
	s.wantAt("the faller", faller, vec{0, 10, 50})
}

func TestAJumpIsAParabolaThatACeilingCutsShort(t *testing.T) {
	s := newSet(t)
	o := s.add(person, vec{})
	peak := func() (high float64, ticks int) {
		o.Jump()
		s.run(1)
		ticks = s.until(func() bool { high = max(high, o.Position().Y()); o.Jump(); return o.Standing() })
		o.actor().jumping = false
		return high, ticks + 1
	}
	if high, ticks := peak(); math.Abs(high-25/(2*gravity)) > 0.001 || ticks != 41 {
		t.Errorf("it rose %v m and was off the ground for %d ticks", high, ticks)
	}
	s.add(solid(9, 0, 9), vec{0, 2.3, 0})
	if high, _ := peak(); math.Abs(high-0.5) > 1e-6 {
		t.Errorf("under a ceiling it rose %v m", high)
	}
}

func TestThePlayerClimbsStairsJumpsOntoALedgeAndFallsOffIt(t *testing.T) {
	s := newSet(t)
	for i := 1.0; i <= 10; i++ {
		s.add(solid(0.3, 0.2*i, 4), vec{1 + 0.3*i, 0, 0})
	}
	s.add(solid(4, 2, 4), vec{6, 0, 0})
	s.add(solid(4, 3, 4), vec{10, 0, 0})
	player := s.add(person, vec{})
	s.SetPlayer(player)
	hold := func(in Input, ticks int) {
		for range ticks {
			s.step(in)
		}
	}
	hold(Input{Forward: 1}, 100)
	s.wantAt("after the stairs the player", player, vec{7.65, 2, 0})
	hold(Input{Forward: 1, Up: 1}, 20)
	if s.settle(); player.Position().Y() != 3 {
		t.Errorf("after the jump the player is at %v", player.Position())
	}
	hold(Input{Forward: 1}, 60)
	if s.settle(); player.Position().Y() != 0 {
		t.Errorf("after the ledge the player is at %v", player.Position())
	}
}

func TestCharactersFollowTerrainUpToTheirSlopeLimit(t *testing.T) {
	for _, origin := range origins {
		for rise, want := range map[float64]vec{0.9: {20, 9, 0}, -0.9: {20, -9, 0}, 1.1: {10, 0, 0}} {
			s := newSet(t)
			s.origin = origin
			s.terrain(func(x, _ float64) float64 { return rise * max(0, x-10) })
			o := tune(s.add(person, vec{0, -5, 0}), straight)
			o.WalkTo(origin.Add(vec{20, 0, 0}))
			s.run(1)
			s.until(func() bool {
				if ground, _ := s.GroundAt(o.Position().X(), o.Position().Z()); math.Abs(ground-o.Position().Y()) > 1e-6 {
					t.Fatalf("on a rise of %v it is at %v, and the ground at %v", rise, o.Position(), ground)
				}
				return !s.Moving()
			})
			s.wantAt("the walker", o, want)
		}
	}
}

func TestACharacterSlipsDownWhatIsTooSteepAndRestsInAGully(t *testing.T) {
	s := newSet(t)
	s.terrain(func(x, z float64) float64 {
		if z > 0 {
			return 2 * math.Abs(x)
		}
		return 2 * max(0, x)
	})
	onHill, inGully := s.add(person, vec{5, 0, -9}), s.add(person, vec{5, 0, 9})
	s.add(solid(1, 20, 9), vec{-30, 0, -30}).SetRotation(mgl64.QuatRotate(0.5, vec{0, 0, 1}))
	onSlab := s.add(person, vec{-34, 20, -30})
	s.settle()
	for name, o := range map[string]*Object{"on the hill": onHill, "in the gully": inGully, "on the slab": onSlab} {
		if o.Position().Y() > 0.2 || o.Position().X() > 0.1 {
			t.Errorf("the one %s ended at %v", name, o.Position())
		}
	}
}

func TestWhatACharacterStandsOnCanRiseOrGo(t *testing.T) {
	s := newSet(t)
	lift := s.add(solid(3, 1, 3), vec{})
	o := s.add(person, vec{0, 1, 0})
	for i := range 40 {
		s.settle()
		lift.SetPosition(vec{0, 0.1 * float64(i+1), 0})
	}
	s.settle()
	s.wantAt("on the lift it", o, vec{0, 5, 0})
	s.Delete(lift)
	s.settle()
	s.wantAt("without the lift it", o, vec{})
}

func TestACharacterWaitsForTheMeshThatItStandsOn(t *testing.T) {
	s, mesh := newSet(t), &Mesh{}
	s.add(Body{Kind: Solid, Size: vec{1, 1, 1}, Mesh: mesh}, vec{}).SetScale(vec{4, 3, 4})
	o := s.add(person, vec{0, 3, 0})
	o.WalkTo(vec{1, 3, 0})
	s.run(200)
	s.wantAt("while it waits it", o, vec{0, 3, 0})
	s.SetCollider(mesh, meshOf(t, s.Scene, "box").collider)
	s.settle()
	s.wantAt("then it", o, vec{1, 3, 0})
}

func TestAFlyerPitchesAlongItsClimbBanksIntoItsTurnAndLevelsOut(t *testing.T) {
	s := newSet(t)
	o := tune(tune(s.add(person, vec{0, 10, 0}, Arrived), flying), speed(10))
	o.WalkTo(vec{40, 30, 0})
	s.run(60)
	wantNear(t, "its nose", o.Rotation().Rotate(vec{1, 0, 0}), vec{2, 1, 0}.Normalize())
	o.WalkTo(vec{20, 20, -60})
	s.run(25)
	if leftWing := o.Rotation().Rotate(vec{0, 0, -1}); leftWing.Y() > -0.5 {
		t.Errorf("turning left, its left wing points along %v", leftWing)
	}
	s.settle()
	s.wantAt("the flyer", o, vec{20, 20, -60})
	wantNear(t, "its top", o.Rotation().Rotate(vec{0, 1, 0}), vec{0, 1, 0})
	s.wantHeard("at the end", of(Arrived, o, nil))
}

func TestAFlyerClimbsOverAWallAndLandsOnAHill(t *testing.T) {
	s := newSet(t)
	s.terrain(func(x, _ float64) float64 { return mgl64.Clamp(x-20, 0, 5) })
	s.add(solid(1, 8, 60), vec{10, 0, 0})
	o := tune(s.add(person, vec{0, 2, 0}, Arrived, Blocked), flying)
	o.WalkTo(vec{30, 0, 0})
	s.settle()
	s.wantAt("the flyer", o, vec{30, 5, 0})
	s.wantHeard("at the end", of(Arrived, o, nil))
}

func TestACharacterEasesOutOfASolidPutOnTopOfIt(t *testing.T) {
	s := newSet(t)
	o := s.add(person, vec{0, 0, 0.35})
	s.settle()
	s.add(solid(6, 3, 4), vec{})
	s.run(TickRate / 2)
	s.wantAt("half way it", o, vec{0, 0, 1.35})
	s.settle()
	s.wantAt("the character", o, vec{0, 0, 2.35})
}

func TestACharacterEasesSidewaysOutOfARowOfBoxes(t *testing.T) {
	for _, along := range []vec{{1, 0, 0}, {0, 0, 1}} {
		for _, start := range []float64{0, 0.3, 0.5} {
			s := newSet(t)
			for i := -9.0; i <= 9; i++ {
				s.add(solid(1, 2, 1), along.Mul(i))
			}
			o := s.add(person, along.Mul(start))
			s.settle()
			if aside := o.Position().Cross(along).Len(); aside < 0.849 || aside > 1.2 {
				t.Errorf("from %v it got to %v", along.Mul(start), o.Position())
			}
		}
	}
}

func TestCharactersOnOneSpotEaseApartWithoutAJump(t *testing.T) {
	for _, count := range []int{2, 3, 60} {
		s := newSet(t)
		crowd, before := make([]*Object, count), make([]vec, count)
		for i := range crowd {
			crowd[i] = s.add(person, vec{})
		}
		s.until(func() bool {
			for i, o := range crowd {
				if step := o.Position().Sub(before[i]).Len(); step > easeSpeed/TickRate+1e-6 {
					t.Fatalf("one of %d moved %v m in a tick", count, step)
				}
				before[i] = o.Position()
			}
			return !s.Moving()
		})
		wantApart(t, crowd)
	}
}

func wantApart(t *testing.T, crowd []*Object) {
	t.Helper()
	for i, a := range crowd {
		for _, b := range crowd[:i] {
			if a.DistanceTo(b) < a.radius()+b.radius()-2e-3 {
				t.Fatalf("two of %d are at %v and %v", len(crowd), a.Position(), b.Position())
			}
		}
	}
}

func TestMoreCharactersThanARoomHoldsComeToRestInIt(t *testing.T) {
	s := newSet(t)
	s.room(1)
	for range 30 {
		s.add(person, vec{})
	}
	s.settle()
	if inside := s.Within(vec{}, 1); len(inside) < 30 {
		t.Errorf("%d are left inside", len(inside))
	}
}

func TestAPlatformTakesAlongWhoStandsOnItUntilAWallIsInTheWay(t *testing.T) {
	s := newSet(t)
	raft := s.add(solid(4, 1, 4), vec{0, 5, 0})
	s.add(solid(1, 3, 9), vec{20, 4.1, 0})
	o, bystander := s.add(person, vec{1, 6, 0}), s.add(person, vec{1, 0, 0})
	s.settle()
	for i := 1.0; i <= 40; i++ {
		raft.SetPosition(vec{i / 4, 5 + math.Sin(i/4) - i/20, 0})
		raft.SetFacing(i / 80 * math.Pi)
		s.run(1)
	}
	s.wantAt("the passenger", o, raft.Position().Add(vec{0, 1, -1}))
	s.wantAt("the bystander", bystander, vec{1, 0, 0})
	for range 80 {
		raft.SetPosition(raft.Position().Add(vec{0.25, 0, 0}))
		s.run(1)
	}
	s.settle()
	s.wantAt("swept off, the passenger", o, vec{19.15, 0, -1})
}

func TestALiftIsOneTouchAndNeverPushesThroughACeiling(t *testing.T) {
	s := newSet(t)
	lift, o := s.add(solid(4, 0.3, 4), vec{0, 6, 0}), s.add(person, vec{0, 6.3, 0}, Collision)
	s.add(solid(6, 0.3, 6), vec{0, 9, 0})
	for tick := range 140 {
		by := 0.05
		if tick < 40 {
			by = -0.075
		}
		if lift.SetPosition(lift.Position().Add(vec{0, by, 0})); tick < 100 && !o.Standing() || o.Position().Y() > 7.21 {
			t.Fatalf("at tick %d it is at %v, and the lift at %v", tick, o.Position(), lift.Position())
		}
		if s.run(1); tick == 100 {
			s.wantHeard("down and up", of(Collision, o, lift))
		}
	}
}

func TestAMovingWallPushesAtItsOwnSpeed(t *testing.T) {
	s := newSet(t)
	wall, o := s.add(solid(0.1, 3, 9), vec{}), s.add(person, vec{2, 0, 0})
	for x := range 20 {
		wall.SetPosition(vec{float64(x), 0, 0})
		s.run(1)
	}
	s.wantAt("the character", o, vec{19.4, 0, 0})
}

func TestOnlyOneOfTwoFloorsCarriesAndAPistonStopsAtItsOwnCartsWall(t *testing.T) {
	s := newSet(t)
	left, right := s.add(solid(4, 1, 2), vec{0, 0, -1}), s.add(solid(4, 1, 2), vec{0, 0, 1})
	cart, piston, wall := s.add(Body{}, vec{0, 0, 50}), s.add(solid(0.2, 2, 9), vec{}), s.add(solid(0.3, 2, 9), vec{})
	if piston.AttachTo(cart, vec{-1, 0, 0}) != nil || wall.AttachTo(cart, vec{1, 0, 0}) != nil {
		t.Fatal("they could not be attached")
	}
	onSeam, squeezed := s.add(person, vec{0, 1, 0}), s.add(person, vec{0, 0, 50})
	s.settle()
	for tick := range 20 {
		for _, o := range []*Object{left, right, piston} {
			o.SetPosition(o.Position().Add(vec{0.1, 0, 0}))
		}
		if s.run(1); squeezed.Position().X() > 0.85 {
			t.Fatalf("at tick %d it was pushed to %v", tick, squeezed.Position())
		}
	}
	s.wantAt("the one on the seam", onSeam, vec{2, 1, 0})
}
