package node_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"paranode/node"
)

func (p *peer) ledgerFile(pattern string) string {
	return must(filepath.Glob(filepath.Join(p.home, "groups", "*", "server-*", pattern)))[0]
}

func TestAHostThatLosesAForkStopsThoughItCannotSaveThat(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		a, b := m.add(), m.add()
		link := roamOn(t, a, b)
		m.cutOff(a)
		b.awaitRole(link, "host", 0)
		for i := range 5 {
			time.Sleep(time.Second)
			b.expectTally(link, 1, i+1, b)
		}
		note := a.ledgerFile("note")
		if os.Remove(note) != nil || os.Mkdir(note, 0o700) != nil {
			t.Fatal("cannot block the note")
		}
		m.cutOff()
		a.log.awaitText("cannot save who hosts")
		a.awaitRole(link, "waiting", 0)
		if err := os.Remove(note); err != nil {
			t.Fatal(err)
		}
		a.awaitRole(link, "standby", 0)
	})
}

func TestAPinnedGroupThatIsRemovedAndAddedElsewhereDoesNotRunTwice(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		publisher, first := m.add(), m.add()
		dir := folder(t, tallyWorld("", first))
		link := "para://" + publisher.publish(dir).Name
		first.pin(link)
		publisher.expectTally(link, 5, 5, first)
		m.cutOff(first)
		write(t, dir, "-- paranode.toml --\nname = 'tally'\nstate.'server/tally.npl' = 'keep'\nstate.'server/start.npl' = 'keep'\n")
		publisher.publish(dir)
		write(t, dir, tallyWorld(""))
		publisher.publish(dir)
		publisher.awaitRole(link, "waiting", 0)
		m.cutOff()
		time.Sleep(time.Minute)
		publisher.expectTally(link, 1, 6, publisher)
	})
}

func TestGCKeepsTheReleaseThatWroteAStoppedGroupsState(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		publisher, host := m.add(), m.add()
		dir := folder(t, tallyWorld("", host))
		link := "para://" + publisher.publish(dir).Name
		host.pin(link)
		host.expectTally(link, 3, 3, host)
		write(t, dir, "-- server/tally.npl --\nerror('oops')\n")
		publisher.publish(dir)
		host.log.awaitText("oops")
		publisher.stop()
		host.stop()

		brief := must(m.Add(t.Context(), node.Config{Home: host.home, Transient: true}))
		must(brief.GC(t.Context(), node.GCOptions{All: true}))
		if err := brief.Close(); err != nil {
			t.Fatal(err)
		}
		host = m.addAt(host.home)
		host.expectTally(link, 1, 4, host)
	})
}

func TestMailFindsAKilledHostThatIsBackAtAnotherAddress(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		host, player := m.add(), m.add()
		link := "para://" + host.publish(folder(t, tallyWorld("durable = true"))).Name
		player.expectTally(link, 1, 1, host)
		time.Sleep(time.Second)
		m.kill(host)
		host.stop()
		if !player.server(link).Silent {
			t.Error("a killed host is not reported as silent")
		}
		player.expectTally(link, 1, 2, m.addAt(host.home))
		if player.server(link).Silent {
			t.Error("a running host is reported as silent")
		}
	})
}

func TestAnAskThatNamesTheHostIsAnsweredByItsSuccessor(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		a, b, player := m.add(), m.add(), m.add()
		dir := folder(t, tallyWorld(roamingDurable, a, b))
		write(t, dir, `NPL.this(function()
  NPL.ask("`+a.ID()+`:server/tally.npl", {by = 1}, function(reply, err) print(reply and reply.host or err) end)
  NPL.after(2, function()
    NPL.ask("`+a.ID()+`:server/tally.npl", {by = 1}, function(reply, err) print(reply and reply.host or err) end)
  end)
end)`)
		link := "para://" + a.publish(dir).Name
		b.pin(link)
		a.awaitRole(link, "host", 1)
		_, printed := player.play(link)
		printed.expect(a.ID())
		m.cutOff(a)
		printed.expect(b.ID())
	})
}

func TestADamagedPinnedGroupIsStartedByForceOnceItsFileIsGone(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		host := m.add()
		link := "para://" + host.publish(folder(t, tallyWorld(""))).Name
		host.expectTally(link, 1, 1, host)
		host.stop()
		log := host.ledgerFile("*.log")
		if err := os.Truncate(log, 40); err != nil {
			t.Fatal(err)
		}
		host = m.addAt(host.home)
		force := node.MoveOptions{Force: true}
		_, err := host.Move(t.Context(), link, "server", host.ID(), force)
		if expectError(t, err, log, "damaged"); !strings.Contains(host.server(link).Error, log) {
			t.Errorf("the group stands as %+v", host.server(link))
		}
		if err := os.Remove(log); err != nil {
			t.Fatal(err)
		}
		must(host.Move(t.Context(), link, "server", host.ID(), force))
		host.expectTally(link, 0, 0, host)
	})
}

func TestANodeCanBeClosedTwiceAtOnce(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		a, b := m.add(), m.add()
		link := roamOn(t, a, b)
		var closing sync.WaitGroup
		closing.Go(a.stop)
		closing.Go(a.stop)
		closing.Wait()
		b.expectTally(link, 0, 0, b)
	})
}
