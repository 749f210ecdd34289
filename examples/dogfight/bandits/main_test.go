package main

import (
	"context"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"paranode/node"
	"paranode/testnet"
	"paranode/world"
	"paranode/world/ui"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The bandits are flown by the test: one keeps ahead of the player's gun, and then shoots back.
func TestAPlayerAndABanditHitEachOther(t *testing.T) {
	mesh := must(testnet.Start(t.Context(), 2))
	defer mesh.Close()
	host, player := mesh.Nodes()[0], mesh.Nodes()[1]
	link := must(host.Publish(t.Context(), "../world", node.PublishOptions{})).Link
	conn := must(net.ListenPacket("udp4", "127.0.0.1:0"))
	defer conn.Close()

	var bridging sync.WaitGroup
	defer bridging.Wait()
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	listening := make(chan string, 1)
	bridging.Go(func() {
		defer close(listening)
		var first sync.Once
		report := func(s node.DISStatus) { first.Do(func() { listening <- s.Listen }) }
		if err := host.BridgeDIS(ctx, link, node.DISOptions{Listen: ":0", Send: conn.LocalAddr().String(), Report: report}); err != nil {
			t.Error(err)
		}
	})
	gateway := must(net.ResolveUDPAddr("udp4", <-listening))
	var told sync.Map
	note := func(line string) { told.Store(strings.TrimSpace(line), true) }
	session := must(player.Play(ctx, link, node.PlayOptions{Nick: "Ann", Print: note, Talk: node.TalkOptions{Show: func(l node.Line) { note(l.Text) }}}))
	session.Steer(world.Input{Devices: ui.Input{Held: []ui.Key{"space"}}})

	s := newSquadron(func(pdu []byte) { _, _ = conn.WriteTo(pdu, gateway) })
	b := s.bandits[0]
	for _, want := range []string{"Contact: Bandit 1", "Bandit 1 is going down", "Ann was shot down"} {
		for _, heard := told.Load(want); !heard; _, heard = told.Load(want) {
			if ctx.Err() != nil {
				t.Fatalf("the player never heard %q", want)
			}
			for _, jet := range s.enemies {
				if want == "Ann was shot down" {
					b.damage, b.loaded = 0, 0
					b.at, b.heading = jet.at.Add(jet.velocity.Mul(s.now-jet.heard-1)), heading(jet.velocity)
				} else {
					b.at = jet.at.Add(jet.velocity.Mul(s.now - jet.heard + 4))
				}
			}
			s.advance(step.Seconds())
			s.listen(conn, time.Now().Add(step))
		}
	}
}
