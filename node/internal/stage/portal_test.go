package stage

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/npl"
	"paranode/world"
)

const (
	farWorld = "bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354"
	farPeer  = "/ip4/127.0.0.1/tcp/1/p2p/12D3KooWD3eckifWpRn9wQpMG9R9hX3sD158z7EqHWmweQAJU5SA"
	// doorway makes a portal whose near face is at x = 4.5.
	doorway = `local function door(link, solid) local d = put(ParaScene.CreateMeshPhysicsObject("door", "builtin:box", 1, 2, 2, solid), 5, 0, 0) d:SetPortal(link) return d end `
)

// wayfarer is a play with a journey, which notes what it is told.
type wayfarer struct {
	*play
	news       Whereabouts
	departures []Departure
	lead       *world.Bearing
	told       []string
}

func setOut(t *testing.T, main string, onlooker bool, others ...string) *wayfarer {
	w := &wayfarer{}
	cfg := Config{Player: true, Owner: "here", Journey: Journey{
		Imports: map[string]string{"far": farWorld}, Onlooker: onlooker,
		Inform: func(line string) { w.told = append(w.told, line) },
		Report: func(news Whereabouts) {
			if w.news = news; news.Departure != nil {
				w.departures = append(w.departures, *news.Departure)
			}
		},
		Lead: func() (b world.Bearing, known bool) {
			if w.lead != nil {
				b = *w.lead
			}
			return b, w.lead != nil
		},
	}}
	cfg.Presence.World = "test"
	f := files{"main.npl": prelude + doorway + main}
	for pair := range slices.Chunk(others, 2) {
		f[pair[0]] = pair[1]
	}
	w.play = start(t, f, cfg)
	w.tick(world.Input{})
	return w
}

func (w *wayfarer) walk(forward float64, ticks int) {
	for range ticks {
		w.tick(world.Input{Forward: forward})
	}
}

func (w *wayfarer) wantDepartures(count int) {
	w.t.Helper()
	if len(w.departures) != count {
		w.t.Fatalf("%d departures at %v, want %d; printed %q", len(w.departures), w.player.object.Position(), count, w.lines)
	}
}

func TestAPortalFiresOnceUntilThePlayerHasSteppedOut(t *testing.T) {
	for _, solid := range []string{"false", "true"} {
		w := setOut(t, `say(door("far?at=gate&peer=`+farPeer+`", `+solid+`):GetPortal():sub(1, 11))`, false)
		w.want("far?at=gate")
		w.walk(1, 40)
		w.wantDepartures(0)
		w.walk(1, 8)
		w.walk(0, 40)
		w.wantDepartures(1)
		d := w.departures[0]
		if d.Link.Namespace != farWorld || d.Link.At != "gate" || len(d.Link.Peers) != 1 {
			t.Errorf("it leads to %+v", d.Link)
		}
		if x := d.Spot.Position[0]; x < 2.8 || x > 3.6 || d.Spot.Facing > -3 && d.Spot.Facing < 3 {
			t.Errorf("the way back ends at %+v", d.Spot)
		}
		w.walk(-1, 20)
		w.walk(1, 20)
		w.wantDepartures(2)
	}
}

func TestAFastPlayerCannotPassThroughAPortal(t *testing.T) {
	w := setOut(t, `door("far"):SetScale(0.01, 1, 1) me:ToCharacter():SetSpeed(80)`, false)
	w.walk(1, 10)
	w.wantDepartures(1)
}

func TestArrivingOnAPortalDoesNotFireIt(t *testing.T) {
	w := setOut(t, `door("far") ParaWorld.SetBeacon("gate", 5, 0, 0, math.pi) ParaWorld.onarrive = function() say(msg.from, msg.at, me:GetPosition()) end`, true)
	w.run(1).want()
	w.Arrive(Arrival{From: "there", At: "GATE"})
	w.run(1).want("there GATE 5 0 0")
	w.wantDepartures(0)
	if eye := w.scene.Camera().Eye; eye[0] < 6 {
		t.Errorf("the camera is at %v, and not behind", eye)
	}
	w.walk(1, 20)
	w.walk(-1, 20)
	w.wantDepartures(1)
}

func TestAPortalThatIsClosedOrDeletedLeadsNowhere(t *testing.T) {
	for _, undo := range []string{`d:SetPortal(nil) assert(not d:GetPortal())`, `ParaScene.Delete(d)`} {
		w := setOut(t, `local d = door("far") `+undo, false)
		w.walk(1, 80)
		w.want()
		w.wantDepartures(0)
	}
}

func TestALinkToThisWorldOnlyMovesThePlayer(t *testing.T) {
	for _, link := range []string{`"?at=roof"`, `"para://" .. NPL.namespace() .. "?at=roof"`} {
		w := setOut(t, `door(`+link+`) ParaWorld.SetBeacon("roof", 50, 0, 9)`, false)
		w.walk(1, 50)
		if at := w.player.object.Position(); at[0] < 50 || at[2] != 9 {
			t.Errorf("%s left the player at %v", link, at)
		}
		w.wantDepartures(0)
	}
}

func TestAnUnknownBeaconGivesAMessageAndTheUsualStart(t *testing.T) {
	w := setOut(t, `me:SetPosition(1, 0, 2)`, true)
	w.lead = &world.Bearing{Position: mgl64.Vec3{90, 0, 0}}
	w.run(1)
	w.Arrive(Arrival{At: "nowhere"})
	if at := w.player.object.Position(); at != (mgl64.Vec3{1, 0, 2}) || len(w.told) != 1 || !strings.Contains(w.told[0], `"nowhere"`) {
		t.Errorf("the player is at %v, and was told %q", at, w.told)
	}
}

func TestOnlyPortalsWithinThirtyMetresAreNear(t *testing.T) {
	w := setOut(t, `door("far") me:SetPosition(-30, 0, 0)`, false)
	if len(w.news.Near) != 0 {
		t.Errorf("%q is near", w.news.Near)
	}
	if w.walk(1, 60); len(w.news.Near) != 1 || w.news.Near[0] != farWorld {
		t.Errorf("%q is near", w.news.Near)
	}
}

func TestAScriptsTravelHasNoPeers(t *testing.T) {
	w := setOut(t, `ParaWorld.Travel("far?peer=`+farPeer+`") NPL.after(1, ParaWorld.Back)`, false)
	w.run(2).want()
	w.wantDepartures(2)
	if first := w.departures[0]; first.Link.Namespace != farWorld || first.Link.Peers != nil || !w.departures[1].Back {
		t.Errorf("got %+v", w.departures)
	}
}

func TestAnAnchorWithNoHandlerTravels(t *testing.T) {
	w := setOut(t, `ParaScene.LoadScene("", "a.wrl")`, false,
		"a.wrl", wrl+`Transform { translation 6 0 0 children Anchor { url "para://far?at=x" children `+cube+` } }`)
	w.finish().clickDown(6).finish().want()
	w.wantDepartures(1)
	if link := w.departures[0].Link; link.Namespace != farWorld || link.At != "x" {
		t.Errorf("it leads to %+v", link)
	}
}

func TestAnOnlookerIsNeitherSeenNorFeltAndGoesNowhere(t *testing.T) {
	w := setOut(t, `local d = door("far") d:SetTrigger(true) d.oncollision = function() say("touched") end
		NPL.every(0.5, function() ParaWorld.Travel("far") end)`, true)
	for x := range 100 {
		w.lead = &world.Bearing{Position: mgl64.Vec3{float64(x) / 10, 0, 0}}
		w.tick(world.Input{})
	}
	w.want()
	w.wantDepartures(0)
	if shown := w.shown(); w.present || len(shown) != 1 || shown[0].ID == AvatarID || w.scene.Camera().LookAt[0] != 9.9 {
		t.Errorf("it shows %+v from %+v", shown, w.scene.Camera())
	}
}

func TestABearingCarriesAJumpAndTheCameraOverABorder(t *testing.T) {
	stayer, leaver, offset := setOut(t, ``, false), setOut(t, ``, false), mgl64.Vec3{-64, 0, 32}
	beside := setOut(t, ``, true)
	for tick := range 8 {
		in := world.Input{Forward: 1, Up: 1, Yaw: 0.1, Pitch: 0.02, Zoom: float64(tick % 2)}
		stayer.tick(in)
		leaver.tick(in)
		beside.lead = new(leaver.news.Bearing.Moved(offset))
		beside.tick(world.Input{})
	}
	beside.Arrive(Arrival{Bearing: new(leaver.Depart("far").Moved(offset))})
	for tick := range 40 {
		stayer.walk(1, 1)
		beside.walk(1, 1)
		want, got := stayer.scene.Camera(), beside.scene.Camera()
		if got.Eye.Sub(offset).Sub(want.Eye).Len() > 1e-6 || got.LookAt.Sub(offset).Sub(want.LookAt).Len() > 1e-6 {
			t.Fatalf("after %d ticks the camera is %+v, want %+v", tick, got, want)
		}
	}
	if beside.player.object.ID() != AvatarID || len(beside.shown()) != 1 {
		t.Errorf("it shows %+v", beside.shown())
	}
}

func TestWithNoJourneyAPortalSaysSoAndTheRunGoesOn(t *testing.T) {
	var told []string
	p := start(t, files{"main.npl": prelude + doorway + `door("` + farWorld + `") me:ToCharacter():WalkTo(9, 0, 0)
		me.onarrived = function() say("past") ParaWorld.Back() end`},
		Config{Player: true, Owner: "here", Journey: Journey{Inform: func(line string) { told = append(told, line) }}})
	p.finish().want("past")
	if len(told) != 2 || !strings.Contains(told[0], "a run has no network") || !strings.Contains(told[1], "cannot go back") {
		t.Errorf("it told %q", told)
	}
}

func TestBadTravelCallsSayWhatIsWrong(t *testing.T) {
	const area = `area = {x = 0, z = 0, width = 9, depth = 9}`
	for script, want := range map[string]string{
		`door("nowhere")`:                            "neither a link nor a short name",
		`door("")`:                                   "neither a link nor a short name",
		`door("http://example.com/")`:                "a link starts with para://",
		`door("far?peer=x")`:                         "not a multiaddr",
		`door(("x"):rep(5000))`:                      "the limit is 4096",
		`me:SetPortal("far")`:                        "cannot be a portal",
		`ParaWorld.Travel({})`:                       "link must be a string",
		`ParaWorld.SetNeighbor("a", true)`:           "must be a table",
		`ParaWorld.SetNeighbor("a", {link = "far"})`: "neighbor.area.x must be a number",
		`ParaWorld.SetNeighbor("a", {link = "far", area = {x = 0/0}})`:                              "neighbor.area.x must be from",
		`ParaWorld.SetNeighbor("a", {link = "far", area = {x = 0, z = 0, width = 1}})`:              "width must be from 2",
		`ParaWorld.SetNeighbor("a", {link = "?at=x", ` + area + `})`:                                "beside itself",
		`for n in ("ab"):gmatch(".") do ParaWorld.SetNeighbor(n, {link = "far", ` + area + `}) end`: "only one place",
	} {
		setOut(t, script, false).wantFault(want)
	}
}

func TestPortalsAreBoundedAndGiveTheirMemoryBack(t *testing.T) {
	w := setOut(t, ``, false)
	before := w.scene.Bytes()
	var things []*thing
	for range maxPortals + 1 {
		made, _ := w.add(world.Body{}, "")
		w.setPortal(made, "far")
		things = append(things, made)
	}
	if w.portalOf(things[maxPortals-1]) != "far" || w.portalOf(things[maxPortals]) != "" {
		t.Errorf("there are %d portals", len(w.ways.portals))
	}
	for _, made := range things {
		w.remove(made)
	}
	if len(w.ways.portals) != 0 || w.scene.Bytes() != before {
		t.Errorf("%d portals and %d bytes are left", len(w.ways.portals), w.scene.Bytes()-before)
	}
}

func FuzzWorldLink(f *testing.F) {
	for _, seed := range []string{"far", "?at=a", "para://far/x?at=b&peer=" + farPeer, farWorld, "para://", "test/"} {
		f.Add(seed)
	}
	s := &Stage{cfg: Config{Journey: Journey{Imports: map[string]string{"far": farWorld}}}}
	s.cfg.Presence.World = "test"
	f.Fuzz(func(t *testing.T, text string) {
		link, err := s.parseWorldLink(text)
		if err != nil || link.Namespace == "test" {
			return
		}
		if again, err := npl.ParseLink(link.Namespace); err != nil || again.Namespace != link.Namespace {
			t.Errorf("%q leads to %q: %v", text, link.Namespace, err)
		}
	})
}
