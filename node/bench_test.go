package node_test

import (
	"testing"
	"time"

	"paranode/node"
)

// benchWorld is the one that is compared with Erlang, between processes.
const benchWorld = "../cmd/paranode/internal/compare/drivers/messages"

// rounds times a kind of round between two nodes on loopback.
func rounds(b *testing.B, request string) time.Duration {
	m := newMesh(b)
	name, player, done := m.add().publish(benchWorld).Name, m.add(), make(chan string, 1)
	must(player.Play(b.Context(), name, node.PlayOptions{Print: func(line string) { done <- line }}))
	if first := <-done; first != "ready" {
		b.Fatal("the world began with ", first)
	}
	for b.Loop() {
		if err := player.Send(b.Context(), name+"/main.npl", []byte(request)); err != nil {
			b.Fatal(err)
		}
		if outcome := <-done; outcome != "true" {
			b.Fatal("not every message was handled in order: ", outcome)
		}
	}
	return b.Elapsed() / time.Duration(b.N)
}

// BenchmarkTwoNodes should give at least 100,000 messages a second.
func BenchmarkTwoNodes(b *testing.B) {
	b.ReportMetric(200_000/rounds(b, `{"stream": 200000}`).Seconds(), "msgs/s")
}

func BenchmarkAskRoundTrip(b *testing.B) {
	b.ReportMetric(rounds(b, `{"asks": 2000}`).Seconds()*1e6/2000, "µs/ask")
}
