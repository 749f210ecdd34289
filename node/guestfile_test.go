package node_test

import (
	"log/slog"
	"strings"
	"testing"

	"paranode/node"
)

const toyShop = `
-- toys/top.lua --
function onstart()
  self:SetTexture("./paint.png")
  print("spins", self.name, self:IsGhost())
  self:SetFacing(0/0)
end
-- toys/paint.png --
not a picture
-- server/start.npl --
print("the shop's group started")
-- paranode.toml --
groups.server = {files = ["server"], main = "server/start.npl"}`

func TestABehaviourOfAnotherNamespaceIsFetchedWhileTheWorldGoesOn(t *testing.T) {
	m := newMesh(t)
	keeper, player := m.add(), m.add()
	shop := keeper.publish(folder(t, toyShop))
	for _, id := range []string{shop.Name, shop.Release} {
		session, printed := player.play(keeper.publish(folder(t, `
local top = ParaScene.CreateMeshPhysicsObject("top", "builtin:box")
ParaScene.Attach(top)
top:SetBehavior("toys/top.lua@shop")
print(top:GetBehavior())
NPL.after(0, function() print("goes on") end)
-- paranode.toml --
name = "nursery-`+id[:1]+`"
imports.shop = "para://`+id+`"`)).Name)
		// A release's groups would print, if its file had started them.
		printed.expect("para://"+id+"/toys/top.lua", "goes on", "spins top false")
		player.log.awaitText("toys/top.lua@" + id + ":4: SetFacing: facing must be")
		player.log.awaitText(id + "/toys/paint.png")
		session.Close()
	}
}

func TestABehaviourThatIsMissingElsewhereIsReported(t *testing.T) {
	m := newMesh(t)
	keeper, player := m.add(), m.add()
	shop := keeper.publish(folder(t, toyShop)).Name
	main := `ParaScene.CreateMeshPhysicsObject("", ""):SetBehavior("para://` + shop + `/none.lua")`
	player.play(keeper.publish(folder(t, main+"\n-- paranode.toml --\nname = \"nursery\"")).Name)
	player.log.awaitText("none.lua@" + shop + ":1: cannot fetch the guest yet")

	var logged transcript
	_, err := node.Run(t.Context(), folder(t, main), node.RunOptions{Log: slog.New(slog.NewTextHandler(&logged, nil))})
	if said := strings.Join(logged.all(), "\n"); err != nil || !strings.Contains(said, "a run has no network") {
		t.Errorf("a run gave %v, and logged %q", err, said)
	}
}

func TestAHostAndItsPlayerBothRunAnotherNamespacesBehaviour(t *testing.T) {
	m := newMesh(t)
	keeper, host, player := m.add(), m.add(), m.add()
	shop := keeper.publish(folder(t, `
-- counter.lua --
local function tell() if self:IsGhost() and self:GetField("set") then print("saw", self:GetField("set")) end end
onfield = tell
function onstart() if self:IsGhost() then tell() else self:SetField("set", "by the host's copy") end end`)).Name
	_, printed := player.play(host.publish(folder(t, `
local nothing
-- server/start.npl --
local o = ParaScene.CreateCharacter("o", "builtin:box", "", true)
o:SetBehavior("counter.lua@shop")
ParaScene.Attach(o)
-- paranode.toml --
imports.shop = "para://`+shop+`"
groups.server = {files = ["server"], main = "server/start.npl"}`)).Name)
	printed.expect("saw by the host's copy")
}
