package examples

import (
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
	"paranode/world"
)

// contestant plays capture the flag by commands, and keeps all that it is told.
type contestant struct {
	t       *testing.T
	session *node.Session
	mu      sync.Mutex
	unread  []string
}

// complaints fails a test with whatever a node warns of.
type complaints struct{ t *testing.T }

func (c complaints) Write(line []byte) (int, error) {
	c.t.Errorf("%s", line)
	return len(line), nil
}

func strictNode(t *testing.T, mesh *testnet.Mesh) *node.Node {
	return must(mesh.Add(t.Context(), node.Config{Log: slog.New(slog.NewTextHandler(complaints{t}, &slog.HandlerOptions{Level: slog.LevelWarn}))}))
}

func enterContest(t *testing.T, mesh *testnet.Mesh, link, nick, team string) *contestant {
	c := &contestant{t: t}
	c.session = must(strictNode(t, mesh).Play(t.Context(), link, node.PlayOptions{
		Nick: nick, Print: c.note, Talk: node.TalkOptions{Show: func(l node.Line) { c.note(l.String()) }},
	}))
	c.hears("Choose a team.")
	c.do("use Join " + team)
	c.hears("You play for " + team + ".")
	return c
}

func (c *contestant) note(line string) {
	if strings.HasPrefix(line, "broken:") {
		c.t.Error(line)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unread = append(c.unread, line)
}

func (c *contestant) do(command string) { <-c.session.Command(command) }

// hears reads on to a line with a text in it. Time is virtual.
func (c *contestant) hears(text string) {
	c.t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); ; time.Sleep(world.Tick) {
		c.mu.Lock()
		unread := c.unread
		at := slices.IndexFunc(unread, func(line string) bool { return strings.Contains(line, text) })
		c.unread = unread[at+1:]
		c.mu.Unlock()
		if at >= 0 {
			return
		} else if time.Now().After(deadline) {
			c.t.Fatalf("never heard %q, only %q", text, unread)
		}
	}
}

func TestAMatchOfCaptureTheFlagOverALossyNetwork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mesh := must(testnet.Simulate(t.Context(), 1, testnet.Link{RoundTrip: 100 * time.Millisecond, Loss: 0.02, Seed: 1}))
		defer mesh.Close()
		link := must(strictNode(t, mesh).Publish(t.Context(), "flag", node.PublishOptions{})).Link
		ann, bob := enterContest(t, mesh, link, "Ann", "red"), enterContest(t, mesh, link, "Bob", "blue")
		ann.hears("Go!")

		ann.do("go blue base")
		bob.hears("Ann has the blue flag.")
		ann.do("go red base")
		bob.hears("Ann scores for red.")

		ann.do("go blue base")
		ann.do("go lobby")
		bob.session.Command("go lobby")
		ann.hears("Bob catches Ann.")

		cy := enterContest(t, mesh, link, "Cy", "blue")
		cy.do("look")
		cy.hears("Red 1 : 0 Blue")
		cy.do("go west 35")
		cy.do("go red base")
		ann.hears("Cy has the red flag.")
		cy.session.Close()
		ann.hears("Cy has left, and the red flag is home.")

		bob.hears("Red wins.")
		bob.session.Close()
		ann.hears("A team has gone.")
	})
}
