package node_test

import (
	"context"
	"fmt"
	"net"
	"testing"
	"time"

	"paranode/node"
	"paranode/node/internal/dis/pdu"
)

// farEnd is another simulation, joined to a world through one node.
type farEnd struct {
	t       *testing.T
	conn    *net.UDPConn
	gateway *net.UDPAddr
	changes chan node.DISStatus
}

func bridge(t *testing.T, via func(context.Context, string, node.DISOptions) error, link string) *farEnd {
	e := &farEnd{t: t, conn: must(net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})), changes: make(chan node.DISStatus, 4096)}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		options := node.DISOptions{Listen: ":0", Send: e.conn.LocalAddr().String(), Report: func(s node.DISStatus) { e.changes <- s }}
		if err := via(t.Context(), link, options); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-ended; _ = e.conn.Close() })
	return e
}

func (e *farEnd) awaitLink(brings bool) {
	e.t.Helper()
	for timeout := time.After(patience); ; {
		select {
		case s := <-e.changes:
			if s.Linked && s.Brings == brings {
				e.gateway = must(net.ResolveUDPAddr("udp4", s.Listen))
				return
			}
		case <-timeout:
			e.t.Fatal("the gateway has no link")
		}
	}
}

func (e *farEnd) await(marking string) *pdu.EntityState {
	e.t.Helper()
	_ = e.conn.SetReadDeadline(time.Now().Add(patience))
	for datagram := make([]byte, pdu.MaxBytes); ; {
		n, err := e.conn.Read(datagram)
		if err != nil {
			e.t.Fatalf("waiting for %q: %v", marking, err)
		}
		if s := must(pdu.Decode(datagram[:n])).State; s != nil && s.Marking.Text() == marking {
			return s
		}
	}
}

// show sends heartbeats until a player has seen the entity.
func (e *farEnd) show(number uint16, printed *transcript) {
	e.t.Helper()
	state := pdu.PDU{Header: pdu.Header{Version: 7, Exercise: 1}, State: &pdu.EntityState{
		ID: pdu.ID{Site: 1, Application: 1, Number: number}, Location: pdu.Location{6378137, 20, 0},
	}}
	eventually(e.t, func() bool {
		must(e.conn.WriteToUDP(state.Encode(), e.gateway))
		return len(printed.all()) > 0
	}, func() any { return "no entity" })
	printed.expect(fmt.Sprint("dis:1:1:", number))
}

const seeOutsiders = `
seen = {}
ParaWorld.onappear = function()
  if msg.name:find("^dis:") and not seen[msg.name] then seen[msg.name] = true print(msg.name) end
end
ParaScene.GetPlayer():SetField("dis", {marking = "Ann"})
`

func TestAnyNodeMayWatchAWorldButOnlyListedOnesBringEntities(t *testing.T) {
	t.Parallel()
	m := newMesh(t)
	host, player, stranger, dir := m.add(), m.add(), m.add(), folder(t, seeOutsiders)
	link := host.publish(dir).Link
	_, printed := player.play(link)
	far := bridge(t, node.Client{Home: stranger.home}.BridgeDIS, link)
	far.awaitLink(false)
	far.await("Ann")

	write(t, dir, fmt.Sprintf("-- paranode.toml --\ngateways = [%q]", stranger.ID()))
	host.publish(dir)
	far.awaitLink(true)
	far.show(1, printed)

	write(t, dir, "-- paranode.toml --\n")
	host.publish(dir)
	far.awaitLink(false)
}

func TestAGatewayFollowsItsGroupToAnotherHostAndEntitiesKeepTheirNumbers(t *testing.T) {
	t.Parallel()
	m := newMesh(t)
	host, standby, player := m.add(), m.add(), m.add()
	published := host.publish(folder(t, seeOutsiders+fmt.Sprintf(`
-- paranode.toml --
[groups.server]
files = ["server.npl"]
main = "server.npl"
place = "roaming"
hosts = [%q, %q]
-- server.npl --
mast = ParaScene.CreateCharacter("mast", "", "", true)
ParaScene.Attach(mast)
NPL.this(function() mast:SetField("dis", {marking = msg.reason}) end)`, host.ID(), standby.ID())))
	must(standby.Pin(t.Context(), published.Link, nil))
	_, printed := player.play(published.Link)
	far := bridge(t, host.BridgeDIS, published.Link)
	far.awaitLink(true)
	before := far.await("start")
	far.show(1, printed)

	var err error
	eventually(t, func() bool {
		_, err = host.Move(t.Context(), published.Link, "server", standby.ID(), node.MoveOptions{})
		return err == nil
	}, func() any { return err })
	if after := far.await("takeover"); after.ID != before.ID {
		t.Errorf("%s has become %s", before.ID, after.ID)
	}
	far.show(2, printed)
}

func TestABridgeThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	host := newMesh(t).add()
	published := host.publish(folder(t, "print(1)"))
	taken := must(net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer taken.Close()
	for want, options := range map[string]node.DISOptions{
		"needs an address":   {},
		"and a port":         {Listen: "3000"},
		"keeps to loopback":  {Listen: "0.0.0.0:0"},
		"cannot listen on":   {Listen: taken.LocalAddr().String()},
		"is not a place":     {Listen: ":0", Origin: "north"},
		"must be 6 or 7":     {Listen: ":0", Version: 5},
		`no hosted group "x`: {Listen: ":0", Group: "x"},
	} {
		expectError(t, host.BridgeDIS(t.Context(), published.Link, options), want)
	}
	expectError(t, host.BridgeDIS(t.Context(), published.Release, node.DISOptions{Listen: ":0"}), "a release, which has no host")
}
