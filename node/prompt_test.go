package node_test

import (
	"slices"
	"strings"
	"testing"

	"paranode/node"
)

func (p *peer) expectValue(entry node.Entry, want string) {
	p.t.Helper()
	got, err := p.Evaluate(p.t.Context(), entry)
	if err != nil || got.Error != "" || strings.Join(got.Values, ", ") != want {
		p.t.Fatalf("%+v gave %+v, %v; want %s", entry, got, err, want)
	}
}

func TestWhatTheOwnerTypesSurvivesARestart(t *testing.T) {
	m := newMesh(t)
	host := m.add()
	link := host.publish(folder(t, counterWorld)).Name + counter
	host.expectValue(node.Entry{Neuron: `server\counter.npl`, Code: "count = 40 return count"}, "40")
	host.stop()
	m.addAt(host.home).expectReply(link, `{"by": 2}`, `{"count":42}`)
}

func TestThePromptReachesOnlyGroupsOfItsOwnNode(t *testing.T) {
	m := newMesh(t)
	host, player := m.add(), m.add()
	name := host.publish(folder(t, counterWorld)).Name
	_, printed := player.play(name)
	printed.awaitText("asked")
	player.expectValue(node.Entry{Neuron: "main.npl", Code: "NPL.nid()"}, `"`+player.ID()+`"`)
	_, err := player.Evaluate(t.Context(), node.Entry{Neuron: name + counter, Code: "count = 0"})
	expectError(t, err, "its group does not run on this node")
	_, err = host.Evaluate(t.Context(), node.Entry{Neuron: "server/typo.npl"})
	expectError(t, err, "no such neuron", "server/counter.npl")

	host.publish(folder(t, strings.Replace(counterWorld, `"lobby"`, `"annex"`, 1)))
	_, err = host.Evaluate(t.Context(), node.Entry{Neuron: counter[1:]})
	expectError(t, err, "several groups", "para://"+name+counter)
	host.expectValue(node.Entry{Neuron: "para://" + name + counter, Code: "count"}, "2")
}

func TestLuaInThePlayersLine(t *testing.T) {
	host := newMesh(t).add()
	ann := host.playByText(host.publish(folder(t, counterWorld)).Name, "Ann")
	ann.shown.awaitText("asked")
	ann.gets(`lua print("a  b\27") return 1, {x = 2}`, "| a  b\\u001b\n| 1, {x = 2}")
	ann.gets("lua error('no')", "!! prompt:1: no")
	ann.gets("neuron", "main.npl (chosen)", "server/counter.npl")
	ann.gets("neuron nope.npl", "!! cannot reach")
	ann.gets("neuron server/counter.npl", `Lua runs in "server/counter.npl"`)
	ann.types("lua if count then")
	ann.gets("lua return count * 21 end", "| >> return", "| 42")
}

func TestErrorsAreCountedInTheNoticeUntilTheNextRelease(t *testing.T) {
	const failing = "for i = 1, 3 do NPL.after(0, function() error('%s ' .. i) end) end\n"
	m := newMesh(t)
	author, friend := m.add(), m.add()
	w := author.develop(folder(t, strings.Replace(failing, "%s", "mine", 1)+"-- server/a.npl --\n"+strings.Replace(failing, "%s", "hosted", 1)+
		"-- paranode.toml --\n[groups.server]\nfiles = ['server/**']\nmain = 'server/a.npl'"), false)
	name := <-w.name
	own, _ := author.play(name)
	visit, _ := friend.play(name)
	notices := func(s *node.Session, want ...string) {
		t.Helper()
		eventually(t, func() bool { return slices.Equal(slices.Sorted(strings.SplitSeq(s.Notice(), "\n")), want) }, func() any { return s.Notice() })
	}
	notices(visit, "main.npl:1: mine 3 (3 times)")
	notices(own, "main.npl:1: mine 3 (3 times)", "server/a.npl:1: hosted 3 (3 times)")
	write(t, w.dir, "x = 1\n-- server/a.npl --\nx = 1")
	notices(own, "")
}
