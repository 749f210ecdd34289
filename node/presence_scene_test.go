package node_test

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"paranode/node"
	"paranode/testnet"
)

// scene is a run of testdata/walkers. Each player and each hosted group has a node.
type scene struct {
	// still players stand in the middle.
	players int
	still   bool
	// transient players only ask the DHT, and so keep no connections for its sake.
	transient bool
	// Each of the hosted groups has a herd of walkers. There is always one group.
	owners, herd int
	// The land is a grid of rooms that are size metres square, or one such field.
	columns, rows int
	size          float64
	locales       bool
	// interest is the body of the table for SetInterest.
	interest string
	// The measuring starts when all have been playing for settle.
	settle, measure time.Duration
}

// result is what was measured. Rates are for a second of virtual time.
type result struct {
	nodes, entities int
	// players and owners have the bytes on the wire of each node.
	players, owners []rate
	// updates is those that a player gets for each ghost that it has.
	updates float64
	sightings
}

type rate struct{ in, out, packetsIn float64 }

func (s scene) write(t *testing.T, owners []*node.Node) string {
	t.Helper()
	files := fmt.Sprintf(
		"-- plan.lua --\nreturn {still = %t, herd = %d, columns = %d, rows = %d, size = %g, locales = %t, interest = {%s}}\n",
		s.still, s.herd, cmp.Or(s.columns, 1), cmp.Or(s.rows, 1), s.size, s.locales, s.interest)
	manifest := "-- paranode.toml --\n"
	for i, owner := range owners {
		script := fmt.Sprintf("herd%02d.npl", i+1)
		files += fmt.Sprintf("-- %s --\nNPL.load('herd.lua')(%d)\n", script, i+1)
		manifest += fmt.Sprintf("[groups.herd%02d]\nfiles = [%q]\nmain = %[2]q\nhosts = [%q]\n", i+1, script, owner.ID())
	}
	dir := folder(t, files+manifest)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "walkers"))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// nodeLog gives the probe what hosted groups print, and fails the test on an error.
type nodeLog struct {
	t     *testing.T
	probe *probe
}

func (nodeLog) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (l nodeLog) WithAttrs([]slog.Attr) slog.Handler { return l }

func (l nodeLog) WithGroup(string) slog.Handler { return l }

func (l nodeLog) Handle(_ context.Context, r slog.Record) error {
	switch {
	case r.Level >= slog.LevelError:
		l.t.Error(r.Message)
	case strings.HasPrefix(r.Message, "own "):
		l.probe.hear(r.Message)
	default:
		l.t.Log(r.Message)
	}
	return nil
}

func (s scene) run(t *testing.T) result {
	t.Helper()
	p := newProbe()
	// The first node only lets the others find each other.
	mesh := must(testnet.Simulate(t.Context(), 1, testnet.Link{RoundTrip: 100 * time.Millisecond, Loss: 0.02, Seed: 1}))
	defer mesh.Close()
	nodes := make([]*node.Node, max(s.owners, 1)+s.players)
	each(t, len(nodes), func(i int) (err error) {
		nodes[i], err = mesh.Add(t.Context(), node.Config{
			Log: slog.New(nodeLog{t, p}), Transient: s.transient && i >= len(nodes)-s.players,
		})
		return err
	})
	owners, players := nodes[:len(nodes)-s.players], nodes[len(nodes)-s.players:]
	name := must(owners[0].Publish(t.Context(), s.write(t, owners), node.PublishOptions{})).Name
	each(t, len(owners)-1, func(i int) error {
		_, err := owners[i+1].Pin(t.Context(), name, nil)
		return err
	})
	sessions := make([]*node.Session, len(players))
	each(t, len(players), func(i int) (err error) {
		sessions[i], err = players[i].Play(t.Context(), name, node.PlayOptions{Nick: fmt.Sprint("player", i), Print: p.hear})
		return err
	})
	time.Sleep(s.settle)

	before, updates := make([]testnet.Traffic, len(nodes)), -received(sessions)
	for i, n := range nodes {
		before[i] = mesh.Traffic(n)
	}
	p.start(s.measure)
	time.Sleep(s.measure)
	rates, seconds := make([]rate, len(nodes)), s.measure.Seconds()
	for i, n := range nodes {
		used := mesh.Traffic(n).Since(before[i])
		rates[i] = rate{float64(used.BytesIn) / seconds, float64(used.BytesOut) / seconds, float64(used.PacketsIn) / seconds}
	}
	updates += received(sessions)
	r := result{
		nodes: len(nodes) + 1, entities: s.players + len(owners)*s.herd,
		owners: rates[:len(owners)], players: rates[len(owners):], sightings: p.finish(),
	}
	r.updates = float64(updates) / seconds / (r.ghosts() * float64(s.players))
	return r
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

func received(sessions []*node.Session) (sum int64) {
	for _, s := range sessions {
		sum += s.Motions().Received
	}
	return sum
}

func mean(rates []rate) (m rate) {
	for _, r := range rates {
		m.in += r.in / float64(len(rates))
		m.packetsIn += r.packetsIn / float64(len(rates))
		m.out += r.out / float64(len(rates))
	}
	return m
}

func worstUpload(rates []rate) (worst float64) {
	for _, r := range rates {
		worst = max(worst, r.out)
	}
	return worst
}
