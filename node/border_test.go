package node_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

func beside(name, link string, x float64) string {
	return fmt.Sprintf(`ParaWorld.SetNeighbor(%q, {link = %q, area = {x = %g, z = -20, width = 40, depth = 40}, origin = {%g, 0, 0}}) `,
		name, link, x, x+20)
}

func (tr traveller) sees(neighbours int) func() bool {
	return func() bool { return len(tr.Snapshot().Neighbors) == neighbours }
}

func TestABorderIsCrossedWithoutAJumpAndCrossedBack(t *testing.T) {
	m := newMesh(t)
	east, host := m.site("east", announced+`ParaUI.CreateUIObject("text", "sign", "_lt", 0, 0, 90, 20):AttachToRoot() door("?at=x", 9)`+bouncer)
	west, _ := m.site("west", announced+beside("east", east, 3))
	tr := m.traveller(west)
	tr.until(tr.sees(1))
	tr.printed.expect("in west nil nil")
	if n := tr.Snapshot().Neighbors[0]; n.Origin != (mgl64.Vec3{23, 0, 0}) || n.Snapshot.UI != nil || strings.Contains(strings.Join(host.log.all(), ""), "joined") {
		t.Errorf("the neighbour is %+v, and its host has logged %q", n, host.log.all())
	}

	// Each tick that is shown takes the player one step on, in the first world's coordinates.
	var last *world.Snapshot
	for _, way := range []struct {
		forward, until float64
		title          string
	}{{1, 5, "east"}, {-1, 1, "west"}} {
		tr.walkUntil(way.forward, func() bool {
			now := tr.Snapshot()
			at := now.Camera.LookAt.Add(now.Origin)
			if last != nil && now != last {
				step := at.Sub(last.Camera.LookAt.Add(last.Origin))
				boom := now.Camera.Eye.Sub(now.Camera.LookAt).Sub(last.Camera.Eye.Sub(last.Camera.LookAt))
				// A test that is kept waiting may miss the last ticks in the old world.
				slack := 0.001 + 0.2*float64(min(1, now.Scene^last.Scene))
				if now.Tick <= last.Tick || step.Len() > 0.1*float64(now.Tick-last.Tick)+slack || boom.Len() > 1e-6 || len(now.Neighbors) != 1 {
					t.Fatalf("from tick %d to %d it moved %v, the camera %v, with %d neighbours", last.Tick, now.Tick, step, boom, len(now.Neighbors))
				}
			}
			last = now
			return (at[0]-way.until)*way.forward > 0 && tr.Title() == way.title
		})
	}
	for _, line := range []string{"out of west " + east, "in east " + west, "out of east " + west, "in west " + east} {
		tr.printed.awaitText(line)
	}
	host.log.awaitText("left " + tr.peer.ID())
	expectError(t, tr.Back(), "no way back")
}

func TestBackReturnsOverABorder(t *testing.T) {
	m := newMesh(t)
	east, _ := m.site("east", ``)
	west, _ := m.site("west", beside("east", east, 3))
	tr := m.traveller(west)
	tr.until(tr.sees(1))
	tr.walkUntil(1, tr.in("east"))
	tr.order(tr.Back())
	at := tr.arrival("west")
	if tr.wait(10); at[0] < 1.5 || at[0] > 3 || tr.Title() != "west" {
		t.Errorf("came back at %v, and is in %s", at, tr.Title())
	}
}

func TestOnlyTheNearestNeighboursInSightRun(t *testing.T) {
	m := newMesh(t)
	publisher, script := m.add(), `NPL.this(function() if msg.x then me:SetPosition(msg.x, 0, 0) end end) `
	var names []string
	for i := range 6 {
		names = append(names, publisher.publish(folder(t, fmt.Sprintf("print(%d)\n-- paranode.toml --\nname = 'w%d'", i, i))).Name)
		script += beside(fmt.Sprint(i), names[i], 10+40*float64(i))
	}
	home, _ := m.site("home", script+"\n-- paranode.toml --\npublic = ['main.npl']")
	tr := m.traveller(home)
	tr.until(tr.sees(4))
	if got := slices.Sorted(slices.Values(tr.printed.all())); !slices.Equal(got, []string{"0", "1", "2", "3"}) {
		t.Errorf("%q have run", got)
	}
	tr.order(tr.peer.Send(t.Context(), home+"/main.npl", []byte(`{"x": -1000}`)))
	tr.until(func() bool { return tr.sees(0)() && slices.Equal(tr.playing(), []string{home}) })
}

func TestADeadNeighbourLeavesThePlayerInItsOwnWorld(t *testing.T) {
	m := newMesh(t)
	home, _ := m.site("home", beside("marsh", unpublished, 1))
	tr := m.traveller(home)
	tr.until(tr.noticed(`neighbouring world "marsh"`))
	if tr.walkUntil(1, func() bool { return tr.position()[0] > 3 }); tr.Title() != "home" || !tr.sees(0)() {
		t.Errorf("it is in %s", tr.Title())
	}
}

func TestWorldsThatEachCallAPlaceTheOthersDoNotSwapForEver(t *testing.T) {
	m := newMesh(t)
	const claim = `ParaWorld.SetNeighbor("it", {link = %s, area = {x = -50, z = -50, width = 100, depth = 100}})`
	second, _ := m.site("second", `ParaWorld.onarrive = function() print("second") `+fmt.Sprintf(claim, "msg.from")+` end`)
	first, _ := m.site("first", fmt.Sprintf(claim, `"`+second+`"`))
	tr := m.traveller(first)
	tr.arrival("second")
	if tr.wait(20); tr.Title() != "second" || len(tr.printed.all()) != 1 {
		t.Errorf("it is in %s, after %q", tr.Title(), tr.printed.all())
	}
}

func TestAWorldMayLieAllRoundAnother(t *testing.T) {
	m := newMesh(t)
	country, _ := m.site("country", ``)
	town, _ := m.site("town", fmt.Sprintf(`ParaWorld.SetNeighbor("country", {link = "para://%s", area = {x = -9, z = -3, width = 18, depth = 12}, outside = true})`, country))
	tr := m.traveller(town)
	tr.until(tr.sees(1))
	if tr.wait(5); tr.Title() != "town" {
		t.Fatal("the player was taken out of the rectangle")
	}
	tr.Command("go country")
	if at := tr.arrival("country"); at[2] > -3 || math.Abs(at[0]) > 1 {
		t.Errorf("it left at %v, and not over the nearest side", at)
	}
}
