package dht

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/ipfs/boxo/ipns"
	"github.com/ipfs/boxo/path"
	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/crypto"
)

// charterField is the record's metadata key; IPNS reserves "_" for extensions.
const charterField = "_paranode"

// ErrExpired marks a record that is sound but past its end of life.
var ErrExpired = errors.New("the record has expired")

// Record says which release a name stands for. Only [Sign] and [ParseRecord]
// make one; its fields describe the signed bytes and cannot change them.
type Record struct {
	Name    Name
	Release cid.Cid
	Seq     uint64
	Charter []byte // opaque signed metadata, possibly empty
	Expires time.Time

	data []byte
}

// Bytes returns the record as IPNS serialises it.
func (r Record) Bytes() []byte { return bytes.Clone(r.data) }

// Sign makes a record that is valid for a year from now.
func Sign(key crypto.PrivKey, release cid.Cid, seq uint64, charter []byte, now time.Time) (Record, error) {
	name, err := NameOf(key.GetPublic())
	if err != nil {
		return Record{}, err
	}
	if !release.Defined() {
		return Record{}, fmt.Errorf("sign %s: no release was given", name)
	}
	if len(charter) > maxCharter {
		return Record{}, fmt.Errorf("sign %s: the charter has %d bytes and the limit is %d: name fewer groups or hosts",
			name, len(charter), maxCharter)
	}
	var options []ipns.Option
	if len(charter) > 0 {
		options = append(options, ipns.WithMetadata(map[string]any{charterField: charter}))
	}
	signed, err := ipns.NewRecord(key, path.FromCid(release), seq, now.Add(recordLifetime), recordTTL, options...)
	if err != nil {
		return Record{}, fmt.Errorf("sign %s: %w", name, err)
	}
	data, err := ipns.MarshalRecord(signed)
	if err != nil {
		return Record{}, fmt.Errorf("sign %s: %w", name, err)
	}
	r, err := describe(name, signed, data)
	if err != nil {
		return Record{}, fmt.Errorf("sign %s: %w", name, err)
	}
	return r, nil
}

// ParseRecord verifies that data is a record signed by name that points at a
// release. An expired but otherwise sound record is returned together with an
// error wrapping [ErrExpired].
func ParseRecord(name Name, data []byte) (Record, error) {
	r, err := verify(name, data)
	if err != nil {
		return Record{}, fmt.Errorf("verify the record of %s: %w", name, err)
	}
	if time.Now().After(r.Expires) {
		return r, fmt.Errorf("verify the record of %s: %w (%s): its owner must publish again",
			name, ErrExpired, r.Expires.Format(time.DateOnly))
	}
	return r, nil
}

// verify checks everything but expiry.
func verify(name Name, data []byte) (Record, error) {
	key, err := name.publicKey()
	if err != nil {
		return Record{}, err
	}
	signed, err := ipns.UnmarshalRecord(data)
	if err != nil {
		return Record{}, err
	}
	// Validate reports expiry only after the signature has passed.
	if err := ipns.Validate(signed, key); err != nil && !errors.Is(err, ipns.ErrExpiredRecord) {
		return Record{}, err
	}
	return describe(name, signed, bytes.Clone(data))
}

func describe(name Name, signed *ipns.Record, data []byte) (Record, error) {
	r := Record{Name: name, data: data}
	value, err := signed.Value()
	if err != nil {
		return Record{}, err
	}
	segments := value.Segments()
	if value.Namespace() != path.IPFSNamespace || len(segments) != 2 {
		return Record{}, fmt.Errorf("it points at %.100q, which is not a release", value)
	}
	if r.Release, err = cid.Decode(segments[1]); err != nil {
		return Record{}, err
	}
	if r.Seq, err = signed.Sequence(); err != nil {
		return Record{}, err
	}
	if r.Seq > maxSeq {
		return Record{}, fmt.Errorf("sequence %d is out of range", r.Seq)
	}
	if r.Expires, err = signed.Validity(); err != nil {
		return Record{}, err
	}
	if field, err := signed.Metadata(charterField); err == nil {
		if r.Charter, err = field.AsBytes(); err != nil || len(r.Charter) > maxCharter {
			return Record{}, fmt.Errorf("its charter is not a string of at most %d bytes", maxCharter)
		}
	}
	return r, nil
}
