package dht

import (
	"bytes"
	"errors"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ipfs/boxo/ipns"
	"github.com/ipfs/boxo/path"
	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"
)

var (
	releaseA = cid.MustParse("bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354")
	releaseB = cid.MustParse("bafkreihdwdcefgh4dqkjv67uzcmw7ojee6xedzdetojuzjevtenxquvyku")
)

// owner is a key that depends only on its seed.
type owner struct {
	key  crypto.PrivKey
	name Name
}

func newOwner(seed byte) owner {
	key, _, _ := crypto.GenerateEd25519Key(bytes.NewReader(bytes.Repeat([]byte{seed}, 32)))
	return owner{key, valueOf(NameOf(key.GetPublic()))}
}

func (o owner) sign(release cid.Cid, seq uint64) Record {
	return valueOf(Sign(o.key, release, seq, []byte("charter"), time.Now()))
}

func (o owner) expired(seq uint64) Record {
	return valueOf(Sign(o.key, releaseA, seq, nil, time.Now().Add(-recordLifetime-time.Hour)))
}

// signAny signs what Sign would not.
func (o owner) signAny(value string, options ...ipns.Option) []byte {
	signed := valueOf(ipns.NewRecord(o.key, valueOf(path.NewPath(value)), 99, time.Now().Add(time.Hour), 0, options...))
	return valueOf(ipns.MarshalRecord(signed))
}

// valueOf unwraps the result of set-up that cannot fail.
func valueOf[T any](v T, err error) T {
	if err == nil {
		return v
	}
	panic(err)
}

func TestNames(t *testing.T) {
	o := newOwner(1)
	text := o.name.String()
	if !strings.HasPrefix(text, "k51") || !valueOf(o.name.publicKey()).Equals(o.key.GetPublic()) {
		t.Errorf("%s is not the key's name", text)
	}
	for _, spelling := range []string{text, "/ipns/" + text, o.name.id.String()} {
		if got, err := ParseName(spelling); err != nil || got != o.name {
			t.Errorf("%s: got %s, %v", spelling, got, err)
		}
	}
	_, foreign, _ := crypto.GenerateKeyPair(crypto.Secp256k1, 0)
	for _, bad := range []string{"", "lobby", text[:40], releaseA.String(), valueOf(peer.IDFromPublicKey(foreign)).String()} {
		if _, err := ParseName(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
	if _, err := (Name{}).publicKey(); err == nil || (Name{}).String() != "" {
		t.Error("the zero name names something")
	}
}

func TestARecordIsStandardIPNS(t *testing.T) {
	o := newOwner(1)
	for _, charter := range [][]byte{nil, bytes.Repeat([]byte{7}, maxCharter)} {
		data := valueOf(Sign(o.key, releaseA, 5, charter, time.Now())).Bytes()
		if err := (ipns.Validator{}).Validate(o.name.routingKey(), data); err != nil {
			t.Error(err)
		}
		r, err := ParseRecord(o.name, data)
		if err != nil || r.Name != o.name || r.Release != releaseA || r.Seq != 5 || !bytes.Equal(r.Charter, charter) {
			t.Errorf("got %v, %v", r, err)
		}
	}
}

func TestSignRefuses(t *testing.T) {
	key, now := newOwner(1).key, time.Now()
	_, large := Sign(key, releaseA, 1, make([]byte, maxCharter+1), now)
	_, undefined := Sign(key, cid.Undef, 1, nil, now)
	_, overflow := Sign(key, releaseA, math.MaxUint64, nil, now)
	for want, err := range map[string]error{"charter": large, "no release": undefined, "out of range": overflow} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}

// badRecords are records that must never count for o's name.
func badRecords(o owner) map[string][]byte {
	good := "/ipfs/" + releaseA.String()
	return map[string][]byte{
		"another key":         newOwner(200).sign(releaseB, 99).data,
		"another key expired": newOwner(200).expired(99).data,
		"changed charter":     bytes.ReplaceAll(o.sign(releaseA, 99).data, []byte("charter"), []byte("chatter")),
		"garbage":             []byte("garbage"),
		"oversized":           append(o.sign(releaseA, 99).data, make([]byte, ipns.MaxRecordSize)...),
		"points at a name":    o.signAny("/ipns/" + o.name.String()),
		"points at a path":    o.signAny(good + "/file"),
		"charter is a number": o.signAny(good, ipns.WithMetadata(map[string]any{charterField: 1})),
	}
}

func TestParseRecordRefuses(t *testing.T) {
	o := newOwner(1)
	for name, data := range badRecords(o) {
		if r, err := ParseRecord(o.name, data); err == nil || errors.Is(err, ErrExpired) || r.Release.Defined() {
			t.Errorf("%s: got %v, %v", name, r.Release, err)
		}
	}
	if r, err := ParseRecord(o.name, o.expired(3).data); !errors.Is(err, ErrExpired) || r.Seq != 3 {
		t.Errorf("expired: got sequence %d, %v", r.Seq, err)
	}
}

func TestAStoredRecordStillReadsAndSigningHasNotChanged(t *testing.T) {
	o, data := newOwner(1), valueOf(os.ReadFile("testdata/v1.ipns-record"))
	r, err := ParseRecord(o.name, data)
	if !errors.Is(err, ErrExpired) || r.Release != releaseA || r.Seq != 7 || string(r.Charter) != "charter" {
		t.Fatalf("got %v, %v", r, err)
	}
	if again := valueOf(Sign(o.key, r.Release, r.Seq, r.Charter, r.Expires.Add(-recordLifetime))); !bytes.Equal(again.data, data) {
		t.Error("signing the same again gives other bytes")
	}
}

func FuzzParseRecord(f *testing.F) {
	o := newOwner(1)
	f.Add(o.sign(releaseA, 1).data)
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := ParseRecord(o.name, data)
		if err == nil && (r.Release != releaseA || r.Seq != 1 || string(r.Charter) != "charter") {
			t.Errorf("accepted %v, which was never signed", r)
		}
	})
}

func FuzzParseName(f *testing.F) {
	f.Add(newOwner(1).name.String())
	f.Fuzz(func(t *testing.T, text string) {
		if name, err := ParseName(text); err == nil && valueOf(ParseName(name.String())) != name {
			t.Errorf("%q does not survive printing", text)
		}
	})
}
