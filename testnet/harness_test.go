package testnet_test

import (
	"sync"
	"testing"
	"testing/synctest"

	"golang.org/x/sync/errgroup"
)

// inBubble runs a benchmark once in virtual time. synctest wants a test, so it makes one.
func inBubble(b *testing.B, run func(*testing.T)) {
	b.Helper()
	once := sync.Once{} // -count repeats the test too
	test := testing.InternalTest{Name: b.Name(), F: func(t *testing.T) { once.Do(func() { synctest.Test(t, run) }) }}
	if !testing.RunTests(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{test}) {
		b.FailNow()
	}
}

// each does some work for many nodes, of which a few are at it at a time: libp2p queues
// only 16 QUIC connections that arrive at one instant.
func each(t *testing.T, n int, work func(i int) error) {
	t.Helper()
	var all errgroup.Group
	all.SetLimit(12)
	for i := range n {
		all.Go(func() error { return work(i) })
	}
	if err := all.Wait(); err != nil {
		t.Fatal(err)
	}
}
