package switchboard

import (
	"strings"
	"testing"

	"paranode/node/internal/presence"
)

func TestCrossingDialsMakeOneLinkAndLoseNothing(t *testing.T) {
	m := &mesh{t: t}
	a, b := m.add(), m.add()
	server := a.serve("server")
	for _, n := range []*testNode{a, b} {
		player := n.play()
		for range 200 {
			server.Dial(player.self)
			player.call(server)
			player.say(server, "x", "", strings.Repeat("y", maxFrame))
			player.Hangup(server.self)
			player.expect(presence.Down, server.self, "")
			server.expect(presence.Frame, player.self, "x")
			server.expect(presence.Frame, player.self, "")
			server.expect(presence.Frame, player.self, strings.Repeat("y", maxFrame))
			server.expect(presence.Down, player.self, "")
		}
	}
}
