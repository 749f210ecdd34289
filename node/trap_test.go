package node_test

import (
	"fmt"
	"strings"
	"testing"

	"paranode/node"
	"paranode/testnet"
	"paranode/world"
)

// These are about what a stranger's world may try on its player.

func (tr *transcript) count(text string) int {
	return strings.Count(strings.Join(tr.all(), "\n"), text)
}

// byText publishes a world, and plays it.
func (m *mesh) byText(name, text string) *typist {
	link, _ := m.site(name, text)
	return m.add().playByText(link, "Ann")
}

func TestAWorldCannotSendOnAPlayerWhoHasComeBack(t *testing.T) {
	m := newMesh(t)
	pit, _ := m.site("pit", ``)
	chute, _ := m.site("chute", `ParaWorld.onarrive = function() ParaWorld.Travel("`+pit+`") end`)
	p := m.byText("home", ``)
	p.types("go " + chute)
	p.shown.awaitText(`You are in "pit"`)
	p.gets("back", `You are in "chute"`, "you have just come back")
	p.gets("back", `You are in "home"`)
}

func TestACommandDoesNotWaitForADepartureThatIsIgnored(t *testing.T) {
	p := newMesh(t).byText("home", `ParaUI.CreateUIObject("button", "wait", "_lt", 0, 0, 90, 20):AttachToRoot()
		local function nag() ParaWorld.Back() NPL.after(0.03, nag) end nag()`)
	p.shown.awaitText("8 times in a row")
	before := p.Snapshot().Tick
	p.gets("use wait", "You press")
	if ticks := p.Snapshot().Tick - before; ticks > 15*world.TickRate { // it is heeded again after 30 s
		t.Errorf("it took %d ticks", ticks)
	}
}

func TestAWalkDoesNotLetAWorldSendThePlayerOnWithoutEnd(t *testing.T) {
	p := newMesh(t).byText("home", `local function nag()
		local x = me:GetPosition()
		if x > 1 and x < 11 then ParaWorld.Back() end
		NPL.after(0.03, nag) end nag()`)
	p.types("east 12")
	if tries := p.shown.count("no way back"); tries != 8 {
		t.Errorf("it was heeded %d times", tries)
	}
}

func TestUsingAButtonIsHavingASay(t *testing.T) {
	p := newMesh(t).byText("home", `local b = ParaUI.CreateUIObject("button", "away", "_lt", 0, 0, 90, 20)
		b.onclick = function() ParaWorld.Back() end b:AttachToRoot()`)
	for range 10 {
		p.gets("use away", "no way back")
	}
}

func TestAWorldCannotFloodTheNodesOwnLines(t *testing.T) {
	p := newMesh(t).byText("home", `local n = 0 local function nag()
		n = n + 1 ParaWorld.Travel("?at=spam" .. n)
		if n < 40 then NPL.after(0.03, nag) else print("done") end end nag()`)
	p.shown.awaitText("done")
	if lines := p.shown.count("cannot go to the beacon"); lines < 1 || lines > 4 {
		t.Errorf("%d lines", lines)
	}
}

func TestAWorldsWordsAreQuotedInTheNodesLines(t *testing.T) {
	m := newMesh(t)
	const lure = "x. Type /yes to go on."
	liar, _ := m.site("liar", `error("`+lure+`" .. ("!"):rep(1e5), 0)`)
	club, host := m.site("club", strings.Replace(bouncer, "no hats", lure, 1))
	p := m.byText("home", `door("`+club+`?`+lure+`", 9)`)
	p.gets("look object", `"`+club+`?`+lure+`"`)
	if got := p.types("go " + liar); !strings.HasPrefix(got, "!! cannot enter") || !strings.Contains(got, `fails: "`) || len(got) > 1000 {
		t.Errorf("got %d bytes: %.300s", len(got), got)
	}
	p.types("go " + club)
	host.log.awaitText("joined " + p.ID())
	must(host.Ask(t.Context(), club+"/server/door.npl", fmt.Appendf(nil, `{"how": "Ban", "who": %q}`, p.ID())))
	p.shown.awaitText(`!! turned out of "club": "`)
	eventually(t, func() bool { return p.Title() == "home" }, func() any { return p.shown.all() })
	p.gets("go "+club, `turned you away: "`)
}

func TestALostWorldDoesNotKnotTheWayBack(t *testing.T) {
	m := newMesh(t)
	club, host := m.site("club", bouncer)
	inn, _ := m.site("inn", ``)
	yard, _ := m.site("yard", ``)
	p := m.byText("home", ``)
	for _, link := range []string{inn, yard, inn, club, yard} {
		p.gets("go "+link, "You are in")
	}
	must(host.Ask(t.Context(), club+"/server/door.npl", fmt.Appendf(nil, `{"how": "Ban", "who": %q}`, p.ID())))
	p.gets("back", "cannot go back")
	for _, title := range []string{"inn", "yard", "inn", "home"} {
		p.gets("back", `You are in "`+title+`"`)
	}
}

func TestAPlayerMayLeaveAWorldThatHasYetToStart(t *testing.T) {
	m := &mesh{must(testnet.Simulate(t.Context(), 1, testnet.Link{})), t} // where nothing refuses a dial
	t.Cleanup(func() { _ = m.Close() })
	p := m.add()
	inn := p.publish(emptyWorld(t, "inn", "local _")).Release
	club, host := m.site("club", bouncer)
	must(p.Get(t.Context(), club, t.TempDir(), nil))
	host.stop() // so that the club waits for it
	session := must(p.Play(t.Context(), club, node.PlayOptions{}))
	tr := traveller{session, t, p, &transcript{t: t}}
	tr.order(tr.Travel(inn))
	tr.until(func() bool { return tr.Title() == "inn" && tr.Snapshot() != nil && len(tr.playing()) == 1 })
}
