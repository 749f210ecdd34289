package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const corpus = "../../shared/corpus/paths"

// build makes a 1 m cell of wall for each character that is not a dot or a
// space, and returns whether a point is in one.
func (s *set) build(rows ...string) (walled func(vec) bool) {
	wall := func(x, z int) bool {
		return z >= 0 && z < len(rows) && x >= 0 && x < len(rows[z]) && rows[z][x] != '.' && rows[z][x] != ' '
	}
	for z, row := range rows {
		for x := range len(row) {
			if wall(x, z) {
				s.add(solid(1, 2, 1), vec{float64(x), 0, float64(z)})
			}
		}
	}
	return func(p vec) bool { return wall(int(math.Round(p.X())), int(math.Round(p.Z()))) }
}

func fields(t *testing.T, path string) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(text))
}

// maze builds a map of the corpus inside a wall, so its cell (0, 0) is at (1, 1).
func (s *set) maze(t *testing.T, path string) func(vec) bool {
	rows := fields(t, path)[7:]
	for i := range rows {
		rows[i] = "@" + rows[i] + "@"
	}
	edge := strings.Repeat("@", len(rows[0]))
	return s.build(append(append([]string{edge}, rows...), edge)...)
}

func corpusMaps(t *testing.T) []string {
	maps, _ := filepath.Glob(filepath.Join(corpus, "*.map"))
	if len(maps) == 0 {
		t.Skipf("the test data is not at %s", corpus)
	}
	return maps
}

func TestEveryScenarioOfTheCorpusArrivesWithinFivePerCentOfTheOptimum(t *testing.T) {
	for _, path := range corpusMaps(t) {
		s := newSet(t)
		walled, o := s.maze(t, path), s.add(person, vec{}, Arrived, Blocked)
		worst, sum, count, longest := 0.0, 0.0, 0, 0
		for row := range slices.Chunk(fields(t, strings.TrimSuffix(path, ".map")+".scen")[2:], 9) {
			var from, to vec
			var optimum float64
			if _, err := fmt.Sscan(strings.Join(row[4:], " "), &from[0], &from[2], &to[0], &to[2], &optimum); err != nil {
				t.Fatal(err)
			}
			from, to = from.Add(vec{1, 0, 1}), to.Add(vec{1, 0, 1})
			o.SetPosition(from)
			o.WalkTo(to)
			last := from
			// Timing it counts the corners that it turns within a tick.
			moving, still := 0, 0
			s.until(func() bool {
				at := o.Position()
				for _, rim := range []vec{{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}} {
					if walled(at.Add(rim.Mul(0.34))) || at.Sub(last).Len() > 0.1001 {
						t.Fatalf("%v: it went from %v to %v", row, last, at)
					}
				}
				if at != last {
					moving++
				} else {
					still++
				}
				last = at
				return !s.Moving()
			})
			s.wantAt(fmt.Sprint(row), o, to)
			s.wantHeard(fmt.Sprint(row), of(Arrived, o, nil))
			ratio := float64(moving-1) * o.stride() / optimum
			if ratio > 1.05 {
				t.Errorf("%v: it walked %.3f times the optimum", row, ratio)
			}
			worst, sum, count, longest = max(worst, ratio), sum+ratio, count+1, max(longest, still-2)
		}
		t.Logf("%s: %d scenarios, %.3f of the optimum on average and %.3f at worst; it stood for up to %d ticks",
			filepath.Base(path), count, sum/float64(count), worst, longest)
	}
}

func TestAnUnreachableGoalEndsBlockedAsNearAsItGets(t *testing.T) {
	for name, c := range map[string]struct{ from, to vec }{
		"into a room": {vec{-20, 0, 0}, vec{}}, "out of a room": {vec{}, vec{-20, 0, 0}}, "into a solid": {vec{-20, 0, 0}, vec{-10, 0, 0}},
	} {
		s := newSet(t)
		s.room(3)
		s.add(solid(1, 2, 1), vec{-10, 0, 0})
		o := s.add(person, c.from, Arrived, Blocked)
		o.WalkTo(c.to)
		if err := o.Queue(Waypoint{Point: c.from}); err != nil {
			t.Fatal(err)
		}
		s.settle()
		if len(s.heard) > 0 && s.heard[0].Point != c.to {
			t.Errorf("%s: blocked on the way to %v", name, s.heard[0].Point)
		}
		s.wantHeard(name, of(Blocked, o, nil))
		if left := o.Position().Sub(c.to).Len(); left > c.from.Sub(c.to).Len()-2 {
			t.Errorf("%s: it stopped at %v", name, o.Position())
		}
	}
}

func TestWaypointsAreTakenInTurnAndShowTheirDetours(t *testing.T) {
	s := newSet(t)
	s.add(solid(1, 2, 4), vec{4, 0, 0})
	o := s.add(person, vec{}, Arrived)
	queue := []Waypoint{{Point: vec{8, 0, 0}}, {Kind: Face, Facing: math.Pi / 2}, {Kind: Wait, Seconds: 2}, {Point: vec{8, 0, -1}}}
	for _, w := range queue {
		if err := o.Queue(w); err != nil {
			t.Fatal(err)
		}
	}
	s.until(func() bool { return o.Position() != vec{} })
	listed := o.Waypoints()
	if detours := len(listed) - len(queue); detours < 2 || listed[0].Kind != Detour || !slices.Equal(listed[detours:], queue) {
		t.Errorf("the waypoints are %+v", listed)
	}
	s.until(func() bool { return o.Waypoints()[0].Kind == Wait })
	if math.Abs(o.Facing()-math.Pi/2) > 1e-9 {
		t.Errorf("it faces %v", o.Facing())
	}
	if ticks := s.until(func() bool { return !o.Walking() }); ticks != 2*TickRate+10 {
		t.Errorf("the wait and a metre took %d ticks", ticks)
	}
	s.wantHeard("at the end", of(Arrived, o, nil))
}

func TestAWalkerFindsAnotherWayWhenADoorShuts(t *testing.T) {
	for name, door := range map[string]Body{"a door": solid(1, 2, 1), "a guard": person} {
		s := newSet(t)
		s.build(
			"#########",
			"#...#...#",
			"#.......#",
			"#...#...#",
			"#...#...#",
			"#.......#",
			"#########")
		o := s.add(person, vec{1, 0, 2}, Arrived, Blocked)
		o.WalkTo(vec{7, 0, 2})
		s.run(5)
		first := s.add(door, vec{4, 0, 2})
		s.settle()
		s.wantAt("past "+name+" it", o, vec{7, 0, 2})
		s.wantHeard("past "+name, of(Arrived, o, nil))
		s.add(door, vec{4, 0, 5})
		o.WalkTo(vec{1, 0, 2})
		s.settle()
		s.wantAt(name, first, vec{4, 0, 2})
		if s.times(Blocked) != 1 || s.times(Arrived) > 0 {
			t.Errorf("with %s in both ways: %+v", name, s.heard)
		}
	}
}

// wantAllArrive walks characters to goals, and checks that none overlaps another until
// one has been stuck for long enough to squeeze through.
func (s *set) wantAllArrive(t *testing.T, what string, crowd []*Object, goals []vec) (ticks int) {
	t.Helper()
	for i, o := range crowd {
		o.Listen(Blocked, true)
		o.WalkTo(s.origin.Add(goals[i]))
	}
	squeezed := false
	ticks = s.until(func() bool {
		squeezed = squeezed || slices.ContainsFunc(s.actors, func(a *actor) bool { return a.squeezing > 0 })
		if !squeezed || !s.Moving() || len(crowd) == 2 {
			wantApart(t, crowd)
		}
		return !s.Moving()
	})
	for i, o := range crowd {
		s.wantAt(fmt.Sprint(what, ": walker ", i), o, goals[i])
	}
	s.wantHeard(what)
	return ticks
}

func TestTwoWhoMeetInACorridorBothGetThrough(t *testing.T) {
	// Under 1.4 m there is no room to pass, and one has to back out.
	for _, width := range []float64{0.75, 1, 1.39, 1.45, 1.6, 2, 4} {
		for _, aside := range []float64{0, 1, -1} {
			s := newSet(t)
			s.add(solid(10, 2, 30), vec{0, 0, 15 + width/2})
			s.add(solid(10, 2, 30), vec{0, 0, -15 - width/2})
			z := aside * (width/2 - 0.36)
			pair := []*Object{s.add(person, vec{-6, 0, z}), s.add(person, vec{6, 0, z})}
			ticks := s.wantAllArrive(t, fmt.Sprint(width, " m wide, at ", z), pair, []vec{{9, 0, z}, {-9, 0, z}})
			if limit := map[bool]int{true: 200, false: 500}[width > 1.4]; ticks > limit {
				t.Errorf("%v m wide, at %v: it took %d ticks", width, z, ticks)
			}
		}
	}
}

func TestTwoFilesGetThroughANarrowBendAndADoor(t *testing.T) {
	for name, rows := range map[string][]string{
		"a bend": {"###############", "#....#####....#", "#.......##....#", "#....##.##....#", "#....##.......#", "#....#####....#", "###############"},
		"a door": {"###############", "#......#......#", "#......#......#", "#.............#", "#......#......#", "#......#......#", "###############"},
	} {
		for _, each := range []int{1, 2, 5} {
			s := newSet(t)
			s.build(rows...)
			var crowd []*Object
			var goals []vec
			for i := range each {
				z := float64(1 + i)
				crowd = append(crowd, s.add(person, vec{3, 0, z}), s.add(person, vec{11, 0, z}))
				goals = append(goals, vec{13, 0, z}, vec{1, 0, z})
			}
			s.wantAllArrive(t, fmt.Sprint(name, " with ", each, " each way"), crowd, goals)
		}
	}
}

func TestARingOfWalkersCrossesItsOwnMiddle(t *testing.T) {
	for _, count := range []int{2, 4, 16, 60} {
		s := newSet(t)
		var crowd []*Object
		var goals []vec
		for i := range count {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(count))
			crowd, goals = append(crowd, s.add(person, vec{20 * cos, 0, 20 * sin})), append(goals, vec{-20 * cos, 0, -20 * sin})
		}
		if ticks := s.wantAllArrive(t, fmt.Sprint("a ring of ", count), crowd, goals); ticks > 700 {
			t.Errorf("a ring of %d took %d ticks", count, ticks)
		}
	}
}

func TestACrowdInAMazeAllArrives(t *testing.T) {
	for _, path := range corpusMaps(t) {
		s, random := newSet(t), rand.New(rand.NewPCG(5, 5))
		s.maze(t, path)
		rows := slices.Collect(slices.Chunk(fields(t, strings.TrimSuffix(path, ".map")+".scen")[2:], 9))
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		crowd := map[ID]*Object{}
		for _, row := range rows[:40] {
			var from, to vec
			if _, err := fmt.Sscan(strings.Join(row[4:], " "), &from[0], &from[2], &to[0], &to[2]); err != nil {
				t.Fatal(err)
			}
			o := s.add(person, from.Add(vec{1, 0, 1}), Arrived, Blocked)
			o.WalkTo(to.Add(vec{1, 0, 1}))
			crowd[o.id] = o
		}
		s.until(func() bool {
			for _, e := range s.heard {
				if e.Kind == Blocked {
					t.Errorf("%s: blocked at %v on the way to %v, by %d", path, crowd[e.Object].Position(), e.Point, e.Other)
				}
				s.Delete(crowd[e.Object]) // or it might stand in a doorway for good
			}
			s.heard = nil
			return !s.Moving()
		})
	}
}

func TestAGoalThatSomeoneStandsOnIsReachedByTouchingThem(t *testing.T) {
	s := newSet(t)
	s.add(person, vec{5, 0, 0})
	o := s.add(person, vec{}, Arrived, Blocked)
	o.WalkTo(vec{5, 0, 0})
	s.settle()
	s.wantAt("the walker", o, vec{4.3, 0, 0})
	s.wantHeard("at the end", of(Arrived, o, nil))
}

func TestSteppingAsideNeverStepsOffABridge(t *testing.T) {
	s := newSet(t)
	s.add(solid(30, 5, 0.2), vec{})
	pair := []*Object{s.add(person, vec{-5, 5, 0}), s.add(person, vec{5, 5, 0})}
	pair[0].WalkTo(vec{10, 5, 0})
	pair[1].WalkTo(vec{-10, 5, 0})
	s.until(func() bool {
		if pair[0].Position().Y() < 5 || pair[1].Position().Y() < 5 {
			t.Fatalf("they are at %v and %v", pair[0].Position(), pair[1].Position())
		}
		return !s.Moving()
	})
}

func TestAWalkerThatIsSentOnEveryTickStillGetsRoundAWall(t *testing.T) {
	s := newSet(t)
	s.add(solid(1, 2, 30), vec{10, 0, 0})
	quarry, o := tune(s.add(person, vec{15, 0, 0}), speed(1)), s.add(person, vec{})
	quarry.WalkTo(vec{1000, 0, 0})
	if ticks := s.until(func() bool { o.WalkTo(quarry.Position()); return o.DistanceTo(quarry) < 1 }); ticks > 13*TickRate {
		t.Errorf("it took %d ticks", ticks)
	}
}

func TestACrowdGoingOneWayAllGetsThroughADoor(t *testing.T) {
	for _, width := range []float64{0.8, 1, 1.5} {
		s := newSet(t)
		s.add(solid(0.3, 3, 40), vec{0, 0, 20 + width/2})
		s.add(solid(0.3, 3, 40), vec{0, 0, -20 - width/2})
		var crowd []*Object
		var goals []vec
		for i := range 60 {
			at := vec{float64(-5 - i/10*2), 0, float64(i%10*2 - 9)}
			crowd, goals = append(crowd, s.add(person, at)), append(goals, vec{10 - at.X(), 0, at.Z()})
		}
		s.wantAllArrive(t, fmt.Sprint("a door of ", width), crowd, goals)
	}
}

func TestOrdersKeepUntilACharacterHasSpeedAndIsInTheScene(t *testing.T) {
	s := newSet(t)
	still := tune(s.add(person, vec{}), speed(0))
	absent, _ := s.Create(person)
	still.WalkTo(vec{5, 0, 0})
	absent.WalkTo(vec{0, 0, 5})
	s.settle()
	tune(still, speed(4))
	s.settle()
	s.Enter(absent)
	s.settle()
	s.wantAt("the one that had no speed", still, vec{5, 0, 0})
	s.wantAt("the one that entered late", absent, vec{0, 0, 5})
}

func TestWalkersThatWaitForAPathHoldNoSearch(t *testing.T) {
	s := newSet(t)
	s.add(solid(1, 2, 900), vec{5, 0, 0})
	for i := range 200 {
		s.add(person, vec{0, 0, float64(i)}).WalkTo(vec{10, 0, float64(i)})
	}
	s.run(1)
	begun := slices.DeleteFunc(slices.Clone(s.searches), func(a *actor) bool { return a.search == nil })
	if len(s.searches) != 200 || len(begun) > maxBegun {
		t.Errorf("%d of %d have a search", len(begun), len(s.searches))
	}
}
