package node_test

import (
	"testing"
	"time"

	"paranode/node"
)

// command is a node that lives for one command, and knows nothing of who hosts what.
func (m *mesh) command() *peer {
	p := &peer{t: m.t, Node: must(m.Add(m.t.Context(), node.Config{Home: m.t.TempDir(), Transient: true}))}
	m.t.Cleanup(p.stop)
	return p
}

func TestACommandsAskFollowsItsGroup(t *testing.T) {
	onSimulatedMesh(t, func(t *testing.T, m *mesh) {
		first, second, third := m.add(), m.add(), m.add()
		link := roamOn(t, first, second, third)
		if _, err := first.Move(t.Context(), link, "server", third.ID(), node.MoveOptions{}); err != nil {
			t.Fatal(err)
		}
		m.command().expectTally(link, 1, 1, third)

		asker := m.command()
		asker.expectTally(link, 1, 2, third)
		third.awaitRole(link, "host", 2)
		// The kill comes less than a round trip into the ask.
		time.AfterFunc(30*time.Millisecond, func() { _ = m.Kill(third.Node) })
		asker.expectTally(link, 1, 3, first)

		first.awaitRole(link, "host", 1)
		m.kill(first)
		m.command().expectTally(link, 1, 4, second)
	})
}
