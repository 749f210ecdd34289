package hosting

import (
	"fmt"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"
)

// Claim is a node's word that it hosts a group. A later host has a higher epoch.
type Claim struct {
	// Charter is the one that the host goes by, and names the namespace.
	Charter Charter
	Group   string
	Epoch   uint64
	Host    peer.ID
	sealed  []byte
}

// Bytes is the signed form, if the claim was parsed.
func (c Claim) Bytes() []byte { return c.sealed }

// Tenure is what is claimed.
func (c Claim) Tenure() Tenure { return Tenure{c.Epoch, c.Host} }

type claimBody struct {
	Charter []byte `cbor:"1,keyasint"`
	Group   string `cbor:"2,keyasint"`
	Epoch   uint64 `cbor:"3,keyasint"`
}

// SignClaim makes a claim with a node's key.
func SignClaim(key crypto.PrivKey, charter Charter, group string, epoch uint64) ([]byte, error) {
	return seal(key, claimDomain, claimBody{Charter: charter.sealed, Group: group, Epoch: epoch})
}

// ParseClaim verifies a claim's signatures. Only a Table can say if it is true.
func ParseClaim(sealed []byte) (Claim, error) {
	if len(sealed) > maxProof {
		return Claim{}, fmt.Errorf("bad claim: it is larger than %d bytes", maxProof)
	}
	body, signer, err := unseal[claimBody](claimDomain, sealed)
	claim := Claim{Group: body.Group, Epoch: body.Epoch, sealed: sealed}
	if err == nil {
		claim.Charter, claim.Host, err = charterAndHost(body.Charter, signer)
	}
	if err != nil {
		return Claim{}, fmt.Errorf("bad claim: %w", err)
	}
	return claim, nil
}

func charterAndHost(sealed []byte, signer crypto.PubKey) (Charter, peer.ID, error) {
	charter, err := ParseCharter(sealed)
	if err != nil {
		return Charter{}, "", err
	}
	host, err := peer.IDFromPublicKey(signer)
	return charter, host, err
}
