package dht

import (
	"flag"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	kbucket "github.com/libp2p/go-libp2p-kbucket"
)

var (
	sizes   = flag.String("nodes", "", "sizes of mesh for TestFigures, as in 50,500")
	lookups = flag.Int("lookups", 3000, "lookups that TestFigures makes after the nodes vanish")
)

// usualCharter is the size of one that names a group and its host.
const usualCharter = 250

// TestFigures is a benchmark in virtual time, which needs a *testing.T.
func TestFigures(t *testing.T) {
	if *sizes == "" {
		t.Skip("give -nodes")
	}
	for size := range strings.SplitSeq(*sizes, ",") {
		t.Run(size, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := newCrowd(t, valueOf(strconv.Atoi(size)))
				c.measureUpkeep()
				c.measureChurn(c.measureNames(200), *lookups)
			})
		})
	}
}

func TestNamesResolveQuicklyAndOutliveAThirdOfTheNodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd(t, 30)
		c.measureChurn(c.measureNames(12), 24)
	})
}

// cost logs the requests and bytes for each of n times that work does something.
func (c *crowd) cost(what string, n int, work func()) {
	requests, bytes := c.requests.Load(), c.bytes.Load()
	work()
	c.t.Helper()
	c.t.Logf("%s: %.1f requests, %d bytes", what, float64(c.requests.Load()-requests)/float64(n), (c.bytes.Load()-bytes)/int64(n))
}

// each does work at once for all below n, and lets its last requests end.
func each(n int, work func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { work(i) })
	}
	all.Wait()
	time.Sleep(4 * roundTrip)
}

// measureUpkeep ends just after a round of it, so that little falls in what is measured next.
func (c *crowd) measureUpkeep() {
	time.Sleep(time.Minute)
	c.cost("a node's upkeep for 20 minutes", len(c.nodes), func() { time.Sleep(20 * time.Minute) })
	table := 0
	for _, m := range c.nodes {
		table += m.Size()
	}
	c.t.Logf("a table has %d peers", table/len(c.nodes))
}

func (c *crowd) measureNames(n int) []Record {
	records, publishers, askers := make([]Record, n), make([]*member, n), make([]*member, n)
	for i := range records {
		records[i], publishers[i] = c.newRecord(usualCharter), c.nodes[c.pick(len(c.nodes))]
	}
	c.cost("putting a record of "+strconv.Itoa(len(records[0].data))+" bytes", n, func() {
		each(n, func(i int) {
			if copies, err := publishers[i].Put(c.t.Context(), records[i]); err != nil || copies != bucketSize {
				c.t.Errorf("%d copies, %v", copies, err)
			}
		})
	})
	c.cost("providing", n, func() {
		each(n, func(i int) { _ = publishers[i].Provide(c.t.Context(), rootNumber(i)) })
	})
	copies, nearest := 0, 0
	for i, r := range records {
		near := kbucket.SortClosestPeers(c.ids(), kbucket.ConvertKey(r.Name.routingKey()))[:bucketSize]
		for _, m := range c.nodes {
			if m.records.get(r.Name.routingKey()) != nil {
				if copies++; slices.Contains(near, m.host.ID()) {
					nearest++
				}
			}
		}
		askers[i] = c.stranger(r)
	}
	c.t.Logf("a name has %.1f copies, %.1f of them on its %d nearest nodes", float64(copies)/float64(n), float64(nearest)/float64(n), bucketSize)
	took := make([]timing, n)
	c.cost("a lookup", n, func() {
		each(n, func(i int) { took[i] = askers[i].resolve(c.t.Context(), records[i].Name) })
	})
	if median := c.report(took); median > 3*roundTrip {
		c.t.Errorf("the median resolve takes %v", median)
	}
	return records
}

// stranger gives a living node that does not hold the record.
func (c *crowd) stranger(r Record) *member {
	for {
		if m := c.nodes[c.pick(len(c.nodes))]; !m.vanished.Load() && m.records.get(r.Name.routingKey()) == nil {
			return m
		}
	}
}

// measureChurn makes all its lookups at the instant when the nodes vanish, so that none
// gains from another's repairs.
func (c *crowd) measureChurn(records []Record, n int) {
	for gone := 0; gone < len(c.nodes)*3/10; {
		if m := c.nodes[c.pick(len(c.nodes))]; !m.vanished.Load() {
			m.vanish()
			gone++
		}
	}
	took, askers := make([]timing, n), make([]*member, n)
	for i := range askers {
		askers[i] = c.stranger(records[i%len(records)])
	}
	c.cost("a lookup after 30% have vanished", n, func() {
		each(n, func(i int) { took[i] = askers[i].resolve(c.t.Context(), records[i%len(records)].Name) })
	})
	c.report(took)
}

// report checks that 99.9% resolved, and gives the median wait.
func (c *crowd) report(all []timing) time.Duration {
	took := slices.DeleteFunc(slices.Clone(all), func(t timing) bool { return t.seq == 0 })
	if c.t.Logf("%d of %d resolved", len(took), len(all)); 1000*len(took) < 999*len(all) {
		c.t.Fatal("too few")
	}
	spread := func(what string, of func(timing) time.Duration) time.Duration {
		times, sum := make([]time.Duration, len(took)), time.Duration(0)
		for i, t := range took {
			times[i] = of(t)
			sum += times[i]
		}
		slices.Sort(times)
		c.t.Logf("  %s: mean %.2f round trips, median %v, 99th percentile %v, longest %v", what,
			float64(sum)/float64(len(times))/float64(roundTrip), times[len(times)/2], times[int(math.Ceil(0.99*float64(len(times))))-1], slices.Max(times))
		return times[len(times)/2]
	}
	spread("first record", func(t timing) time.Duration { return t.first })
	spread("end", func(t timing) time.Duration { return t.ended })
	// A command waits until the search settles, or for 300 ms after the first record.
	return spread("wait", func(t timing) time.Duration {
		if t.settled == 0 {
			t.settled = t.ended
		}
		return min(t.settled, t.first+300*time.Millisecond)
	})
}
