package node_test

import (
	"log/slog"
	"math"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/marcopolo/simnet"

	"paranode/node"
	"paranode/testnet"
)

// simulated runs a test on a mesh in virtual time, where a peer that has gone is silent.
func simulated(t *testing.T, test func(t *testing.T, m *mesh)) {
	synctest.Test(t, func(t *testing.T) {
		m := &mesh{must(testnet.Simulate(t.Context(), 1, testnet.Link{RoundTrip: 20 * time.Millisecond})), t}
		defer m.Close()
		test(t, m)
	})
}

// void is a network on which nothing ever answers.
type void struct{ *simnet.Simnet }

func (v void) ListenPacket() (net.PacketConn, error) {
	way := simnet.LinkSettings{BitsPerSecond: math.MaxInt}
	return v.NewEndpoint(&net.UDPAddr{IP: net.IPv4(198, 19, 255, 1), Port: 4001}, simnet.NodeBiDiLinkSettings{Uplink: way, Downlink: way}), nil
}

func cutOff(t *testing.T, home string) *peer {
	nowhere := &simnet.Simnet{LatencyFunc: simnet.StaticLatency(0), Logger: slog.New(slog.DiscardHandler)}
	nowhere.Start()
	t.Cleanup(nowhere.Close)
	p := &peer{t: t, home: home, log: &transcript{t: t}}
	p.Node = must(node.New(t.Context(), node.Config{Home: home, Network: void{nowhere}, Log: slog.New(slog.NewTextHandler(p.log, nil))}))
	t.Cleanup(p.stop)
	return p
}

const sightWorld = `
print("running")
local sight = ParaScene.CreateMeshPhysicsObject("sight", "sight.obj", 1, 1, 1, true, "")
ParaScene.Attach(sight)
-- sight.obj --
v 0 0 0
v 1 0 0
v 0 1 0
f 1 2 3
`

func TestAVisitedWorldOpensOfflineAtOnce(t *testing.T) {
	for name, since := range map[string]func(author *peer, dir string){
		"after a short visit": func(*peer, string) {},
		"with a newer record that it has not fetched": func(author *peer, dir string) {
			write(author.t, dir, `print("newer")`)
			author.publish(dir)
			time.Sleep(time.Second) // for the push
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulated(t, func(t *testing.T, m *mesh) {
				author, player, dir := m.add(), m.add(), folder(t, sightWorld)
				link := author.publish(dir).Link
				session, _ := player.play(link)
				session.Close() // before any asset has come
				since(author, dir)
				must(0, m.Close())
				time.Sleep(2 * 365 * 24 * time.Hour) // and the record has expired

				player = cutOff(t, player.home)
				began := time.Now()
				session, printed := player.play(link)
				printed.expect("running")
				session.Loaded(t.Context())
				if took := time.Since(began); took > time.Second {
					t.Errorf("it took %v", took)
				}
				player.log.awaitText("sight.obj")
			})
		})
	}
}

func TestAnOfflinePlayerSaysSoAndJoinsWhenPeersAreBack(t *testing.T) {
	start := func(home string) *peer {
		p := &peer{Node: must(node.New(t.Context(), node.Config{Home: home, Local: true})), t: t, home: home}
		t.Cleanup(p.stop)
		return p
	}
	author, player, dir := start(t.TempDir()), start(t.TempDir()), folder(t, `print("first")`)
	published := author.publish(dir)
	link := published.Link
	player.play(link)
	player.stop()
	write(t, dir, `print("second")`)
	author.publish(dir)
	author.stop()

	player = start(player.home)
	session, printed := player.play(link)
	printed.expect("first")
	notice := func() any { return session.Notice() }
	eventually(t, func() bool { return strings.Contains(session.Notice(), "offline") }, notice)
	start(author.home)
	player.await(published.Name, func(ns node.NamespaceStatus) bool { return ns.Seq == 2 && ns.Held })
}

func TestAPinBringsItsLinkToAMeshThatHasNeverHeardOfIt(t *testing.T) {
	simulated(t, func(t *testing.T, m *mesh) {
		name, keeper := m.add().publish(folder(t, counterWorld)).Name, m.add()
		must(keeper.Pin(t.Context(), name, nil))
		must(0, m.Close())
		time.Sleep(6 * 7 * 24 * time.Hour)

		later := &mesh{must(testnet.Simulate(t.Context(), 2, testnet.Link{})), t}
		defer later.Close()
		later.addAt(keeper.home)
		later.add().expectNote(name, "first")
	})
}
