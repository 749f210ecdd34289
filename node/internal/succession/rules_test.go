package succession

import (
	"strings"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
)

func pinned(host peer.ID) hosting.Placement {
	return hosting.Placement{Named: []peer.ID{host}, Publisher: "a"}
}

func movedTo(host peer.ID) hosting.Placement {
	return hosting.Placement{Named: []peer.ID{host}, Publisher: "a", Moved: true, Former: everyone}
}

func roaming(hosts ...peer.ID) hosting.Placement {
	return hosting.Placement{Named: hosts, Publisher: "a", Roaming: true}
}

// begun is a cluster whose group has run on a for a while.
func begun(t *testing.T, place hosting.Placement, ids ...peer.ID) *cluster {
	c := newCluster(t, 1, place, ids...)
	c.boot(ids...)
	c.await(2*step, "a")
	c.run(20 * time.Second)
	return c
}

func (c *cluster) amendAll(place hosting.Placement) {
	for _, n := range c.nodes {
		c.amend(n, place)
	}
}

func (c *cluster) expectHost(id peer.ID) *simNode {
	c.t.Helper()
	host := c.expectAgreement()
	if host.id != id {
		c.fail("%s is the host, not %s", string(host.id), string(id))
	}
	return host
}

func TestAPinnedGroupWaitsForItsFormerHost(t *testing.T) {
	c := begun(t, pinned("a"), "a", "b")
	c.cut("a")
	c.amend(c.node("b"), movedTo("b"))
	c.run(time.Minute)
	c.await(step, "a")
	c.amend(c.node("a"), movedTo("b"))
	c.cut()
	c.expectLive(c.await(2*time.Second, "b"))
	c.run(10 * time.Second)
	for _, n := range c.nodes {
		if !n.plan.Settled {
			c.fail("%s still has links: %s", string(n.id), toStrings(n.plan.Links))
		}
	}
}

func TestAPinnedGroupThatWasSeizedNeverStartsOnItsFormerHost(t *testing.T) {
	c := begun(t, pinned("a"), "a", "b")
	c.kill("a")
	c.amendAll(movedTo("b"))
	if err := c.node("b").machine.Seize(); err != nil {
		t.Fatal(err)
	}
	c.await(time.Second, "b")
	c.boot("a")
	c.run(5 * time.Second)
	c.confirmed = nil
	c.cut("a")
	c.amend(c.node("a"), movedTo("a"))
	c.run(10 * time.Second)
	c.amend(c.node("b"), movedTo("a"))
	c.cut()
	c.expectLive(c.await(2*time.Second, "a"))
}

func TestTheMostPreferredStandbyTakesOver(t *testing.T) {
	c := begun(t, roaming("a", "c", "b"), "a", "b", "c")
	c.expectAgreement()
	c.kill("a")
	c.expectLive(c.await(silence+Beat, "c"))
}

func TestTheStandbyWithTheLatestStateTakesOver(t *testing.T) {
	c := begun(t, roaming("a", "b", "c"), "a", "b", "c")
	c.kill("b")
	c.run(10 * time.Second)
	c.kill("a")
	c.boot("b")
	c.expectLive(c.await(silence+Beat, "c"))
}

func TestAHostThatRestartsQuicklyKeepsItsEpoch(t *testing.T) {
	c := begun(t, roaming("a", "b"), "a", "b")
	c.kill("a")
	c.run(time.Second)
	c.boot("a")
	if host := c.await(Beat+4*step, "a"); host.plan.Epoch != 1 || host.plan.Inherited {
		c.fail("the plan is %+v", host.plan)
	}
}

func TestAReturningHostDoesNotBringBackOldState(t *testing.T) {
	for _, cutOff := range []bool{false, true} {
		c := begun(t, roaming("a", "b"), "a", "b")
		c.kill("a")
		c.await(silence+Beat, "b")
		c.run(time.Second)
		c.node("a").idle, c.node("b").idle = true, true
		if cutOff {
			c.cut("a")
		}
		c.boot("a")
		c.run(10 * time.Second)
		c.cut()
		c.run(2 * time.Second)
		c.expectLive(c.expectHost("b"))
	}
}

func TestAHostThatSleptDoesNotBringBackOldState(t *testing.T) {
	c := begun(t, roaming("a", "b"), "a", "b")
	c.node("a").frozenUntil = c.now + 4*time.Second
	c.run(6 * time.Second)
	c.expectLive(c.expectHost("b"))
}

func TestAPreferredHostGetsTheGroupBackWithItsNewState(t *testing.T) {
	c := begun(t, roaming("a", "b"), "a", "b")
	c.leave("a")
	c.await(time.Second, "b")
	c.run(2 * silence)
	c.boot("a")
	c.run(homecoming - time.Second)
	c.await(step, "b")
	c.expectLive(c.await(3*time.Second, "a"))
	if forks := len(c.node("a").forks) + len(c.node("b").forks); forks > 0 {
		c.fail("clean moves left %d forks", forks)
	}
}

func TestAGroupStaysWhereACommandHasPutIt(t *testing.T) {
	c := begun(t, roaming("a", "b", "c"), "a", "b", "c")
	if err := c.node("a").machine.Move("b"); err != nil {
		t.Fatal(err)
	}
	c.run(2 * homecoming)
	c.expectLive(c.expectHost("b"))
	c.amendAll(roaming("c", "a", "b"))
	c.expectLive(c.await(time.Second, "c"))
}

func TestAMoveThatCannotBeMadeSaysWhy(t *testing.T) {
	c := begun(t, roaming("a", "b", "d"), "a", "b", "c", "d")
	c.kill("d")
	c.run(silence + step)
	for want, err := range map[string]error{
		"does not allow":  c.node("a").machine.Move("c"),
		"not standing by": c.node("a").machine.Move("d"),
		"not running":     c.node("b").machine.Move("a"),
		"it is pinned":    begun(t, pinned("a"), "a").node("a").machine.Move("b"),
		"this node":       c.node("c").machine.Seize(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestTheSideOfAPartitionThatWasUsedWins(t *testing.T) {
	for winner, loser := range map[peer.ID]peer.ID{"a": "b", "b": "a"} {
		c := begun(t, roaming("a", "b"), "a", "b")
		c.node(loser).idle = true
		c.cut("a")
		c.run(15 * time.Second)
		if len(c.hosts()) != 2 {
			c.fail("each side should have a host")
		}
		c.cut()
		c.run(time.Second)
		c.expectLive(c.expectHost(winner))
		if loser == "b" && len(c.node(loser).forks) != 1 {
			c.fail("the losing state was not kept")
		}
	}
}

func TestAStandbyThatWasLongAwayDoesNotUndoWhatItMissed(t *testing.T) {
	c := begun(t, roaming("a", "b"), "a", "b")
	c.kill("b")
	c.run(time.Minute)
	c.kill("a")
	c.node("b").idle = true
	c.boot("b")
	c.await(silence+Beat, "b")
	c.boot("a")
	c.run(2 * time.Second)
	c.expectLive(c.expectHost("a"))
}

func TestAStateThatIsRestoredStays(t *testing.T) {
	c := begun(t, roaming("a", "b", "c"), "a", "b", "c")
	early := c.confirmed[0]
	b := c.node("b")
	b.forks, b.disk = append(b.forks, b.disk), early
	b.machine.SetMark(early.Mark)
	if err := b.machine.Seize(); err != nil {
		t.Fatal(err)
	}
	last := c.confirmed[len(c.confirmed)-1]
	c.run(2 * homecoming)
	if c.expectHost("b").head.descends(last) {
		c.fail("the later state has come back")
	}
	c.expectKept()
}

func TestADurableWriteWaitsForAStandbyUnlessThereIsNone(t *testing.T) {
	c := begun(t, roaming("a", "b"), "a", "b")
	c.kill("b")
	c.run(2 * step)
	before := len(c.confirmed)
	c.run(silence - Beat - 2*step)
	if a := c.node("a"); len(c.confirmed) != before || a.plan.Alone {
		c.fail("a write was confirmed with no standby")
	}
	c.run(2 * Beat)
	if len(c.confirmed) == before || !c.lonely[c.confirmed[before]] {
		c.fail("the host did not go on alone, and say so")
	}
	c.boot("b")
	c.run(2 * time.Second)
	if c.node("a").plan.Alone {
		c.fail("the host does not count its standby again")
	}
}

func TestOnlyNodesThatTheManifestAllowsHostOrCopy(t *testing.T) {
	c := begun(t, roaming("a"), "a", "b")
	// b goes by a manifest of its own making.
	c.amend(c.node("b"), roaming("a", "b"))
	c.run(time.Minute)
	if a, b := c.node("a"), c.node("b"); a.plan.Epoch == 0 || len(a.plan.Copiers) > 0 || b.disk.Origin == a.disk.Origin {
		c.fail("a stranger has the group or its state")
	}
}

func TestAnOustedHostCannotComeBackByOfferingState(t *testing.T) {
	c := begun(t, roaming("a", "b"), "a", "b")
	ousting := roaming("b")
	ousting.Seq, ousting.Former = 1, []peer.ID{"a"}
	c.amendAll(ousting)
	c.expectLive(c.await(time.Second, "b"))
	c.run(time.Second)
	c.kill("a")
	c.kill("b")
	c.boot("b")
	b := c.node("b")
	b.machine.Receive(0, "a", Status{Tenure: hosting.Tenure{Epoch: 50, Host: "a"}, Heir: "b"})
	if plan := b.machine.Plan(0); plan.Source != "" || plan.Epoch != 2 {
		c.fail("the plan is %+v", plan)
	}
}

func TestAHostOutbidsAClaimWhoseHostIsGone(t *testing.T) {
	c := begun(t, roaming("a", "b"), "a", "b")
	c.kill("b")
	a := c.node("a")
	a.machine.Hear(c.now, hosting.Tenure{Epoch: 7, Host: "b"})
	c.run(rumourWait + Beat)
	if a.plan.Epoch != 8 || c.starts != 1 {
		c.fail("the epoch is %d after %d starts", a.plan.Epoch, c.starts)
	}
}
