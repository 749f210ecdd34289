package node_test

import (
	"log/slog"
	"math"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/marcopolo/simnet"

	"paranode/node"
	"paranode/world"
)

// wire is a simulated network on which a canary listens.
type wire struct {
	sim    simnet.Simnet
	joined byte
}

func (w *wire) endpoint() *simnet.SimConn {
	w.joined++
	way := simnet.LinkSettings{BitsPerSecond: math.MaxInt}
	return w.sim.NewEndpoint(&net.UDPAddr{IP: net.IPv4(198, 18, w.joined, 1), Port: 4001}, simnet.NodeBiDiLinkSettings{Uplink: way, Downlink: way})
}

func (w *wire) ListenPacket() (net.PacketConn, error) { return wireConn{w.endpoint()}, nil }

type wireConn struct{ *simnet.SimConn }

func (c wireConn) WriteTo(packet []byte, to net.Addr) (int, error) {
	udp := to.(*net.UDPAddr)
	return c.SimConn.WriteTo(packet, &net.UDPAddr{IP: udp.IP.To16(), Port: udp.Port}) // the router compares bytes
}

const (
	canaryID   = "12D3KooWKJFpxj6kWWtrHQG4cLPXEnWMiyG2cJ1GQb4pYupcj1wZ"
	canaryAddr = "/ip4/198.18.1.1/udp/4001/quic-v1/p2p/" + canaryID
	// nowhere is a name that has never been published.
	nowhere = "k51qzi5uqu5djmw2yvf8kk5cdjc1ddc00o4d5sjwi6f79xzcay9j3gkddw5uu4"
)

// everyWay names the canary in each place that takes a link. THERE is a namespace, and PEER a query.
const everyWay = `
local function link(path) return "para://THERE/" .. path .. "PEER" end
local function try(way, f, ...) print(way, select(2, pcall(f, ...))) end
local function box(asset) local o = ParaScene.CreateMeshPhysicsObject("", asset or "builtin:box") o:SetPosition(0, 0, 40) ParaScene.Attach(o) return o end
local function ignore() end
NPL.activate(link("server/echo.npl"), {})
NPL.ask(link("server/echo.npl"), {}, ignore)
NPL.ask("server/echo.npl@there", {}, ignore)
NPL.ask("` + canaryID + `:main.npl", {}, ignore)
try("address", NPL.activate, "` + canaryAddr + `:main.npl", {})
NPL.after(0, function() try("library", NPL.load, link("lib.lua")) end)
NPL.after(0, function() try("import", NPL.load, "lib.lua@there") end)
box(link("cube.wrl"))
box():SetTexture(link("paint.png"))
box():SetBehavior(link("guest.lua"))
box():PlaySound(link("noise.wav"))
ParaScene.LoadScene("far", link("cube.wrl")):SetPosition(0, 0, 50)
ParaScene.LoadScene("near", "scene.wrl")
print("all named")
`

const everyWayWorld = wayside + `
door("para://THERE/PEER", -6)
ParaWorld.SetNeighbor("next", {link = "para://THERE/PEER", area = {x = 12, z = -64, width = 128, depth = 128}})
` + everyWay + `
NPL.this(function() if msg.travel then ParaWorld.Travel("para://THERE/PEER") end end)
-- server/start.npl --` + everyWay + `
-- scene.wrl --
#VRML V2.0 utf8
EXTERNPROTO Far [] "para://THERE/cube.wrlPEER"
Transform { translation 0 0 4 children [
  Anchor { url "para://THERE/PEER" children Shape { geometry Box {} } }
  Inline { url ["para://THERE/cube.wrlPEER" "` + canaryAddr + `"] }
  Shape { geometry Box { size 0.1 0.1 0.1 } appearance Appearance { texture ImageTexture { url "para://THERE/paint.pngPEER" } } }
] }
-- paranode.toml --
name = "lure"
public = ["main.npl"]
imports.there = "para://THERE/PEER"
groups.server = {files = ["server"], main = "server/start.npl"}
groups.away = {files = ["away"], hosts = ["` + canaryID + `"]}
-- away/start.npl --
`

const canaryShop = `local nothing
-- server/echo.npl --
NPL.this(function() print("echo") end)
-- lib.lua --
return "loaded"
-- guest.lua --
function onstart() print("guest runs") end
-- cube.wrl --
#VRML V2.0 utf8
Shape { geometry Box {} }
-- paranode.toml --
name = "shop"
public = ["server/echo.npl"]
groups.server = {files = ["server"]}`

// canaryTest runs a host and a player of a world that names the canary. If its links are
// to be found, they lead to a shop.
func canaryTest(t *testing.T, found bool, test func(tr traveller, host *peer, dialled func() bool)) {
	synctest.Test(t, func(t *testing.T) {
		w := &wire{}
		w.sim.LatencyFunc, w.sim.Logger = simnet.StaticLatency(5*time.Millisecond), slog.New(slog.DiscardHandler)
		w.sim.Start()
		t.Cleanup(w.sim.Close)
		canary := w.endpoint()
		dialled := func() bool {
			_ = canary.SetReadDeadline(time.Now().Add(time.Second))
			_, _, err := canary.ReadFrom(make([]byte, 2048))
			return err == nil
		}
		add := func(bootstrap ...string) *peer {
			p := &peer{t: t, log: &transcript{t: t}}
			p.Node = must(node.New(t.Context(), node.Config{Network: w, Bootstrap: bootstrap, Log: slog.New(slog.NewTextHandler(p.log, nil))}))
			t.Cleanup(p.stop)
			return p
		}
		host, there := add(), nowhere
		if found {
			there = host.publish(folder(t, canaryShop)).Name
		}
		text := strings.NewReplacer("THERE", there, "PEER", "?peer="+canaryAddr).Replace(everyWayWorld)
		player := add(host.Addrs()...)
		session, printed := player.play(host.publish(folder(t, text)).Name)
		printed.awaitText("all named")
		host.log.awaitText("all named")
		time.Sleep(70 * time.Second) // every lookup fails and is tried again
		if dialled() {
			t.Fatal("the canary has been dialled")
		}
		test(traveller{session, t, player, printed}, host, dialled)
	})
}

func TestAWorldWhoseLinksAreFoundDialsNoAddressInThem(t *testing.T) {
	canaryTest(t, true, func(tr traveller, host *peer, dialled func() bool) {
		host.log.awaitText("echo")
		for _, text := range []string{"library loaded", "import loaded", "guest runs"} {
			tr.printed.awaitText(text)
		}
		tr.walkUntil(-1, tr.in("shop"))
		if dialled() {
			tr.t.Error("the portal has dialled")
		}
	})
}

func TestAWorldWhoseLinksAreLostDialsOnlyAfterAYes(t *testing.T) {
	canaryTest(t, false, func(tr traveller, _ *peer, dialled func() bool) {
		must(0, tr.peer.Send(tr.t.Context(), tr.World()+"/main.npl", []byte(`{"travel": true}`)))
		if time.Sleep(20 * time.Second); dialled() || tr.Confirm(true) {
			tr.t.Fatal("Travel has dialled, or asked to")
		}
		tr.Steer(world.Input{Clicks: []world.Ray{{Origin: mgl64.Vec3{0, 50, 4}, Direction: mgl64.Vec3{0, -1, 0}}}})
		tr.until(tr.noticed("/yes"))
		if tr.Confirm(false); dialled() {
			tr.t.Fatal("the anchor has dialled")
		}
		tr.walkUntil(-1, tr.noticed("/yes"))
		if dialled() {
			tr.t.Fatal("the portal has dialled")
		}
		if tr.Confirm(true); !dialled() {
			tr.t.Error("the canary does not notice a dial")
		}
	})
}

func TestAManifestCannotGiveAHostsAddress(t *testing.T) {
	manifest := "-- a.npl --\n-- paranode.toml --\ngroups.away = {files = [\"a.npl\"], hosts = [\"" + canaryAddr + "\"]}"
	_, err := newMesh(t).add().Publish(t.Context(), folder(t, manifest), node.PublishOptions{})
	expectError(t, err, "host")
}
