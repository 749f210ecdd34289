package hosting

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/fxamacker/cbor/v2"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/record"
)

// domain names what a signature is for, so that none can pass as another kind.
type domain string

const (
	charterDomain domain = "paranode/charter"
	claimDomain   domain = "paranode/claim"
	tokenDomain   domain = "paranode/token"
)

// statement is a body in a libp2p signed envelope.
type statement[T any] struct {
	domain domain
	Format int `cbor:"1,keyasint"`
	Body   T   `cbor:"2,keyasint"`
}

var canonical, _ = cbor.CoreDetEncOptions().EncMode() // the preset is valid

func (s *statement[T]) Domain() string                    { return string(s.domain) }
func (s *statement[T]) Codec() []byte                     { return []byte("/" + s.domain) }
func (s *statement[T]) MarshalRecord() ([]byte, error)    { return canonical.Marshal(s) }
func (s *statement[T]) UnmarshalRecord(data []byte) error { return cbor.Unmarshal(data, s) }

func seal[T any](key crypto.PrivKey, in domain, body T) ([]byte, error) {
	envelope, err := record.Seal(&statement[T]{domain: in, Format: format, Body: body}, key)
	if err != nil {
		return nil, err
	}
	return envelope.Marshal()
}

// unseal gives a statement's body and who signed it.
func unseal[T any](in domain, data []byte) (body T, signer crypto.PubKey, err error) {
	unchecked, err := record.UnmarshalEnvelope(data)
	// Other kinds of key can be made slow to verify.
	if err != nil || unchecked.PublicKey.Type() != crypto.Ed25519 {
		return body, nil, errors.New("it is malformed")
	}
	s := statement[T]{domain: in}
	envelope, err := record.ConsumeTypedEnvelope(data, &s)
	if s.Format > format {
		return body, nil, fmt.Errorf("its format %d is newer than this version reads (%d): upgrade paranode", s.Format, format)
	}
	if err != nil {
		return body, nil, errors.New("its signature is wrong")
	}
	// A second spelling of one token could be spent twice.
	if again, err := envelope.Marshal(); err != nil || !bytes.Equal(again, data) {
		return body, nil, errors.New("it is malformed")
	}
	return s.Body, envelope.PublicKey, nil
}
