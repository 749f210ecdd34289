package dht

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/peer"
)

func gone(t *testing.T) peer.AddrInfo {
	h := loopbackHost(t)
	defer h.Close()
	return addresses(h)[0]
}

func TestJoinNeedsOneUsablePeer(t *testing.T) {
	nodes, d := newMesh(t, 3), joined(t, Auto)
	if err := errors.Join(d.Join(t.Context(), nil), d.Join(t.Context(), addresses(d.host))); err != nil {
		t.Fatal(err)
	}
	if err := d.Join(t.Context(), append(addresses(silentServer(t), nodes[0].host), gone(t))); err != nil || d.Size() == 0 {
		t.Fatalf("%v, with %d peers", err, d.Size())
	}
	awaitSize(d, 3)
}

func TestJoinNamesEachPeerAndCause(t *testing.T) {
	dead, silent := gone(t), silentServer(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	err := joined(t, Auto).Join(ctx, append(addresses(silent), dead))
	for _, want := range []string{dead.ID.String(), dead.Addrs[0].String(), "refused", silent.ID().String(), "no answer"} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line that says %q", err, want)
		}
	}
}

func TestJoiningAClientIsNoError(t *testing.T) {
	client := joined(t, Client)
	for _, peers := range [][]peer.AddrInfo{addresses(client.host), addresses(client.host, silentServer(t))} {
		d := joined(t, Auto)
		if err := d.Join(t.Context(), peers); err != nil || d.Size() != 0 {
			t.Errorf("%v, with %d peers", err, d.Size())
		}
	}
}

func TestJoinReachesARestartedPeerAtOnce(t *testing.T) {
	identity := libp2p.Identity(newOwner(9).key)
	first := loopbackHost(t, identity, libp2p.ListenAddrStrings("/ip4/127.0.0.1/tcp/0"))
	peers, d := addresses(first), joined(t, Auto)
	_ = first.Close()
	if d.Join(t.Context(), peers) == nil {
		t.Fatal("joined a peer that is gone")
	}
	start(t, loopbackHost(t, identity, libp2p.ListenAddrs(peers[0].Addrs...)), Config{})
	if err := d.Join(t.Context(), peers); err != nil {
		t.Fatal(err)
	}
}

func TestAnEmptyTableIsFilledFromBootstrap(t *testing.T) {
	seed := joined(t, Server)
	d := start(t, loopbackHost(t), Config{Bootstrap: func() []peer.AddrInfo { return addresses(seed.host) }})
	<-d.Grown()
	if d.Size() != 1 {
		t.Errorf("the table has %d peers", d.Size())
	}
}
