package dht

import (
	"errors"
	"fmt"

	"github.com/ipfs/boxo/ipns"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"
)

// Name is the IPNS name of an Ed25519 key. It holds the whole public key, so
// records verify with nothing else. Names are comparable; the zero Name names
// nothing.
type Name struct{ id peer.ID }

// NameOf returns the name of an Ed25519 key.
func NameOf(key crypto.PubKey) (Name, error) {
	if key == nil || key.Type() != crypto.Ed25519 {
		return Name{}, errors.New("name a key: it is not an Ed25519 key: generate one of that type")
	}
	id, err := peer.IDFromPublicKey(key)
	if err != nil {
		return Name{}, fmt.Errorf("name a key: %w", err)
	}
	return Name{id}, nil
}

// ParseName reads a name in any spelling that IPNS allows.
func ParseName(s string) (Name, error) {
	parsed, err := ipns.NameFromString(s)
	if err == nil {
		var name Name
		if name, err = nameOfPeer(parsed.Peer()); err == nil {
			return name, nil
		}
	}
	return Name{}, fmt.Errorf("read name %.80q: %w: copy the whole name, which starts with k51", s, err)
}

// nameOfPeer refuses other encodings of a key, so that a key has one name.
func nameOfPeer(id peer.ID) (Name, error) {
	if key, err := id.ExtractPublicKey(); err == nil {
		if name, err := NameOf(key); err == nil && name.id == id {
			return name, nil
		}
	}
	return Name{}, errors.New("it does not hold an Ed25519 key")
}

// String returns the name in base 36, "k51…", or "" for the zero Name.
func (n Name) String() string {
	if n.id == "" {
		return ""
	}
	return ipns.NameFromPeer(n.id).String()
}

// publicKey returns the key that the name stands for.
func (n Name) publicKey() (crypto.PubKey, error) {
	if n.id == "" {
		return nil, errors.New("the name is empty")
	}
	return n.id.ExtractPublicKey()
}

func (n Name) routingKey() string {
	return string(ipns.NameFromPeer(n.id).RoutingKey())
}
