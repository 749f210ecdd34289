package assets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ipfs/boxo/bitswap/message"
	"github.com/ipfs/boxo/bitswap/network/bsnet"
	blocks "github.com/ipfs/go-block-format"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-msgio"

	"paranode/assets/internal/swap"
)

// impatient shortens the wait in tests that expect nothing to arrive.
const impatient = 300 * time.Millisecond

func mustContain(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Fatalf("got error %v, want one that says %q", err, part)
		}
	}
}

func mustBe(tb testing.TB, err, want error) {
	tb.Helper()
	if !errors.Is(err, want) {
		tb.Fatalf("got error %v, want %v", err, want)
	}
}

// damage flips a bit of the stored copy of content.
func (n *testNode) damage(content string) {
	n.tb.Helper()
	path := filepath.Join(n.dir, "00000001.pack")
	data, err := os.ReadFile(path)
	check(n.tb, err)
	at := bytes.LastIndex(data, []byte(content))
	if at < 0 {
		n.tb.Fatalf("%q is not in the store", content)
	}
	data[at] ^= 1
	check(n.tb, os.WriteFile(path, data, 0o600))
}

func TestAFetcherServesWithThePublisherGone(t *testing.T) {
	m := newMesh()
	publisher, second, third := m.node(t), m.node(t), m.node(t)
	root := publisher.publish(world().write(t))

	release := second.open(root)
	var last Progress
	check(t, release.Fetch(t.Context(), nil, func(p Progress) {
		if p.Done < last.Done {
			t.Errorf("progress went from %v back to %v", last, p)
		}
		last = p
	}))
	if want := (Progress{release.Size(), release.Size()}); last != want || last.Done < 9<<20 {
		t.Errorf("progress ended at %v, want %v", last, want)
	}
	m.provide(root, second.host)
	publisher.stop()

	third.get(root).mustEqual(t, world())
	for _, c := range m.looked() {
		if c != root && c != swap.CrowdKey(root) {
			t.Errorf("looked up providers of %s, which is not the root", c)
		}
	}
}

func TestALocalReleaseNeedsNoNetwork(t *testing.T) {
	m := newMesh()
	n := m.node(t)
	root := n.publish(world().write(t))
	n.stop()
	n.get(root).mustEqual(t, world())
	if looked := m.looked(); len(looked) != 0 {
		t.Errorf("looked up %v", looked)
	}
}

func TestOnlyWantedFilesAreFetched(t *testing.T) {
	m := newMesh()
	publisher, player := m.node(t), m.node(t)
	root := publisher.publish(world().write(t))
	ctx, cancel := context.WithCancel(t.Context())
	release, err := player.Open(ctx, root)
	check(t, err)
	cancel()
	check(t, release.Fetch(t.Context(), func(path string) bool { return strings.HasSuffix(path, ".npl") }, nil))
	publisher.stop()

	player.patience = impatient
	release = player.open(root)
	if data, err := release.ReadFile(t.Context(), "main.npl", 100); err != nil || string(data) != world()["main.npl"] {
		t.Errorf("main.npl: %q, %v", data, err)
	}
	_, err = release.ReadFile(t.Context(), "models/Big.glb", 1<<20)
	mustContain(t, err, "models/Big.glb", "limit is 1048576")
	_, err = release.ReadFile(t.Context(), "models/Big.glb", 1<<30)
	mustBe(t, err, ErrUnavailable)
	mustContain(t, err, "models/Big.glb", root.String())
}

func TestAFetchMovesToAnotherProviderMidway(t *testing.T) {
	m := newMesh()
	first, second, player := m.node(t), m.node(t), m.node(t)
	dir := tree{"big": noise(2, 48<<20)}.write(t) // more than one window of requests
	root := first.publish(dir)
	_, err := second.store.Import(t.Context(), openFolder(t, dir), nil)
	check(t, err)

	var once sync.Once
	check(t, player.open(root).Fetch(t.Context(), nil, func(p Progress) {
		if p.Done > 0 {
			once.Do(func() {
				first.stop()
				m.provide(root, second.host)
			})
		}
	}))
	if player.host.Network().Connectedness(second.host.ID()) != network.Connected {
		t.Error("the second provider was not used")
	}
}

// slowHost sends 32 KiB at each tick.
type slowHost struct {
	host.Host
	ticks <-chan time.Time
}

func (h slowHost) NewStream(ctx context.Context, p peer.ID, ids ...protocol.ID) (network.Stream, error) {
	s, err := h.Host.NewStream(ctx, p, ids...)
	return slowStream{s, h.ticks}, err
}

type slowStream struct {
	network.Stream
	ticks <-chan time.Time
}

func (s slowStream) Write(p []byte) (int, error) {
	for piece := range slices.Chunk(p, 32<<10) {
		<-s.ticks
		if _, err := s.Stream.Write(piece); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func TestABlockSlowerThanThePatienceStillArrives(t *testing.T) {
	const patience = 1500 * time.Millisecond
	m, pace := newMesh(), time.NewTicker(patience/16)
	t.Cleanup(pace.Stop)
	publisher := &testNode{tb: t, mesh: m, host: newHost(t)}
	publisher.Exchange = NewExchange(slowHost{publisher.host, pace.C}, openStore(t, t.TempDir()), ExchangeConfig{})
	defer publisher.stop()
	files := tree{"one block": noise(6, 1<<20)}
	player := m.node(t)
	player.patience = patience
	player.get(publisher.publish(files.write(t))).mustEqual(t, files)
}

func TestManyReadersOfManyFiles(t *testing.T) {
	files := tree{}
	for i := range 1500 {
		files[fmt.Sprintf("d%d/%d", i%3, i)] = noise(byte(i), 10+i)
	}
	m := newMesh()
	root := m.node(t).publish(files.write(t))
	release := m.node(t).open(root)
	var readers sync.WaitGroup
	for i := range 60 {
		readers.Go(func() {
			path := fmt.Sprintf("d0/%d", i%20*3)
			if data, err := release.ReadFile(t.Context(), path, 1<<20); err != nil || string(data) != files[path] {
				t.Errorf("%s: wrong content, or %v", path, err)
			}
		})
	}
	if err := release.Fetch(t.Context(), nil, nil); err != nil {
		t.Error(err)
	}
	readers.Wait()
}

// newLiar returns a peer that answers every want with other data under the
// wanted CID, and a channel that is signalled when it has.
func newLiar(t *testing.T) (host.Host, <-chan struct{}) {
	h, lied := newHost(t), make(chan struct{}, 1)
	h.SetStreamHandler(bsnet.ProtocolBitswap, func(in network.Stream) {
		defer in.Close()
		for reader := msgio.NewVarintReader(in); ; {
			wants, _, err := message.FromMsgReader(reader)
			if err != nil {
				return
			}
			reply := message.New(false)
			for _, want := range wants.Wantlist() {
				forged, _ := blocks.NewBlockWithCid([]byte("os.exit()"), want.Cid)
				reply.AddBlock(forged)
			}
			out, err := h.NewStream(t.Context(), in.Conn().RemotePeer(), bsnet.ProtocolBitswap)
			if err != nil || errors.Join(reply.ToNetV1(out), out.Close()) != nil {
				return
			}
			select {
			case lied <- struct{}{}:
			default:
			}
		}
	})
	return h, lied
}

func TestWrongBlocksAreNeverUsed(t *testing.T) {
	m := newMesh()
	publisher, player := m.node(t), m.node(t)
	root, err := publisher.store.Import(t.Context(), openFolder(t, world().write(t)), nil)
	check(t, err)
	liar, lied := newLiar(t)
	m.provide(root, liar)

	announced := make(chan struct{})
	go func() {
		defer close(announced)
		select {
		case <-lied:
			m.provide(root, publisher.host)
		case <-t.Context().Done():
		}
	}()
	player.get(root).mustEqual(t, world())
	<-announced
	pack, err := os.ReadFile(filepath.Join(player.dir, "00000001.pack"))
	if err != nil || bytes.Contains(pack, []byte("os.exit()")) {
		t.Errorf("the forged block was stored, or %v", err)
	}
}

func TestADamagedBlockIsFetchedAgain(t *testing.T) {
	m := newMesh()
	root := m.node(t).publish(world().write(t))
	player := m.node(t)
	player.get(root)
	player.damage("print('hello')")
	player.damage("counter.npl")
	player.get(root).mustEqual(t, world())
}

func TestADamagedBlockIsNotServedUntilImportedAgain(t *testing.T) {
	m := newMesh()
	publisher, player := m.node(t), m.node(t)
	dir := world().write(t)
	root := publisher.publish(dir)
	patient := player.open(root)
	publisher.damage("print('hello')")
	publisher.damage("count = 0") // which nothing reads before the import

	player.patience = impatient
	_, err := player.open(root).ReadFile(t.Context(), "main.npl", 100)
	mustBe(t, err, ErrUnavailable)

	publisher.publish(dir)
	check(t, patient.Fetch(t.Context(), nil, nil))
	player.get(root).mustEqual(t, world())
}

func TestWaitingForAnAbsentReleaseEnds(t *testing.T) {
	root := newMesh().node(t).publish(world().write(t))
	t.Run("by patience", func(t *testing.T) {
		n := newMesh().node(t)
		n.patience = impatient
		_, err := n.Open(t.Context(), root)
		mustBe(t, err, ErrUnavailable)
		mustContain(t, err, root.String())
	})
	t.Run("by context", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		_, err := newMesh().node(t).Open(ctx, root)
		mustBe(t, err, context.DeadlineExceeded)
	})
	t.Run("by Close", func(t *testing.T) {
		n := newMesh().node(t)
		time.AfterFunc(10*time.Millisecond, func() { _ = n.Close() })
		_, err := n.Open(t.Context(), root)
		mustContain(t, err, "shutting down")
	})
}
