package node_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/node"
)

// typist is a player who types commands.
type typist struct {
	*node.Session
	*peer
	shown *transcript
}

func (p *peer) playByText(link, nick string) *typist {
	p.t.Helper()
	shown := &transcript{t: p.t}
	session, err := p.Play(p.t.Context(), link, node.PlayOptions{Nick: nick, Print: shown.add, Talk: node.TalkOptions{
		Describe: true, Show: func(line node.Line) { shown.add(line.String()) },
	}})
	if err != nil {
		p.t.Fatal(err)
	}
	player := &typist{session, p, shown}
	player.types("")
	return player
}

// types gives what was shown until the command finished.
func (p *typist) types(line string) string {
	p.t.Helper()
	before := len(p.shown.all())
	select {
	case <-p.Command(line):
	case <-time.After(patience):
		p.t.Fatalf("%q never finished, after %q", line, p.shown.all())
	}
	return strings.Join(p.shown.all()[before:], "\n")
}

func (p *typist) gets(line string, parts ...string) {
	p.t.Helper()
	got := p.types(line)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			p.t.Fatalf("%q gave:\n%s\nwant %s", line, got, part)
		}
	}
}

func (p *typist) sees(nicks ...string) {
	p.t.Helper()
	for _, nick := range nicks {
		eventually(p.t, func() bool { return strings.Contains(p.types("look"), "Player: <"+nick+">") }, func() any { return p.types("look") })
	}
}

func (p *typist) neverSaw(text string) {
	p.t.Helper()
	if slices.ContainsFunc(p.shown.all(), func(line string) bool { return strings.Contains(line, text) }) {
		p.t.Errorf("%q is among %q", text, p.shown.all())
	}
}

func emptyWorld(t *testing.T, name, main string) string {
	return folder(t, main+"\n-- paranode.toml --\nname = \""+name+"\"\n")
}

func TestPlayersTalkInEachManner(t *testing.T) {
	m := newMesh(t)
	link := m.add().publish(emptyWorld(t, "inn", "local _")).Link
	ann, lee, hedgehog := m.add().playByText(link, "Ann"), m.add().playByText(link, "Ann Lee"), m.add().playByText(link, "Ёжик")
	hedgehog.sees("Ann", "Ann Lee")
	ann.sees("Ёжик")

	hedgehog.gets("reply hm", "!! there is nobody to reply to")
	hedgehog.gets("tell ann lee is late", "!! that may be <Ann>, <Ann Lee>")
	hedgehog.gets("tell zed hi", `!! cannot find "zed": no other player`)
	hedgehog.gets("whisper", "whisper NICK TEXT")
	hedgehog.gets("who", "Players here: 3", "<Ann Lee> "+lee.ID(), "<Ёжик> (you) "+hedgehog.ID())
	hedgehog.gets("go <ann>", "You have reached <Ann>.")
	hedgehog.types(`/WHISPER "ann" Lee is late`)
	ann.shown.awaitText("<Ёжик> whispers to <Ann>: Lee is late")
	ann.types("r thanks")
	hedgehog.shown.awaitText("<Ann> tells <Ёжик>: thanks")
	ann.types("shout closing time")
	lee.shown.awaitText("<Ann> shouts: closing time")
	lee.neverSaw("late")
	lee.neverSaw("thanks")

	lee.Close()
	ann.shown.awaitText("-- <Ann Lee> has left.")
	ann.gets("block ann l", "<Ann Lee> is blocked")
	if got := lee.types("say too late"); got != "" {
		t.Errorf("a closed session shows %q", got)
	}
}

func TestMutesAndBlocksGoByPeerAndLast(t *testing.T) {
	m := newMesh(t)
	host := m.add()
	inn, yard := host.publish(emptyWorld(t, "inn", "local _")).Link, host.publish(emptyWorld(t, "yard", "local _")).Link
	ann, eve := m.add().playByText(inn, "Ann"), m.add().playByText(inn, "Eve")
	ann.sees("Eve")
	eve.sees("Ann")
	ann.gets("mute e", "<Eve> is muted")
	eve.types("say noise")
	eve.types("tell ann sorry")
	ann.shown.awaitText("<Eve> tells <Ann>: sorry")
	ann.neverSaw("noise")
	ann.gets("block eve", "<Eve> is blocked")

	ann.stop()
	eve.Close()
	ann, eve = m.addAt(ann.home).playByText(yard, "Ann"), eve.playByText(yard, "Angel")
	ann.sees("Angel")
	eve.sees("Ann")
	ann.gets("mute", "<Eve> is blocked: "+eve.ID())
	eve.types("tell ann noise") // which finishes once Ann's node has it
	ann.gets("unblock angel", "You hear <Angel> again.")
	eve.types("say peace")
	ann.shown.awaitText("<Angel> says: peace")
	ann.neverSaw("noise")
}

func TestALobbyIsPlayedInWords(t *testing.T) {
	m := newMesh(t)
	link := m.add().publish(emptyWorld(t, "lobby", `
		for i, text in ipairs{"Join red", "Join blue", "Start"} do
			local button = ParaUI.CreateUIObject("button", "", "_lt", 0, 30 * i, 100, 20)
			button.text, button.enabled, button.onclick = text, i < 3, function() print("pressed " .. msg.text) end
			button:AttachToRoot()
		end
		local box = ParaUI.CreateUIObject("editbox", "motto", "_lt", 0, 0, 100, 20)
		box.onsubmit = function() print("motto " .. msg.text) end
		box:AttachToRoot()
		for i = 1, 20 do
			local rock = ParaScene.CreateMeshPhysicsObject("rock " .. i, "builtin:box", 1, 1, 1, false, "")
			rock:SetPosition(0, 0, 3 * i)
			rock:SetHeadOnText("a\n[host] b")
			ParaScene.Attach(rock)
		end`)).Link
	p := m.add().playByText(link, "Ann")
	p.gets("look", `-- Thing: "rock 1", 3 m south: "a [host] b"`, "-- and 8 more", `-- Box: "motto"`, `-- Button: "Start", disabled`)
	p.gets("look at rock 20", `"rock 20", 60 m south`)
	p.gets("use join", `that may be "Join red", "Join blue"`)
	p.gets("use BLUE", "pressed Join blue")
	p.gets("use start", "it is disabled")
	p.gets("use rock 2", "it does nothing when clicked")
	p.gets("type mo Per aspera", "motto Per aspera")
	p.gets("w 2", "You have gone 2 m west.")
	p.gets("quit", "there is no command")
	p.gets("say "+strings.Repeat("a", 1<<20), "too long")

	walk := p.Command("go north 1000")
	p.gets("stop", "You stop.")
	<-walk

	for range 2000 {
		p.Command("look")
	}
	p.shown.awaitText("commands were dropped")
}

func TestAJourneyFinishesBeforeTheNextCommand(t *testing.T) {
	m := newMesh(t)
	host := m.add()
	yard := host.publish(emptyWorld(t, "yard", "local _"))
	broken := host.publish(emptyWorld(t, "broken", `error("oops")`))
	inn := host.publish(emptyWorld(t, "inn", `
		local door = ParaScene.CreateMeshPhysicsObject("door", "builtin:box", 1, 2, 1, false, "")
		door:SetPosition(4, 0, 0)
		door:SetPortal("para://`+yard.Name+`")
		ParaScene.Attach(door)`))
	p := m.add().playByText(inn.Link, "Ann")
	p.gets("back", "no way back")
	p.gets("yes", "no question")
	p.gets("look", `-- Exit: "door", 4 m east, a portal`)
	p.gets("go door", `You are in "yard"`)
	p.gets("back", `You are in "inn"`)
	p.gets("go "+broken.Link, "cannot enter", "oops")
	p.gets("go "+yard.Link, `You are in "yard"`)
}

func TestASlowTripShowsAndCanBeCalledOff(t *testing.T) {
	mute := must(net.Listen("tcp", "127.0.0.1:0"))
	defer mute.Close()
	m := newMesh(t)
	p := m.byText("home", ``)
	gone := p.Command(fmt.Sprintf("go para://%s?peer=/ip4/127.0.0.1/tcp/%d/p2p/12D3KooWMc6viLXu8bfYyTq9PcBEYj9mckWmmuP1wy4oBZmL6pdM",
		strings.TrimPrefix(unpublished, "para://"), mute.Addr().(*net.TCPAddr).Port))
	eventually(t, func() bool { return strings.Contains(p.Notice(), "/stop") }, func() any { return p.Notice() })
	p.gets("stop", "You stay where you are.")
	if <-gone; p.Notice() != "" {
		t.Errorf("the notice is %q", p.Notice())
	}
	p.neverSaw("cannot enter")
}

func TestYesDialsWhatTheQuestionNamed(t *testing.T) {
	island, keeper := newMesh(t).site("island", ``)
	p := newMesh(t).byText("home", `door("`+island+`?peer=`+keeper.Addrs()[0]+`", 3)`)
	p.gets("go object", `-- "`+keeper.Addrs()[0]+`"`, "Type /yes")
	p.gets("no", "You stay where you are.")
	p.gets("yes", "no question")
	p.types("west 3")
	p.gets("go object", "Type /yes")
	p.gets("yes", `You are in "island"`)
}

func TestAPlayerWhomTheHostHoldsIsToldSo(t *testing.T) {
	p := newMesh(t).byText("gaol", `
-- server/start.npl --
ParaWorld.onjoin = function() ParaWorld.SetMovable(msg.nid, false) end
-- paranode.toml --
groups.server = {files = ["server/**"], main = "server/start.npl"}`)
	eventually(t, func() bool { return strings.Contains(p.types("north 1"), "!! cannot walk") }, func() any { return p.shown.all() })
	before, _, _ := strings.Cut(p.types("look"), ", facing")
	p.gets("east 9", "!! cannot walk: this world does not let you move now")
	p.gets("look", before)
}

func TestLookNamesTheLocaleAndDistantCrowds(t *testing.T) {
	p := newMesh(t).byText("fair", `
-- server/start.npl --
ParaWorld.SetLocale("green", {min = {-500, -9, -500}, max = {500, 9, 500}})
for i = 1, 5 do
  local reveller = ParaScene.CreateCharacter("", "builtin:biped", "", true)
  reveller:SetPosition(200, 0, i) ParaScene.Attach(reveller)
end
-- paranode.toml --
groups.server = {files = ["server/**"], main = "server/start.npl"}`)
	eventually(t, func() bool { return strings.Contains(p.types("look"), "Far off: a crowd of 5, 200 m east") }, func() any { return p.types("look") })
	p.gets("look", `You are in "green" of "fair"`)
}

func TestANeighbourIsAnExit(t *testing.T) {
	m := newMesh(t)
	east, _ := m.site("east", ``)
	p := m.byText("west", beside("dunes", east, 3))
	eventually(t, func() bool { return len(p.Snapshot().Neighbors) == 1 }, func() any { return p.shown.all() })
	p.gets("look", `-- Exit: "dunes", 4 m east, another world`)
	p.gets("go dunes", `You are in "east"`)
}
