package hosting

import (
	"errors"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/dht"
)

const grantDomain domain = "paranode/grant"

type grantBody struct {
	Holder []byte `cbor:"1,keyasint"`
}

// SignGrant is a namespace key's word that a node has it. It is of no use to any other
// node, and need not expire, since that one could as well keep the key.
func SignGrant(key crypto.PrivKey, holder peer.ID) ([]byte, error) {
	return seal(key, grantDomain, grantBody{[]byte(holder)})
}

// CheckGrant gives the namespace whose key the node that presents a grant has.
func CheckGrant(grant []byte, presenter peer.ID) (namespace string, err error) {
	body, signer, err := unseal[grantBody](grantDomain, grant)
	if err != nil {
		return "", err
	}
	if peer.ID(body.Holder) != presenter {
		return "", errors.New("it is another node's")
	}
	name, err := dht.NameOf(signer)
	return name.String(), err
}
