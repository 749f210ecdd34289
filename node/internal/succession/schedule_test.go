package succession

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
)

var schedules = flag.Int("schedules", 200, "how many seeded schedules to run")

var everyone = []peer.ID{"a", "b", "c", "d"}

// TestSchedules names each by its seed, so -run 'Schedules/^17$' replays one.
func TestSchedules(t *testing.T) {
	for seed := range uint64(*schedules) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			[]func(*testing.T, uint64){pinnedInChaos, oneFaultAtATime, roamingInChaos, roamingInChaos}[seed%4](t, seed)
		})
	}
}

func (c *cluster) pick(ids []peer.ID) peer.ID { return ids[c.luck.IntN(len(ids))] }

func (c *cluster) upTo(d time.Duration) time.Duration { return time.Duration(c.luck.Int64N(int64(d))) }

// mishap is any fault, or the end of one.
func (c *cluster) mishap() {
	switch id := c.pick(everyone); c.luck.IntN(9) {
	case 0:
		c.kill(id)
	case 1:
		c.leave(id)
	case 2, 3, 4:
		c.boot(id)
	case 5:
		c.cut(id, c.pick(everyone))
	case 6:
		c.cut()
	case 7:
		c.delay = []time.Duration{0, 200 * time.Millisecond, 4 * time.Second}[c.luck.IntN(3)]
		c.note("delays of up to %v", c.delay)
	case 8:
		c.node(id).frozenUntil = c.now + c.upTo(8*time.Second)
		c.note("%s sleeps until %v", string(id), c.node(id).frozenUntil)
	}
}

// recover ends every fault, and has every node learn the newest manifest.
func (c *cluster) recover(newest hosting.Placement) {
	c.cut()
	c.delay = 100 * time.Millisecond
	c.run(9 * time.Second) // those who are asleep or leaving have done so
	for _, n := range c.nodes {
		c.amend(n, newest)
	}
	c.boot(everyone...)
	c.run(20 * time.Second)
}

// chaos changes the manifest too, which each node learns in its own time.
func (c *cluster) chaos(newest hosting.Placement, next func() hosting.Placement) {
	c.boot(everyone...)
	c.await(time.Second, "a")
	for range 30 {
		c.mishap()
		n := c.node(c.pick(everyone))
		switch c.luck.IntN(10) {
		case 0:
			seq := newest.Seq + 1
			newest = next()
			newest.Seq, newest.Moved, newest.Former = seq, true, everyone
			c.note("the manifest names %s, anyone %v", toStrings(newest.Named), newest.Anyone)
		case 1, 2, 3, 4:
			c.amend(n, newest)
		case 5:
			if to := c.pick(everyone); n.machine != nil && n.machine.Move(to) == nil {
				c.note("%s is told to move it to %s", string(n.id), string(to))
			}
		}
		c.run(c.upTo(4 * time.Second))
	}
	c.recover(newest)
}

func pinnedInChaos(t *testing.T, seed uint64) {
	c := newCluster(t, seed, pinned("a"), everyone...)
	c.chaos(pinned("a"), func() hosting.Placement { return pinned(c.pick(everyone)) })
	c.expectLive(c.expectAgreement())
}

func roamingInChaos(t *testing.T, seed uint64) {
	first := roaming("a", "b", "c")
	c := newCluster(t, seed, first, everyone...)
	c.chaos(first, func() hosting.Placement {
		ids := slices.Clone(everyone)
		c.luck.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		place := roaming(ids[:1+c.luck.IntN(len(ids))]...)
		place.Anyone = c.luck.IntN(4) == 0
		return place
	})
	c.expectAgreement()
	c.expectKept()
}

// oneFaultAtATime is what must go unnoticed: no confirmed write is ever missing.
func oneFaultAtATime(t *testing.T, seed uint64) {
	ids := everyone[:2+seed/4%3]
	c := newCluster(t, seed, roaming(ids...), ids...)
	c.delay = c.upTo(300 * time.Millisecond)
	c.boot(ids...)
	c.run(5 * time.Second)
	for range 6 {
		host := c.await(time.Second, ids...)
		rest := slices.DeleteFunc(slices.Clone(ids), func(id peer.ID) bool { return id == host.id })
		switch c.luck.IntN(6) {
		case 0:
			c.kill(host.id)
			c.await(4*time.Second, rest...)
		case 1:
			c.kill(host.id)
		case 2:
			c.leave(host.id)
			c.await(2500*time.Millisecond, rest...)
		case 3:
			c.kill(c.pick(rest))
		case 4:
			if to := c.pick(rest); host.machine.Move(to) == nil {
				c.await(2500*time.Millisecond, to)
			}
		case 5: // a standby that is cut off hosts for nobody
			lonely := c.node(c.pick(rest))
			lonely.idle = true
			c.cut(lonely.id)
			c.run(c.upTo(20 * time.Second))
			c.cut()
		}
		c.run(c.upTo(6 * time.Second))
		c.boot(ids...)
		c.run(5 * time.Second)
		c.expectLive(c.await(5*time.Second, ids...))
		c.run(2 * time.Second)
		for _, n := range c.nodes {
			n.idle = false
		}
	}
}
