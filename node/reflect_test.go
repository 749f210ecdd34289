package node_test

import (
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

// Only the weak player walks, so whatever the others get is its movement.
const pacingWorld = `
local me = ParaScene.GetPlayer()
me:SetPosition(math.random() * 20, 0, 5 + math.random() * 20)
if ParaWorld.GetNick(NPL.nid()) == "weak" then
  local way = 1
  me:SetPosition(0, 0, 0)
  NPL.every(0.5, function() way = -way me:MoveTo(5 * way, 0, 0) end)
end`

func TestStrongPlayersReflectForAWeakOne(t *testing.T) {
	dir := folder(t, pacingWorld)
	synctest.Test(t, func(t *testing.T) {
		mesh := must(testnet.Simulate(t.Context(), 11, testnet.Link{RoundTrip: 50 * time.Millisecond}))
		defer mesh.Close()
		name := must(mesh.Nodes()[0].Publish(t.Context(), dir, node.PublishOptions{})).Name
		var strong []*node.Session
		for _, n := range mesh.Nodes()[1:] {
			strong = append(strong, must(n.Play(t.Context(), name, node.PlayOptions{})))
		}
		// Serving ten peers itself would take about 1,500 bytes a second.
		must(must(mesh.Add(t.Context(), node.Config{Upload: 800})).Play(t.Context(), name, node.PlayOptions{Nick: "weak"}))
		time.Sleep(15 * time.Second)
		before := make([]int64, len(strong))
		for i, s := range strong {
			before[i] = s.Motions().Received
		}
		const seconds, turns = 10, 20
		time.Sleep(seconds * time.Second)
		var reflected int64
		for i, s := range strong {
			if received := s.Motions().Received; received-before[i] < turns*3/4 {
				t.Errorf("a player got %d updates for %d turns", received-before[i], turns)
			}
			reflected += s.Motions().Reflected
		}
		if reflected < turns*int64(len(strong))/2 {
			t.Errorf("%d updates were reflected", reflected)
		}
	})
}
