package transport

import (
	"container/list"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/peerstore"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/p2p/host/peerstore/pstoremem"
	"github.com/multiformats/go-multiaddr"
)

type certifiedPeerstore interface {
	peerstore.Peerstore
	peerstore.CertifiedAddrBook
}

// addressBook bounds what peers can make the host remember. libp2p's own limit is a million
// addresses, and then it takes no more, so that no new peer can be dialled.
type addressBook struct {
	certifiedPeerstore
	self peer.ID

	mu sync.Mutex
	// inUse, once set, says whom not to forget.
	inUse  func(peer.ID) bool
	recent list.List // of IDs, latest first
	places map[peer.ID]*list.Element
}

func newAddressBook(key crypto.PrivKey) (*addressBook, error) {
	self, err := peer.IDFromPrivateKey(key)
	if err != nil {
		return nil, err
	}
	store, err := pstoremem.NewPeerstore(pstoremem.WithMaxAddressesPerPeer(maxBookAddrs))
	return &addressBook{certifiedPeerstore: store, self: self, places: map[peer.ID]*list.Element{}}, err
}

func (b *addressBook) spare(inUse func(peer.ID) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inUse = inUse
}

func (t *Transport) uses(id peer.ID) bool {
	return t.Host.Network().Connectedness(id) != network.NotConnected || t.DHT.Knows(id)
}

func (b *addressBook) AddAddr(id peer.ID, addr multiaddr.Multiaddr, ttl time.Duration) {
	b.AddAddrs(id, []multiaddr.Multiaddr{addr}, ttl)
}

func (b *addressBook) AddAddrs(id peer.ID, addrs []multiaddr.Multiaddr, ttl time.Duration) {
	if id != b.self && len(addrs) > 0 {
		addrs = slices.DeleteFunc(slices.Clone(addrs), func(addr multiaddr.Multiaddr) bool {
			return len(addr) > maxAddrParts || len(addr.Bytes()) > maxBookText
		})
		addrs = addrs[:min(len(addrs), maxBookAddrs)]
		if oldest, over := b.note(id); over {
			b.ClearAddrs(oldest)
			b.RemovePeer(oldest)
		}
	}
	b.certifiedPeerstore.AddAddrs(id, addrs, ttl)
}

// note makes a peer the latest, and gives one to forget. One that is spared leaves the list:
// it comes back when it disconnects, or else its addresses lapse.
func (b *addressBook) note(id peer.ID) (oldest peer.ID, over bool) {
	b.mu.Lock()
	if place := b.places[id]; place != nil {
		b.recent.MoveToFront(place)
	} else {
		b.places[id] = b.recent.PushFront(id)
	}
	if over = len(b.places) > maxBookPeers; over {
		oldest = b.recent.Remove(b.recent.Back()).(peer.ID)
		delete(b.places, oldest)
	}
	inUse := b.inUse
	b.mu.Unlock()
	return oldest, over && (inUse == nil || !inUse(oldest))
}

func (b *addressBook) SetProtocols(id peer.ID, protocols ...protocol.ID) error {
	protocols = slices.DeleteFunc(slices.Clone(protocols), func(p protocol.ID) bool { return len(p) > maxBookText })
	return b.certifiedPeerstore.SetProtocols(id, protocols[:min(len(protocols), maxBookProtocols)]...)
}

// Put takes what a peer says of its software.
func (b *addressBook) Put(id peer.ID, key string, value any) error {
	if text, ok := value.(string); ok && len(text) > maxBookText {
		value = ""
	}
	return b.certifiedPeerstore.Put(id, key, value)
}
