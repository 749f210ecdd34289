package dht

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	record "github.com/libp2p/go-libp2p-record"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"
)

func put(t *testing.T, d *DHT, r Record, wantCopies int) {
	t.Helper()
	if copies, err := d.Put(t.Context(), r); err != nil || copies != wantCopies {
		t.Fatalf("put sequence %d: %d copies, %v; want %d", r.Seq, copies, err, wantCopies)
	}
}

func resolves(t *testing.T, d *DHT, name Name, want uint64) {
	t.Helper()
	if seqs := searchAll(t, d, name); len(seqs) == 0 || seqs[len(seqs)-1] != want {
		t.Fatalf("found sequences %v, want them to end in %d", seqs, want)
	}
}

func providers(ctx context.Context, d *DHT) (found []peer.ID) {
	for p := range d.FindProvidersAsync(ctx, releaseA, 0) {
		found = append(found, p.ID)
	}
	return found
}

func TestAStrangerFindsNamesProvidersAndPeers(t *testing.T) {
	o, nodes := newOwner(1), newMesh(t, 6)
	publisher := nodes[5]
	put(t, publisher, o.sign(releaseB, 1), 5)
	put(t, publisher, o.sign(releaseA, 2), 5)
	if err := publisher.Provide(t.Context(), releaseA); err != nil {
		t.Fatal(err)
	}
	_ = publisher.Close()
	_ = publisher.host.Close()

	stranger := joined(t, Client, nodes[0].host)
	resolves(t, stranger, o.name, 2)
	if seqs := searchAll(t, stranger, newOwner(2).name); seqs != nil {
		t.Errorf("an unknown name gave %v", seqs)
	}
	if found := providers(t.Context(), stranger); !slices.Contains(found, publisher.host.ID()) {
		t.Errorf("providers are %v", found)
	}
	late := joined(t, Client, nodes[0].host)
	// The servers know its addresses only once it has identified itself to them.
	for poll, deadline := time.Tick(10*time.Millisecond), time.Now().Add(time.Minute); ; <-poll {
		if info, err := stranger.FindPeer(t.Context(), late.host.ID()); err == nil && len(info.Addrs) > 0 {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("found %v, %v", info, err)
		}
	}
}

func TestANodeAloneKeepsWhatItAnnounces(t *testing.T) {
	o, alone := newOwner(1), joined(t, Auto)
	put(t, alone, o.sign(releaseA, 1), 0)
	resolves(t, alone, o.name, 1)
	if err := alone.Provide(t.Context(), releaseA); err != nil {
		t.Fatal(err)
	}
	select {
	case <-alone.Grown():
		t.Fatal("grew with no peers")
	default:
	}

	visitor := joined(t, Auto, alone.host)
	<-alone.Grown()
	resolves(t, visitor, o.name, 1)
	if found := providers(t.Context(), visitor); !slices.Contains(found, alone.host.ID()) || alone.Size() != 1 {
		t.Errorf("providers are %v, and the table has %d", found, alone.Size())
	}
}

func TestANameNeverGoesBack(t *testing.T) {
	o, nodes := newOwner(1), newMesh(t, 3)
	newest := o.sign(releaseA, 5)
	put(t, nodes[0], newest, 2)
	for name, r := range map[string]Record{"older": o.sign(releaseB, 4), "a fork": o.sign(releaseB, 5)} {
		for _, d := range []*DHT{nodes[0], joined(t, Client, nodes[0].host)} {
			_, err := d.Put(t.Context(), r)
			if stale, ok := errors.AsType[*StaleError](err); !ok || stale.Newest.Seq != 5 || stale.Newest.Release != releaseA {
				t.Fatalf("%s: got %v", name, err)
			}
		}
	}
	client := joined(t, Client, nodes[0].host)
	if client.rpc.PutValue(t.Context(), nodes[0].host.ID(), record.MakePutRecord(o.name.routingKey(), o.sign(releaseB, 4).data)) == nil {
		t.Error("a server took an older record")
	}
	resolves(t, client, o.name, 5)

	// Whoever pins puts the same bytes again, even after the owner has renewed them.
	put(t, client, newest, 3)
	put(t, nodes[0], valueOf(Sign(o.key, releaseA, 5, newest.Charter, time.Now().Add(time.Hour))), 2)
	put(t, client, newest, 3)
}

func TestSearchGivesTheLocalRecordAndThenNewerOnes(t *testing.T) {
	o, server, returning := newOwner(1), joined(t, Server), joined(t, Client)
	put(t, server, o.sign(releaseB, 2), 0)
	put(t, returning, o.sign(releaseA, 1), 0)
	if err := returning.Join(t.Context(), addresses(server.host)); err != nil {
		t.Fatal(err)
	}
	resolves(t, returning, o.name, 2)
}

func TestBadRecordsAreNeitherStoredNorBelieved(t *testing.T) {
	o, server := newOwner(1), joined(t, Server)
	bad := badRecords(o)
	bad["expired"] = o.expired(99).data
	var liars []host.Host
	for _, data := range bad {
		liars = append(liars, mockServer(t, data))
	}
	client := joined(t, Client, append(liars, server.host)...)
	for name, data := range bad {
		if client.rpc.PutValue(t.Context(), server.host.ID(), record.MakePutRecord(o.name.routingKey(), data)) == nil {
			t.Errorf("%s: a server stored it", name)
		}
		if _, err := client.Put(t.Context(), Record{Name: o.name, data: data}); err == nil {
			t.Errorf("%s: Put took it", name)
		}
	}
	if seqs := searchAll(t, client, o.name); seqs != nil {
		t.Errorf("believed %v", seqs)
	}
	put(t, client, o.sign(releaseA, 1), 1) // the liars store nothing, and do not count
	resolves(t, client, o.name, 1)
}

func TestASilentPeerHoldsNoCall(t *testing.T) {
	o, server, silent := newOwner(1), joined(t, Server), silentServer(t)
	d := joined(t, Client, server.host)
	if err := d.host.Connect(t.Context(), addresses(silent)[0]); err != nil {
		t.Fatal(err)
	}
	valueOf(d.kad.RoutingTable().TryAddPeer(silent.ID(), true, false))
	soon := func(limit time.Duration) context.Context {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		t.Cleanup(cancel)
		return ctx
	}
	if copies, err := d.Put(soon(2*time.Second), o.sign(releaseA, 1)); err != nil || copies != 1 {
		t.Errorf("put: %d copies, %v", copies, err)
	}
	if err := d.Provide(soon(time.Second), releaseA); err != nil || len(providers(t.Context(), server)) != 1 {
		t.Errorf("provide: %v", err)
	}
	if _, err := d.FindPeer(soon(50*time.Millisecond), o.name.id); err == nil {
		t.Error("found a peer that does not exist")
	}

	records, found := d.Search(t.Context(), o.name), d.FindProvidersAsync(t.Context(), releaseB, 0)
	if r := <-records; r.Seq != 1 {
		t.Errorf("the first answer is %v", r)
	}
	_ = d.Close()
	<-records // at most one is unread
	_, moreRecords := <-records
	_, moreProviders := <-found
	if _, err := d.Put(t.Context(), o.sign(releaseA, 2)); moreRecords || moreProviders || !errors.Is(err, errClosed) {
		t.Errorf("calls go on after Close: %v", err)
	}
}
