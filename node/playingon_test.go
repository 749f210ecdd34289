package node_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/node"
)

// meadow has a cart that is lent to the first player. Scripts print all that they hear
// of players and ghosts, and anything odd that the clock does.
const meadow = `
ParaWorld.onjoin = function(e) print("+" .. e.nid) end
ParaWorld.onleave = function(e) print("-" .. e.nid) end
ParaWorld.ondisappear = function(e) if not e.nid then print("gone " .. e.name) end end
ParaWorld.Watch("heard", function(heard) print("heard " .. heard) end)
local last, owned
NPL.every(0.25, function()
  local now, cart = ParaWorld.Time(), ParaScene.GetObject("cart")
  if last and math.abs(now - last - 0.25) > 0.1 then print("the clock went", now - last) end
  if not ParaWorld.GetBeacon("gate") then print("no gate") end
  if owned and cart.owner ~= NPL.nid() then print("the cart was taken") end
  last, owned = now, cart:IsValid() and cart.owner == NPL.nid()
end)
-- server/start.npl --
heard = ""
local cart = ParaScene.CreateMeshPhysicsObject("cart", "builtin:box", 1, 1, 1, false, "")
cart:SetGlobal(true)
cart:SetPosition(3, 0, 3)
ParaScene.Attach(cart)
ParaWorld.SetBeacon("gate", 0, 0, 12)
ParaWorld.onjoin = function(e)
  if heard == "" then cart:Lend(e.nid) end
  heard = heard .. "+"
  ParaWorld.Set("heard", heard)
end
ParaWorld.onleave = function()
  heard = heard .. "-"
  ParaWorld.Set("heard", heard)
end
NPL.this(function() print("server: " .. msg.reason) end)
-- paranode.toml --
name = "meadow"
[groups.server]
files = ["server/**"]
main = "server/start.npl"
place = "roaming"
hosts = ["*"]
`

func TestPlayersPlayOnThroughAMoveATakeoverAndARestart(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		first, second, ann, bob := m.add(), m.add(), m.add(), m.add()
		link := "para://" + first.publish(folder(t, meadow)).Name
		second.pin(link)
		first.awaitRole(link, "host", 1)
		_, printed := ann.play(link)
		printed.awaitText("heard +")
		bob.play(link)
		printed.awaitText("heard ++")
		time.Sleep(3 * time.Second)
		before := len(printed.all())
		expect := func(when string, after time.Duration, want ...string) {
			t.Helper()
			time.Sleep(after)
			all := printed.all()
			if got := slices.Sorted(slices.Values(all[before:])); !slices.Equal(got, want) {
				t.Errorf("%s a player saw %q, want %q\n%s", when, got, want, strings.Join(slices.Concat(first.log.all(), second.log.all()), "\n"))
			}
			before = len(all)
		}

		if _, err := first.Move(t.Context(), link, "server", second.ID(), node.MoveOptions{}); err != nil {
			t.Fatal(err)
		}
		expect("in a move", 12*time.Second)

		m.kill(second)
		m.kill(bob)
		expect("in a takeover", 10*time.Second, fmt.Sprint("-", bob.ID()), "heard ++-")

		first.stop()
		first = m.addAt(first.home)
		first.log.awaitText("server: restart")
		expect("in a restart", 20*time.Second)
	})
}
