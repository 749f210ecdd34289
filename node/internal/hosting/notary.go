package hosting

import (
	"errors"
	"fmt"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"
)

// Notary signs a group's data in its namespace's name. A token carries the
// charter, so anyone can verify it with no network, at any later time. The
// zero Notary only verifies.
type Notary struct {
	// Key is the node's.
	Key     crypto.PrivKey
	Charter Charter
	Group   string
}

type tokenBody struct {
	Charter []byte `cbor:"1,keyasint"`
	Group   string `cbor:"2,keyasint"`
	Data    []byte `cbor:"3,keyasint"`
}

// Sign makes a token of data.
func (n Notary) Sign(data []byte) ([]byte, error) {
	if n.Key == nil {
		return nil, errors.New("a release has no name to sign in: use the world's name in the link")
	}
	// If hosts = ["*"] were enough, anyone could sign anything.
	if host, err := peer.IDFromPrivateKey(n.Key); err != nil || !n.Charter.names(n.Group, host) {
		return nil, errors.New("only a host that the manifest names can sign")
	}
	return seal(n.Key, tokenDomain, tokenBody{Charter: n.Charter.sealed, Group: n.Group, Data: data})
}

// Verify gives a token's data and whose it is.
func (Notary) Verify(token []byte) (data []byte, namespace, group string, err error) {
	body, signer, err := unseal[tokenBody](tokenDomain, token)
	if err != nil {
		return nil, "", "", fmt.Errorf("bad token: %w", err)
	}
	charter, host, err := charterAndHost(body.Charter, signer)
	if err != nil {
		return nil, "", "", fmt.Errorf("bad token: %w", err)
	}
	if !charter.names(body.Group, host) {
		return nil, "", "", fmt.Errorf("bad token: %s, which signed it, is no host of that namespace", host)
	}
	return body.Data, charter.Namespace, body.Group, nil
}
