package lan

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
)

// worldsProtocol has no request: the node that is called writes one listing.
const worldsProtocol protocol.ID = "/paranode/worlds/1.0.0"

// World is what a node says of a world. None of it is proved.
type World struct {
	Namespace string `cbor:"1,keyasint"`
	Title     string `cbor:"2,keyasint,omitempty"`
	Players   int    `cbor:"3,keyasint,omitempty"`
	Dev       bool   `cbor:"4,keyasint,omitempty"`
}

type listing struct {
	Worlds []World `cbor:"1,keyasint"`
}

// Offer is a neighbour's worlds, and its full multiaddr on the LAN if that is known.
type Offer struct {
	Peer   peer.ID
	Addr   string
	Worlds []World
}

func writeListing(w io.Writer, worlds []World) error {
	worlds = slices.Clone(worlds[:min(len(worlds), MaxWorlds)])
	for i, world := range worlds {
		worlds[i].Title = strings.ToValidUTF8(world.Title[:min(len(world.Title), maxTitle)], "")
	}
	return cbor.NewEncoder(w).Encode(listing{worlds})
}

var errListing = errors.New("the listing is beyond its limits")

func readListing(r io.Reader) ([]World, error) {
	var l listing
	if err := cbor.NewDecoder(io.LimitReader(r, maxListing)).Decode(&l); err != nil {
		return nil, err
	}
	if len(l.Worlds) > MaxWorlds || slices.ContainsFunc(l.Worlds, func(w World) bool {
		return len(w.Title) > maxTitle || w.Players < 0 || w.Players > maxPlayers
	}) {
		return nil, errListing
	}
	return l.Worlds, nil
}

// Serve answers neighbours, and nobody else, with what list gives.
func (l *LAN) Serve(list func(context.Context) []World) {
	if l == nil || l.quiet {
		return
	}
	turns := make(chan struct{}, maxServing)
	l.host.SetStreamHandler(worldsProtocol, func(s network.Stream) {
		if !l.Near(s.Conn()) {
			_ = s.Reset()
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), askTime)
		defer cancel()
		_ = s.SetDeadline(time.Now().Add(askTime))
		select {
		case turns <- struct{}{}:
			worlds := list(ctx)
			<-turns
			if writeListing(s, worlds) == nil && s.Close() == nil {
				return
			}
		case <-ctx.Done():
		}
		_ = s.Reset()
	})
}

// Offers looks for neighbours and asks each. It leaves out those that do not answer.
func (l *LAN) Offers(ctx context.Context) (offers []Offer) {
	var (
		asking sync.WaitGroup
		mu     sync.Mutex
	)
	for id := range l.Neighbours(ctx, true) {
		asking.Go(func() {
			if offer, err := l.ask(ctx, id); err == nil {
				mu.Lock()
				defer mu.Unlock()
				offers = append(offers, offer)
			}
		})
	}
	asking.Wait()
	slices.SortFunc(offers, func(a, b Offer) int { return strings.Compare(string(a.Peer), string(b.Peer)) })
	return offers
}

func (l *LAN) ask(ctx context.Context, id peer.ID) (Offer, error) {
	ctx, cancel := context.WithTimeout(ctx, askTime)
	defer cancel()
	s, err := l.host.NewStream(network.WithNoDial(ctx, "only neighbours"), id, worldsProtocol)
	if err != nil {
		return Offer{}, err
	}
	defer s.Close()
	defer context.AfterFunc(ctx, func() { _ = s.Reset() })()
	offer := Offer{Peer: id}
	if addrs := l.own.Load().keep(l.host.Peerstore().Addrs(id)); len(addrs) > 0 {
		offer.Addr = addrs[0].String() + "/p2p/" + id.String()
	}
	offer.Worlds, err = readListing(s)
	return offer, err
}
