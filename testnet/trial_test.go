package testnet_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

const trialTrip = 40 * time.Millisecond

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withBell publishes a world whose bell counts on its host, and fails at the third ring.
func withBell(t *testing.T, nodes int, placement string, test func(t *testing.T, mesh *testnet.Mesh, link string)) {
	synctest.Test(t, func(t *testing.T) {
		mesh := simulate(t, nodes, testnet.Link{RoundTrip: trialTrip})
		published, err := mesh.Publish(t.Context(), writeWorld(t, map[string]string{
			"main.npl": `local bell = ParaScene.CreateMeshPhysicsObject("old bell", "builtin:sphere", 1, 1, 1, true, "")
bell:SetPosition(3, 0, 0)
bell.onclick = function() NPL.ask("count.npl", {by = 1, ring = true}, function() end) end
ParaScene.Attach(bell)
NPL.this(function() end)`,
			"count.npl": `count = 0
NPL.this(function()
  count = count + (msg.by or 0)
  NPL.reply({count = count})
  if msg.ring and count == 3 then error("cracked") end
end)`,
			"paranode.toml": "public = ['count.npl']\n[groups.server]\nfiles = ['count.npl']\n" + placement,
		}))
		succeed(t, err)
		test(t, mesh, published.Link)
	})
}

func roles(mesh *testnet.Mesh) string {
	var all []string
	for _, row := range mesh.Report().Nodes {
		all = append(all, row.Role)
	}
	return strings.Join(all, " ")
}

func expectCount(t *testing.T, from *node.Node, link string, by, want int) {
	t.Helper()
	reply, err := from.Ask(t.Context(), link+"/count.npl", fmt.Appendf(nil, `{"by": %d}`, by))
	if err != nil || string(reply) != fmt.Sprintf(`{"count":%d}`, want) {
		t.Fatalf("got %s, %v; want %d", reply, err, want)
	}
}

func TestBotsUseThingsAndTheReportHasTheirTimesAndErrors(t *testing.T) {
	withBell(t, 1, "", func(t *testing.T, mesh *testnet.Mesh, link string) {
		succeed(t, mesh.AddBots(t.Context(), link, 2, 1))
		time.Sleep(40 * time.Second)
		r := mesh.Report()
		if r.Joins.Count != 2 || r.Joins.Median < 2*trialTrip || r.Uses < 3 || r.Talk.Count == 0 || len(r.Failures) > 0 {
			t.Errorf("the bots did not play: %+v", r)
		}
		if r.Asks.Count < 3 || r.Asks.Median < trialTrip || r.Asks.Median > trialTrip+5*time.Millisecond {
			t.Errorf("asks took %+v at a round trip of %v", r.Asks, trialTrip)
		}
		if fmt.Sprint(r.Errors) != "[{count.npl:5: cracked node1 1}]" {
			t.Errorf("the errors are %v", r.Errors)
		}
		if host := r.Nodes[0]; host.Faults != 1 || host.Players != 2 || host.Peers != 2 || host.BytesOut == 0 || roles(mesh) != "host bot bot" {
			t.Errorf("the rows are %+v", r.Nodes)
		}
	})
}

func TestAKillLosesWhatACrashWouldAndACleanRestartNothing(t *testing.T) {
	withBell(t, 2, "", func(t *testing.T, mesh *testnet.Mesh, link string) {
		host, asker := mesh.Nodes()[0], mesh.Nodes()[1]
		expectCount(t, asker, link, 1, 1)
		time.Sleep(time.Second)
		expectCount(t, asker, link, 10, 11) // which is checkpointed at once, after that rest
		expectCount(t, asker, link, 100, 111)
		succeed(t, mesh.Kill(host))
		again, err := mesh.Restart(t.Context(), host)
		if succeed(t, err); again.ID() != host.ID() || again.Addrs()[0] != mesh.Bootstrap() || mesh.Nodes()[0] != again {
			t.Errorf("it came back as %v", again.Addrs())
		}
		expectCount(t, again, link, 1000, 1011)
		_, err = mesh.Restart(t.Context(), again)
		succeed(t, err)
		expectCount(t, mesh.Nodes()[0], link, 0, 1011)
		if _, err := mesh.Restart(t.Context(), host); err == nil {
			t.Error("a node was restarted twice")
		}
	})
}

func TestTheLinkCanBeChanged(t *testing.T) {
	withBell(t, 2, "", func(t *testing.T, mesh *testnet.Mesh, link string) {
		asker := mesh.Nodes()[1]
		ask := func(padding int) time.Duration {
			began := time.Now()
			_, err := asker.Ask(t.Context(), link+"/count.npl", fmt.Appendf(nil, `{"pad": "%*s"}`, padding, ""))
			succeed(t, err)
			return time.Since(began)
		}
		ask(0)
		fast := ask(50_000)
		succeed(t, mesh.SetLink(testnet.Link{RoundTrip: trialTrip, Bandwidth: 25_000}))
		if slow := ask(50_000); fast > time.Second || slow < 2*time.Second {
			t.Errorf("50 kB took %v, and %v at 25 kB/s", fast, slow)
		}
		succeed(t, mesh.SetLink(testnet.Link{RoundTrip: time.Second}))
		if took := ask(0); took < time.Second {
			t.Errorf("an ask took %v at a round trip of 1s", took)
		}
		if mesh.SetLink(testnet.Link{Loss: 2}) == nil {
			t.Error("a loss of 2 was taken")
		}
	})
}

func TestStandbysTakeOverUnderChurnAndAllComeBack(t *testing.T) {
	withBell(t, 3, "place = 'roaming'\nhosts = ['*']\ndurable = true", func(t *testing.T, mesh *testnet.Mesh, link string) {
		if time.Sleep(5 * time.Second); roles(mesh) != "host standby standby" {
			t.Fatalf("the roles are %s", roles(mesh))
		}
		expectCount(t, mesh.Nodes()[2], link, 7, 7)
		stop, err := mesh.Churn(12*time.Second, 1)
		succeed(t, err)
		time.Sleep(time.Minute)
		stop()
		time.Sleep(15 * time.Second)
		if r := mesh.Report(); r.Kills < 3 || r.Takeovers == 0 || len(r.Failures) > 0 || strings.Count(roles(mesh), "standby") != 2 {
			t.Errorf("the report is %+v", r)
		}
		expectCount(t, mesh.Nodes()[2], link, 0, 7)
	})
}

func TestARestartedBotPlaysAgain(t *testing.T) {
	withBell(t, 1, "", func(t *testing.T, mesh *testnet.Mesh, link string) {
		succeed(t, mesh.AddBots(t.Context(), link, 1, 1))
		time.Sleep(3 * time.Second)
		bot := mesh.Nodes()[1]
		if succeed(t, mesh.Kill(bot)); roles(mesh) != "host down" {
			t.Errorf("the roles are %s", roles(mesh))
		}
		_, err := mesh.Restart(t.Context(), bot)
		succeed(t, err)
		time.Sleep(10 * time.Second)
		if r := mesh.Report(); r.Joins.Count != 2 || r.Nodes[0].Players != 1 || r.Nodes[1].Players != 1 {
			t.Errorf("the report is %+v", r)
		}
	})
}

func TestAGroupWhoseHostsAreElsewhereIsAFailure(t *testing.T) {
	withBell(t, 1, "hosts = ['12D3KooWAyfx27DcxppQ4i7jpNe8AwH743aUJJ7cz6uaeupDMADa']", func(t *testing.T, mesh *testnet.Mesh, _ string) {
		if failures := fmt.Sprint(mesh.Report().Failures); !strings.Contains(failures, `group "server" has no host`) {
			t.Errorf("the failures are %s", failures)
		}
	})
}
