package node_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node"
	"paranode/world"
)

// wayside is the start of every main neuron here. A door's near face is half a metre short of x.
const wayside = `local me = ParaScene.GetPlayer() ` +
	`local function door(link, x, z) local d = ParaScene.CreateMeshPhysicsObject("", "builtin:box", 1, 2, 2, false, "") ` +
	`d:SetPosition(x, 0, z or 0) d:SetPortal(link) ParaScene.Attach(d) end `

// announced prints a world's comings and goings.
const announced = `
ParaWorld.onarrive = function() print("in " .. name, msg.from, msg.at) end
ParaWorld.ondepart = function() print("out of " .. name, msg.to) end
`

// site publishes a world from a node of its own. Its text may go on with more files,
// of which the last must be paranode.toml.
func (m *mesh) site(name, text string) (string, *peer) {
	publisher := m.add()
	if !strings.Contains(text, "-- paranode.toml --") {
		text += "\n-- paranode.toml --"
	}
	text = strings.Replace(text, "-- paranode.toml --", fmt.Sprintf("-- paranode.toml --\nname = %q", name), 1)
	return publisher.publish(folder(m.t, fmt.Sprintf("local name = %q %s%s\n", name, wayside, text))).Name, publisher
}

// traveller is a session under test.
type traveller struct {
	*node.Session
	t       testing.TB
	peer    *peer
	printed *transcript
}

func (m *mesh) traveller(link string) traveller {
	p := m.add()
	session, printed := p.play(link)
	tr := traveller{session, m.t, p, printed}
	tr.until(func() bool { return tr.Snapshot() != nil })
	return tr
}

func (tr traveller) until(holds func() bool) {
	tr.t.Helper()
	eventually(tr.t, holds, func() any {
		return fmt.Sprintf("in %s at %v, with the notice %q, after printing %q", tr.Title(), tr.position(), tr.Notice(), tr.printed.all())
	})
}

// position is the avatar's, or NaN.
func (tr traveller) position() mgl64.Vec3 {
	if s := tr.Snapshot(); s != nil {
		for v := range s.Objects() {
			if v.ID == s.Avatar {
				return v.Position
			}
		}
	}
	return mgl64.Vec3{math.NaN()}
}

// wait lets some ticks be shown.
func (tr traveller) wait(ticks uint64) {
	tr.t.Helper()
	end := tr.Snapshot().Tick + ticks
	tr.until(func() bool { return tr.Snapshot().Tick >= end })
}

func (tr traveller) walkUntil(forward float64, holds func() bool) {
	tr.t.Helper()
	tr.Steer(world.Input{Forward: forward})
	tr.until(holds)
	tr.Steer(world.Input{})
}

func (tr traveller) in(title string) func() bool { return func() bool { return tr.Title() == title } }

func (tr traveller) noticed(text string) func() bool {
	return func() bool { return strings.Contains(tr.Notice(), text) }
}

// arrival waits for the first picture of a world, and gives the avatar's place.
func (tr traveller) arrival(title string) mgl64.Vec3 {
	tr.t.Helper()
	tr.until(tr.in(title))
	tr.wait(2)
	return tr.position()
}

func (tr traveller) playing() (names []string) {
	for _, ns := range tr.peer.Status().Namespaces {
		if ns.Playing {
			names = append(names, ns.Name)
		}
	}
	return names
}

func (tr traveller) order(err error) {
	tr.t.Helper()
	if err != nil {
		tr.t.Fatal(err)
	}
}

// intoDoor stops in a door at x = 3, however long the trip takes.
const intoDoor = `me:ToCharacter():WalkTo(3, 0, 0) `

func TestAPortalLeadsToABeaconAndThereIsAWayBack(t *testing.T) {
	m := newMesh(t)
	tower, _ := m.site("tower", announced+`me:SetPosition(-9, 0, -9) print(NPL.nid())
-- server/start.npl --
ParaWorld.SetBeacon("gate", 20, 0, 30, math.pi / 2)
-- paranode.toml --
groups.server = {files = ["server/**"], main = "server/start.npl"}`)
	village, _ := m.site("village", announced+intoDoor+`door("tower?at=gate", 3)
-- paranode.toml --
imports.tower = "para://`+tower+`"`)
	tr := m.traveller(village)
	if at := tr.arrival("tower"); at != (mgl64.Vec3{20, 0, 30}) || tr.World() != tower {
		t.Errorf("arrived at %v in %s", at, tr.World())
	}
	if camera := tr.Snapshot().Camera; camera.Eye[2] < 33 || math.Abs(camera.Eye[0]-20) > 0.01 {
		t.Errorf("the camera is not behind: %+v", camera)
	}
	for _, line := range []string{"in village nil nil", tr.peer.ID(), "out of village " + tower, "in tower " + village + " gate"} {
		tr.printed.awaitText(line)
	}
	tr.until(func() bool { return slices.Equal(tr.playing(), []string{tower}) })

	before := tr.Snapshot().Tick
	tr.order(tr.Back())
	if at := tr.arrival("village"); at[0] < 0.8 || at[0] > 1.7 || tr.Snapshot().Tick <= before {
		t.Errorf("came back at %v, in tick %d after %d", at, tr.Snapshot().Tick, before)
	}
	expectError(t, tr.Back(), "no way back")
}

func TestPlayStartsAtTheLinksBeacon(t *testing.T) {
	m := newMesh(t)
	name, _ := m.site("late", `me:SetPosition(1, 0, 2) NPL.after(0.3, function() ParaWorld.SetBeacon("well", 7, 0, 8) end)`)
	first := m.traveller(name + "?at=well")
	if at := first.position(); at != (mgl64.Vec3{7, 0, 8}) {
		t.Errorf("first seen at %v", at)
	}
	first.Close()
	lost := m.traveller(name + "?at=pond")
	if at := lost.position(); at != (mgl64.Vec3{1, 0, 2}) || !lost.noticed(`"pond"`)() {
		t.Errorf("first seen at %v, with the notice %q", at, lost.Notice())
	}
	lost.order(lost.Travel(name + "?at=well"))
	lost.until(func() bool { return lost.position() == mgl64.Vec3{7, 0, 8} })
}

// unpublished is a name that nobody has.
const unpublished = "k51qzi5uqu5dlvj2baxnqndepeb86cbk3ng7n3i46uzyxzyqj2xjonzllnv0v8"

func TestAWorldThatCannotBeEnteredLeavesThePlayerWhereItIs(t *testing.T) {
	m := newMesh(t)
	broken, _ := m.site("broken", `print("tried") error("out of order")`)
	for link, want := range map[string]string{unpublished: "not found on the mesh", broken: "out of order"} {
		home, _ := m.site("home", intoDoor+`door("`+link+`", 3)`)
		tr := m.traveller(home)
		tr.until(tr.noticed(want))
		tr.wait(20)
		if tr.Title() != "home" || len(tr.printed.all()) > 1 || tr.position()[0] < 2.5 {
			t.Errorf("in %s at %v, after %q", tr.Title(), tr.position(), tr.printed.all())
		}
		if link == broken {
			tr.walkUntil(-1, func() bool { return tr.position()[0] < 1.5 })
			tr.walkUntil(1, func() bool { return len(tr.printed.all()) == 2 })
		}
	}
}

func TestAPortalsPeersAreDialledOnlyAfterAYes(t *testing.T) {
	m, island := newMesh(t), newMesh(t)
	name, keeper := island.site("island", ``)
	link, alone := name+"?peer="+keeper.Addrs()[0], keeper.Status().Peers
	home, _ := m.site("home", intoDoor+`door("`+link+`", 3)`)
	tr := m.traveller(home)
	tr.until(tr.noticed(keeper.Addrs()[0]))
	if !tr.Confirm(false) || tr.Confirm(true) || tr.Notice() != "" {
		t.Errorf("the question outlives its answer: %q", tr.Notice())
	}
	tr.walkUntil(-1, func() bool { return tr.position()[0] < 1.5 })
	tr.walkUntil(1, tr.noticed("/yes"))
	if peers := keeper.Status().Peers; peers != alone {
		t.Fatalf("the island has been dialled: it has %d peers", peers)
	}
	tr.Confirm(true)
	tr.until(tr.in("island"))
}

func TestATypedLinksPeersAreDialled(t *testing.T) {
	m := newMesh(t)
	name, keeper := newMesh(t).site("island", ``)
	home, _ := m.site("home", ``)
	tr := m.traveller(home)
	expectError(t, tr.Travel("nonsense"), "bad link")
	tr.order(tr.Travel(name + "?peer=" + keeper.Addrs()[0]))
	tr.until(tr.in("island"))
	tr.Close()
	<-tr.Done()
	expectError(t, tr.Travel(home), "has ended")
	if tr.Err() != nil || len(tr.playing()) > 0 {
		t.Errorf("closed with %v, playing %q", tr.Err(), tr.playing())
	}
}

func TestAPrefetchedWorldOutlivesItsPublisherAndHasNotRun(t *testing.T) {
	m := newMesh(t)
	far, publisher := m.site("far", "print('ran')\n-- note.txt --\nbrought ahead\n-- paranode.toml --")
	home, _ := m.site("home", `door("`+far+`", 8)`)
	tr := m.traveller(home)
	tr.until(func() bool { return node.Prefetched(tr.Session) })
	if publisher.stop(); len(tr.printed.all()) > 0 {
		t.Errorf("it has printed %q", tr.printed.all())
	}
	tr.peer.expectNote(far, "brought ahead")
	tr.walkUntil(1, tr.in("far"))
}

func TestTwoWorldsCannotBounceAPlayerForEver(t *testing.T) {
	m := newMesh(t)
	const bounce = `ParaWorld.onarrive = function() print("here") %s end`
	pong, _ := m.site("pong", fmt.Sprintf(bounce, `ParaWorld.Back()`))
	ping, _ := m.site("ping", fmt.Sprintf(bounce, `ParaWorld.Travel("`+pong+`")`))
	tr := m.traveller(ping)
	tr.until(tr.noticed("8 times in a row"))
	if tr.wait(20); len(tr.printed.all()) != 9 {
		t.Errorf("it arrived %d times", len(tr.printed.all()))
	}
}

const bouncer = `
-- server/door.npl --
NPL.this(function() ParaWorld[msg.how](msg.who, "no hats") NPL.reply({}) end)
-- server/start.npl --
ParaWorld.onjoin = function() print("joined " .. msg.nid) end
ParaWorld.onleave = function() print("left " .. msg.nid) end
-- paranode.toml --
public = ["server/door.npl"]
groups.server = {files = ["server/**"], main = "server/start.npl"}`

func TestOneWhoIsTurnedOutGoesBackOrIsDone(t *testing.T) {
	m := newMesh(t)
	club, host := m.site("club", bouncer)
	street, _ := m.site("street", ``)
	turnOut := func(how string, tr traveller) {
		host.log.awaitText("joined " + tr.peer.ID())
		must(host.Ask(t.Context(), club+"/server/door.npl", fmt.Appendf(nil, `{"how": %q, "who": %q}`, how, tr.peer.ID())))
	}
	visitor := m.traveller(street)
	visitor.order(visitor.Travel(club))
	turnOut("Ban", visitor)
	visitor.until(visitor.noticed("no hats"))
	visitor.until(visitor.in("street"))
	visitor.order(visitor.Travel(club))
	if visitor.until(visitor.noticed("cannot enter")); visitor.Title() != "street" || !visitor.noticed("no hats")() {
		t.Errorf("in %s, with the notice %q", visitor.Title(), visitor.Notice())
	}

	regular := m.traveller(club)
	turnOut("Kick", regular)
	regular.until(func() bool { return regular.Err() != nil })
	<-regular.Done()
	expectError(t, regular.Err(), "club", "no hats")
}

func TestAWorldSeesATravellerLeave(t *testing.T) {
	m := newMesh(t)
	club, host := m.site("club", bouncer)
	street, _ := m.site("street", ``)
	tr := m.traveller(club)
	host.log.awaitText("joined " + tr.peer.ID())
	tr.order(tr.Travel(street))
	host.log.awaitText("left " + tr.peer.ID())
}

func TestAFaultDoesNotBarTheWayBackToTheFirstWorld(t *testing.T) {
	m := newMesh(t)
	ruin, _ := m.site("ruin", `error("crumbling")`)
	inn, _ := m.site("inn", ``)
	tr := m.traveller(ruin)
	tr.order(tr.Travel(inn))
	tr.until(tr.in("inn"))
	tr.order(tr.Back())
	tr.until(tr.in("ruin"))
}

func TestAHostsPortalWorksForPlayersAndTheLeaversGhostGoes(t *testing.T) {
	m := newMesh(t)
	cave, _ := m.site("cave", ``)
	square, _ := m.site("square", `NPL.this(function() if msg.go then me:ToCharacter():WalkTo(3, 0, 0) end end)
ParaWorld.onappear = function() local o = ParaScene.GetObject(msg.object) print(o:GetPortal() or "someone") end
ParaWorld.ondisappear = function() print("gone") end
-- server/start.npl --
local imp = ParaScene.CreateCharacter("imp", "builtin:biped", "", true)
imp:SetPosition(3, 0, 0) imp:SetPortal("cave") ParaScene.Attach(imp)
-- paranode.toml --
public = ["main.npl"]
imports.cave = "para://`+cave+`"
groups.server = {files = ["server/**"], main = "server/start.npl"}`)
	leaver, stayer := m.traveller(square), m.traveller(square)
	leaver.printed.awaitText("cave")
	stayer.printed.awaitText("someone")
	leaver.order(leaver.peer.Send(t.Context(), square+"/main.npl", []byte(`{"go": true}`)))
	leaver.until(leaver.in("cave"))
	stayer.printed.awaitText("gone")
}

func TestAWorldThatHasTurnedThePlayerAwayIsSkippedOnTheWayBack(t *testing.T) {
	m := newMesh(t)
	club, host := m.site("club", bouncer)
	street, _ := m.site("street", ``)
	park, _ := m.site("park", ``)
	tr := m.traveller(street)
	tr.order(tr.Travel(club))
	tr.until(tr.in("club"))
	tr.order(tr.Travel(park))
	tr.until(tr.in("park"))
	must(host.Ask(t.Context(), club+"/server/door.npl", fmt.Appendf(nil, `{"how": "Ban", "who": %q}`, tr.peer.ID())))
	tr.order(tr.Back())
	tr.until(tr.noticed("cannot go back"))
	tr.order(tr.Back())
	tr.until(tr.in("street"))
}

func TestAPortalWithinAWorldCountsAgainstItsSpeedLimit(t *testing.T) {
	m := newMesh(t)
	name, host := m.site("track", `door("?at=end", 3)
-- server/start.npl --
ParaWorld.SetSpeedLimit(6) ParaWorld.SetBeacon("end", 90, 0, 0, 0)
ParaWorld.onappear = function() print("seen") end
ParaWorld.onspeeding = function() print("held back", ParaScene.GetObject(msg.object):GetPosition() < 45) end
-- paranode.toml --
groups.server = {files = ["server/**"], main = "server/start.npl"}`)
	tr := m.traveller(name)
	host.log.awaitText("seen")
	tr.walkUntil(1, func() bool { return tr.position()[0] >= 90 })
	eventually(t, func() bool { return host.log.count("held back") > 0 }, func() any { return host.log.all() })
	if host.log.count("true") == 0 {
		t.Errorf("its ghost has leapt: %q", host.log.all())
	}
}
