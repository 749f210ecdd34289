package atlas

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

var (
	arena  = seat.ID{Node: "a", Group: "arena"}
	market = seat.ID{Node: "b", Group: "market"}
	ann    = seat.Player("ann")
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pass flushes a host to its one reader, and gives the bytes that went.
func pass(t testing.TB, host *Atlas, from seat.ID, to *Atlas) (bytes int) {
	t.Helper()
	host.Flush(func(_ seat.ID, message []byte) {
		if bytes += len(message); len(message) > seat.MaxMessage {
			t.Fatalf("a message of %d bytes", len(message))
		}
		must(t, to.Receive(from, message))
	})
	return bytes
}

func TestAHostsEntriesReachALateJoinerAndThenOnlyTheChanges(t *testing.T) {
	host, player := New(arena), New(ann)
	for i := range 5000 {
		must(t, host.SetBeacon(Beacon{Name: fmt.Sprint("Stone ", i), Position: mgl64.Vec3{float64(i), 0.1, 0}, Facing: 1}))
	}
	must(t, host.SetSpeedLimit(9))
	must(t, host.SetInterest(replica.Rules{Range: 70, NoWalls: true}))
	host.Link(ann)
	pass(t, host, arena, player)
	if want := (replica.Rules{SpeedLimit: 9, Range: 70, NoWalls: true}); player.Rules() != want {
		t.Errorf("the rules are %+v", player.Rules())
	}
	must(t, host.RemoveBeacon("STONE 7"))
	if bytes := pass(t, host, arena, player); bytes > 30 || host.Busy() {
		t.Errorf("one removal took %d bytes", bytes)
	}
	if got := player.Beacons(); len(got) != 4999 || !reflect.DeepEqual(got, host.Beacons()) {
		t.Errorf("the player has %d beacons, which differ from the host's", len(got))
	}
}

func TestHostsWinOverThePlayerAndEarlierGroupsOverLater(t *testing.T) {
	first, second, player := New(arena), New(market), New(ann)
	first.Link(ann)
	second.Link(ann)
	for x, a := range []*Atlas{first, second, player} {
		must(t, a.SetBeacon(Beacon{Name: "gate", Position: mgl64.Vec3{float64(x), 0, 0}}))
	}
	expect := func(x float64) {
		t.Helper()
		if b, _ := player.Beacon("Gate"); b.Position[0] != x {
			t.Errorf("the gate is at %v, not %v", b.Position[0], x)
		}
	}
	pass(t, second, market, player)
	expect(1)
	pass(t, first, arena, player)
	expect(0)
	restarted := New(arena)
	restarted.Link(ann)
	pass(t, restarted, arena, player)
	expect(1)
}

func TestAPlayersEntriesStayWithIt(t *testing.T) {
	host, player := New(arena), New(ann)
	player.Link(arena)
	must(t, player.SetSpeedLimit(1))
	if bytes := pass(t, player, ann, host); bytes > 0 {
		t.Errorf("it sent %d bytes", bytes)
	}
	if err := host.Receive(ann, New(market).pages(nil, true)[0]); err == nil {
		t.Error("a player's page was taken")
	}
}

func TestLocalesSeeTheirNeighboursAlone(t *testing.T) {
	a := New(ann)
	must(t, a.SetLocale("Hall", mgl64.Vec3{-10, 0, -10}, mgl64.Vec3{10, 4, 10}, []string{"Outdoors", "cellar"}))
	must(t, a.SetLocale("Cellar", mgl64.Vec3{-10, -4, -10}, mgl64.Vec3{10, 0, 10}, nil))
	must(t, a.SetLocale("Safe", mgl64.Vec3{1, -4, 1}, mgl64.Vec3{2, -2, 2}, nil))
	hall, cellar, safe, field := mgl64.Vec3{0, -0.1, 0}, mgl64.Vec3{0, -4, 0}, mgl64.Vec3{1.5, -4, 1.5}, mgl64.Vec3{10, 0, 0}
	for _, c := range []struct {
		from, to mgl64.Vec3
		want     bool
	}{{hall, field, true}, {cellar, hall, true}, {cellar, field, false}, {safe, cellar, false}, {safe, safe, true}} {
		if got := a.Adjoin(a.LocaleAt(c.from), a.LocaleAt(c.to)); got != c.want {
			t.Errorf("%q adjoins %q: %v", a.LocaleName(c.from), a.LocaleName(c.to), got)
		}
	}
	must(t, a.RemoveLocale("safe"))
	if got := a.LocaleName(safe); got != "Cellar" {
		t.Errorf("where the safe was is %q", got)
	}
}

func TestTheIndexAgreesWithLookingAtEveryLocale(t *testing.T) {
	random, a := rand.New(rand.NewPCG(1, 2)), New(ann)
	point := func(spread float64) mgl64.Vec3 {
		return mgl64.Vec3{random.Float64() * spread, random.Float64() * 3, random.Float64() * spread}
	}
	shift := mgl64.Vec3{-100, 0, 1e11}
	for range 2000 {
		name, low := fmt.Sprint(random.IntN(200)), point(200).Add(shift)
		if random.IntN(4) == 0 {
			must(t, a.RemoveLocale(name))
		} else {
			must(t, a.SetLocale(name, low, low.Add(point(float64(int(1)<<random.IntN(8)))).Add(mgl64.Vec3{1, 1, 1}), nil))
		}
		p, want := point(200).Add(shift), &locale{entry: &entry{}}
		for _, l := range a.locales.byName {
			if l.holds(p) && (want.Name == "" || l.volume < want.volume) {
				want = l
			}
		}
		if got := a.LocaleName(p); got != want.Name {
			t.Fatalf("%v is in %q, not %q", p, want.Name, got)
		}
	}
}

func TestAFullAtlasRefusesMoreAndStaysWhole(t *testing.T) {
	host, player := New(arena), New(ann)
	host.Link(ann)
	var err error
	for i := 0; err == nil; i++ {
		err = host.SetBeacon(Beacon{Name: fmt.Sprint("b", i)})
	}
	if !strings.Contains(err.Error(), "limit of 1024 KiB") {
		t.Fatal(err)
	}
	pass(t, host, arena, player)
	must(t, host.RemoveBeacon("b1000"))
	must(t, host.SetBeacon(Beacon{Name: "a1000"}))
	if pass(t, host, arena, player); !reflect.DeepEqual(player.Beacons(), host.Beacons()) {
		t.Error("the copies differ")
	}
}

func FuzzReceive(f *testing.F) {
	host := New(arena)
	host.Link(ann)
	must(f, host.SetLocale("hall", mgl64.Vec3{}, mgl64.Vec3{1, 1, 1}, []string{"yard"}))
	must(f, host.SetBeacon(Beacon{Name: "gate"}))
	host.Flush(func(_ seat.ID, message []byte) { f.Add(message) })
	f.Fuzz(func(t *testing.T, message []byte) {
		a := New(ann)
		_ = a.Receive(arena, message)
		for _, e := range a.standing {
			must(t, e.check())
			a.Adjoin(a.LocaleAt(e.Min), 0)
		}
	})
}

func TestAFullAtlasMayMoveWeightBetweenEntriesInOneTick(t *testing.T) {
	host, player := New(arena), New(ann)
	low, high, many := mgl64.Vec3{}, mgl64.Vec3{1, 1, 1}, slices.Repeat([]string{"yard"}, 100)
	host.Link(ann)
	must(t, host.SetLocale("a", low, high, nil))
	must(t, host.SetLocale("z", low, high, many))
	for i := 0; host.SetBeacon(Beacon{Name: fmt.Sprint("b", i)}) == nil; {
		i++
	}
	pass(t, host, arena, player)
	must(t, host.SetLocale("z", low, high, nil))
	must(t, host.SetLocale("a", low, high, many))
	if pass(t, host, arena, player); len(player.locales.byName["a"].neighbors) != 1 {
		t.Error("the change did not come")
	}
}

func TestEntriesStandWhileALongCopyArrives(t *testing.T) {
	host, player := New(arena), New(ann)
	for i := range 5000 {
		must(t, host.SetBeacon(Beacon{Name: fmt.Sprint("b", i)}))
	}
	must(t, host.SetSpeedLimit(9))
	host.Link(ann)
	pass(t, host, arena, player)
	host.Unlink(ann)
	must(t, host.RemoveBeacon("b7"))
	host.Link(ann)
	host.Flush(func(_ seat.ID, message []byte) {
		if must(t, player.Receive(arena, message)); player.Rules().SpeedLimit != 9 || player.Size() < 5000 {
			t.Fatalf("%d entries stand, with %v", player.Size(), player.Rules())
		}
	})
	if !reflect.DeepEqual(player.Beacons(), host.Beacons()) {
		t.Error("the copies differ")
	}
}
