package node_test

import (
	"testing"
	"time"

	"paranode/node"
)

// benchWorld's main neuron does a round of work each time that it is sent
// {stream} or {asks}, and prints when the host's script has handled the last message.
const benchWorld = `
local text, left, sent = ("x"):rep(80), 0, 0
local function pump()
  for _ = 1, math.min(left, 1000) do
    if NPL.activate("server/sink.npl", {n = sent + 1, text = text}) ~= 0 then return NPL.after(0.001, pump) end
    left, sent = left - 1, sent + 1
  end
  if left > 0 then return NPL.after(0, pump) end
  NPL.ask("server/sink.npl", {}, function(reply, err) print(reply and reply.handled == sent or err) end, 60)
end
local function ping(_, err)
  left = left - 1
  if err or left < 0 then return print(err or true) end
  NPL.ask("server/echo.npl", {n = left, text = text}, ping)
end
NPL.this(function()
  left = msg.stream or msg.asks or 0
  if msg.stream then pump() elseif msg.asks then ping() end
end)
-- server/sink.npl --
handled = 0
NPL.this(function()
  if not msg.n then return NPL.reply({handled = handled}) end
  if msg.n == handled + 1 and #msg.text == 80 then handled = msg.n end
end)
-- server/echo.npl --
NPL.this(function() NPL.reply({n = msg.n, text = msg.text}) end)
-- paranode.toml --
public = ["main.npl", "server/*"]
groups.server.files = ["server"]`

// rounds times a kind of round between two nodes on loopback.
func rounds(b *testing.B, request string) time.Duration {
	m := newMesh(b)
	name, player, done := m.add().publish(folder(b, benchWorld)).Name, m.add(), make(chan string, 1)
	must(player.Play(b.Context(), name, node.PlayOptions{Print: func(line string) { done <- line }}))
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
