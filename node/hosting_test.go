package node_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/npl"
	"paranode/testnet"
)

// onSimulatedMesh runs a test in virtual time, at a round trip of 40 ms.
func onSimulatedMesh(t *testing.T, test func(*testing.T, *mesh)) {
	synctest.Test(t, func(t *testing.T) {
		m := &mesh{must(testnet.Simulate(t.Context(), 1, testnet.Link{RoundTrip: 40 * time.Millisecond})), t}
		t.Cleanup(func() {
			if err := m.Close(); err != nil {
				t.Error(err)
			}
		})
		test(t, m)
	})
}

const tally = "/server/tally.npl"

// tallyWorld counts, and has each player number its messages for the host to check.
func tallyWorld(placement string, hosts ...*peer) string {
	var ids []string
	for _, host := range hosts {
		ids = append(ids, strconv.Quote(host.ID()))
	}
	if len(hosts) > 0 {
		placement += "\nhosts = [" + strings.Join(ids, ", ") + "]"
	}
	return `
sent, heard = 0, 0
NPL.this(function()
  if msg.echo then
    if msg.echo ~= heard + 1 then print("echo", msg.echo, "after", heard) end
    heard = msg.echo
    if heard == 400 then print("all 400") end
    return
  end
  sender = NPL.every(0.025, function()
    sent = sent + 1
    NPL.activate("server/tally.npl", {number = sent})
    if sent == 400 then sender:cancel() end
  end)
end)
-- server/tally.npl --
count = 0
NPL.this(function()
  if msg.number then return NPL.activate(msg.nid .. ":main.npl", {echo = msg.number}) end
  count = count + (msg.by or 0)
  NPL.reply({count = count, host = NPL.nid()})
end)
-- server/start.npl --
NPL.this(function() print("server: " .. msg.reason) end)
-- paranode.toml --
name = "tally"
public = ["server/tally.npl"]
[groups.server]
files = ["server/**"]
main = "server/start.npl"
` + placement + "\n"
}

const roamingDurable = "place = \"roaming\"\ndurable = true"

func (p *peer) pin(link string) {
	p.t.Helper()
	if _, err := p.Pin(p.t.Context(), link, nil); err != nil {
		p.t.Fatal(err)
	}
}

func (p *peer) expectTally(link string, by, count int, host *peer) {
	p.t.Helper()
	p.expectReply(link+tally, fmt.Sprintf(`{"by":%d}`, by), fmt.Sprintf(`{"count":%d,"host":%q}`, count, host.ID()))
}

func (p *peer) server(link string) node.GroupStatus {
	return must(p.Groups(p.t.Context(), link))[0]
}

func (p *peer) awaitRole(link, role string, standbys int) {
	p.t.Helper()
	eventually(p.t, func() bool {
		status := p.server(link)
		return status.Role == role && len(status.Standbys) == standbys
	}, func() any { return fmt.Sprint(p.server(link), p.log.all()) })
}

// roamOn publishes on the first of the hosts, and returns when the rest stand by.
func roamOn(t *testing.T, hosts ...*peer) string {
	dir := folder(t, tallyWorld(roamingDurable, hosts...))
	link := "para://" + hosts[0].publish(dir).Name
	for _, standby := range hosts[1:] {
		standby.pin(link)
	}
	hosts[0].awaitRole(link, "host", len(hosts)-1)
	return link
}

func (m *mesh) kill(p *peer) {
	if err := m.Kill(p.Node); err != nil {
		m.t.Fatal(err)
	}
}

func (m *mesh) cutOff(side ...*peer) {
	var nodes []*node.Node
	for _, p := range side {
		nodes = append(nodes, p.Node)
	}
	if err := m.Partition(nodes...); err != nil {
		m.t.Fatal(err)
	}
}

func TestAStandbyTakesOverFromAKilledHostWithinFiveSeconds(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		host, standby, player := m.add(), m.add(), m.add()
		link := roamOn(t, host, standby)
		player.expectTally(link, 7, 7, host)
		_, printed := player.play(link)
		time.Sleep(2 * time.Second)

		m.kill(host)
		killed := time.Now()
		player.expectTally(link, 1, 8, standby)
		took := time.Since(killed)
		if t.Logf("the takeover took %v", took); took > 5*time.Second {
			t.Error("that is too long")
		}
		standby.log.awaitText("server: takeover")
		printed.expect("all 400")
		standby.log.awaitText("durable but has no standby")
		m.add().expectTally(link, 0, 8, standby)

		host.stop()
		back := m.addAt(host.home)
		back.awaitRole(link, "standby", 0)
		back.expectTally(link, 1, 9, standby)
		back.awaitRole(link, "host", 1)
		player.expectTally(link, 1, 10, back)
	})
}

func TestAHostThatExitsHandsOverAtOnceWithNothingLost(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		host, standby, player := m.add(), m.add(), m.add()
		link := "para://" + host.publish(folder(t, tallyWorld(`place = "roaming"`+"\nhosts = [\"*\"]"))).Name
		standby.pin(link)
		host.awaitRole(link, "host", 1)
		_, printed := player.play(link)
		time.Sleep(2 * time.Second)
		player.expectTally(link, 7, 7, host)

		left := time.Now()
		go host.stop()
		standby.awaitRole(link, "host", 0)
		player.expectTally(link, 1, 8, standby)
		if took := time.Since(left); took > time.Second {
			t.Errorf("the handover took %v", took)
		}
		printed.expect("all 400")
		m.add().expectTally(link, 0, 8, standby)
	})
}

func TestAGroupMovesByCommandWithNoMessageLostRepeatedOrReordered(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		a, b, c, player := m.add(), m.add(), m.add(), m.add()
		link := roamOn(t, a, b, c)
		_, printed := player.play(link)
		for i, to := range []*peer{c, b, a, b} {
			time.Sleep(time.Second)
			if _, err := a.Move(t.Context(), link, "server", to.ID(), node.MoveOptions{}); err != nil {
				t.Fatal(err)
			}
			player.expectTally(link, 1, i+1, to)
		}
		printed.expect("all 400")
		for _, p := range []*peer{a, b, c} {
			if forks := p.server(link).Forks; len(forks) > 0 {
				t.Errorf("clean moves have left the forks %v", forks)
			}
		}

		_, err := player.Move(t.Context(), link, "server", a.ID(), node.MoveOptions{})
		expectError(t, err, "only the publisher")
		_, err = a.Move(t.Context(), link, "server", player.ID(), node.MoveOptions{})
		expectError(t, err, "does not allow "+player.ID())
		_, err = a.Move(t.Context(), link, "sever", b.ID(), node.MoveOptions{})
		expectError(t, err, `no such group: it has ["server"]`)
		_, err = a.Move(t.Context(), link, "server", "b", node.MoveOptions{})
		expectError(t, err, "not a peer ID")
		player.pin(link)
		_, err = player.State(t.Context(), link, "server", "")
		expectError(t, err, "none of its state")
	})
}

func TestAPinnedGroupMovesByManifestWithNoMessageLostRepeatedOrReordered(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		a, b, c, player := m.add(), m.add(), m.add(), m.add()
		dir := folder(t, tallyWorld(""))
		link := "para://" + a.publish(dir).Name
		b.pin(link)
		c.pin(link)
		_, printed := player.play(link)
		for i, to := range []*peer{b, c, a} {
			time.Sleep(2 * time.Second)
			write(t, dir, tallyWorld("", to))
			a.publish(dir)
			to.awaitRole(link, "host", 0)
			player.expectTally(link, 1, i+1, to)
		}
		printed.expect("all 400")
		_, err := a.Move(t.Context(), link, "server", b.ID(), node.MoveOptions{})
		expectError(t, err, "it is pinned")
	})
}

func TestAPinnedGroupNeverRunsTwiceUnlessItIsForced(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		publisher, first, second := m.add(), m.add(), m.add()
		dir := folder(t, tallyWorld("", first))
		link := "para://" + publisher.publish(dir).Name
		first.pin(link)
		second.pin(link)
		publisher.expectTally(link, 5, 5, first)

		m.cutOff(first)
		write(t, dir, tallyWorld("", second))
		publisher.publish(dir)
		second.log.awaitText("waits for its former host")
		time.Sleep(time.Minute)
		first.expectTally(link, 1, 6, first)
		second.awaitRole(link, "waiting", 0)
		m.cutOff()
		time.Sleep(time.Minute) // a pinner looks for a record that it has missed every 30 s
		publisher.expectTally(link, 1, 7, second)

		m.kill(second)
		write(t, dir, tallyWorld("", first))
		publisher.publish(dir)
		first.awaitRole(link, "waiting", 0)
		_, err := publisher.Move(t.Context(), link, "server", first.ID(), node.MoveOptions{Force: true})
		expectError(t, err, "run it on "+first.ID())
		must(first.Move(t.Context(), link, "server", first.ID(), node.MoveOptions{Force: true}))
		publisher.expectTally(link, 0, 6, first)
	})
}

func TestAfterAPartitionAllAgreeAndTheLosingStateCanBeRestored(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		a, b, player := m.add(), m.add(), m.add()
		link := roamOn(t, a, b)
		player.expectTally(link, 10, 10, a)
		m.cutOff(b)
		b.awaitRole(link, "host", 0)
		b.expectTally(link, 500, 510, b)
		for i := range 20 {
			time.Sleep(time.Second)
			player.expectTally(link, 1, 11+i, a)
		}
		m.cutOff()
		a.awaitRole(link, "host", 1)
		for _, p := range []*peer{a, b, player} {
			p.expectTally(link, 0, 30, a)
		}

		b.log.awaitText("is kept as the fork")
		fork := b.server(link).Forks[0].ID
		expectCount := func(p *peer, fork string, want int) {
			t.Helper()
			var state map[string]struct{ Count int }
			shown := must(p.State(t.Context(), link, "server", fork))
			if err := json.Unmarshal(shown, &state); err != nil || state["server/tally.npl"].Count != want {
				t.Fatalf("the state is %s, %v; want a count of %d", shown, err, want)
			}
		}
		expectCount(b, fork, 510)
		expectCount(b, "", 30)
		_, err := b.Restore(t.Context(), link, "server", "nothing")
		expectError(t, err, "nothing")
		must(b.Restore(t.Context(), link, "server", fork))
		b.awaitRole(link, "host", 1)
		time.Sleep(time.Minute)
		player.expectTally(link, 1, 511, b)
		expectCount(a, a.server(link).Forks[0].ID, 30)
	})
}

func TestTheStateBeforeAnEvictionCanBeRestored(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		host := m.addWith(node.Config{Home: t.TempDir(), Limits: npl.Limits{Memory: 4 << 20}})
		const flooding = `if msg.flood then
  hoard = {hoard, ("x"):rep(1e5)}
  NPL.activate("server/tally.npl", {flood = true})
end
count = count +`
		link := "para://" + host.publish(folder(t, strings.Replace(tallyWorld(""), "count = count +", flooding, 1))).Name
		host.expectTally(link, 3, 3, host)
		time.Sleep(time.Second) // for a checkpoint
		host.expectReply(link+tally, `{"flood":true}`, fmt.Sprintf(`{"count":3,"host":%q}`, host.ID()))
		host.log.awaitText("neuron suspended: the group is over its memory")
		forks := host.server(link).Forks
		if len(forks) != 1 {
			t.Fatalf("the forks are %v; log: %q", forks, host.log.all())
		}
		must(host.Restore(t.Context(), link, "server", forks[0].ID))
		host.expectTally(link, 1, 4, host)
	})
}

func TestStateSurvivesARestartAndCodeThatFailsToLoad(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		publisher, host := m.add(), m.add()
		dir := folder(t, tallyWorld("", host))
		link := "para://" + publisher.publish(dir).Name
		host.pin(link)
		host.expectTally(link, 3, 3, host)
		write(t, dir, "-- server/tally.npl --\ncount = 0\nerror('oops')\n")
		publisher.publish(dir)
		host.log.awaitText("server/tally.npl:2: oops")
		host.expectTally(link, 1, 4, host)

		host.stop()
		host = m.addAt(host.home)
		host.expectTally(link, 1, 5, host)
		host.log.awaitText("server: restart")
		host.log.awaitText("still running its old release")
		write(t, dir, strings.Replace(tallyWorld("", host), "(msg.by or 0)", "100 * msg.by", 1))
		publisher.publish(dir)
		host.log.awaitText("server: reload")
		host.expectTally(link, 1, 105, host)
		if slices.ContainsFunc(host.log.all(), func(line string) bool { return strings.Contains(line, "server: start") }) {
			t.Errorf("the group started afresh: %q", host.log.all())
		}
	})
}

func TestAWorldGoesOnIfItsPublisherGoesBeforeAnyoneHasTheNewestRelease(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		host, standby := m.add(), m.add()
		link := roamOn(t, host, standby)
		standby.expectTally(link, 7, 7, host)
		dir := folder(t, tallyWorld(roamingDurable, host, standby)+"-- note.txt --\nsecond")
		m.cutOff(standby)
		must(host.Publish(t.Context(), dir, node.PublishOptions{Replace: true}))
		m.kill(host)
		m.cutOff()
		standby.awaitRole(link, "host", 0)

		newcomer := m.add()
		newcomer.expectTally(link, 1, 8, standby)
		_, printed := newcomer.play(link)
		printed.expect("all 400")
		_, err := newcomer.Get(t.Context(), link, t.TempDir(), nil)
		expectError(t, err, "no reachable peer has it")
	})
}
