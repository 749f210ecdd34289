package archive

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/ipfs/go-cid"
	car "github.com/ipld/go-car/v2"
	"github.com/ipld/go-car/v2/storage"
	"github.com/libp2p/go-libp2p/core/crypto"

	"paranode/assets"
	"paranode/dht"
	"paranode/node/internal/ledger"
)

var update = flag.Bool("update", false, "write the fixture of the current format")

const fixture = "testdata/format1.car"

var saved = State{"server", ledger.Mark{Origin: 1, Epoch: 2, Index: 3, Use: 4, Sum: 5}, ledger.Records{{Key: "n/count", Value: []byte("7")}}}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func sample(t testing.TB, states ...State) Contents {
	dir, store := t.TempDir(), must(assets.OpenStore(t.TempDir()))
	t.Cleanup(func() { _ = store.Close() })
	for name, text := range map[string]string{"main.npl": "print(1)", "same.npl": "print(1)", "empty": ""} {
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	root := must(store.Import(t.Context(), must(assets.OpenFolder(dir)), nil))
	key, _, _ := crypto.GenerateEd25519Key(bytes.NewReader(make([]byte, 32)))
	return Contents{
		Release: root, States: states,
		Record: must(dht.Sign(key, root, 6, nil, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))), // long expired
		Blocks: func(put func(cid.Cid, []byte) error) error { return store.CopyOut(t.Context(), root, put, nil) },
	}
}

func written(c Contents) []byte {
	var file bytes.Buffer
	check(Write(context.Background(), &file, c))
	return file.Bytes()
}

func readAll(file []byte) (r *Reader, states []State, err error) {
	ctx := context.Background()
	if r, err = Open(ctx, io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))); err != nil {
		return nil, nil, err
	}
	if err := assets.Blocks(r.Block).Verify(ctx, r.Release, nil); err != nil {
		return nil, nil, err
	}
	err = r.States(ctx, func(s State) error { states = append(states, s); return nil })
	return r, states, err
}

func TestAnArchiveOpensWhole(t *testing.T) {
	large := State{"large", saved.Mark, ledger.Records{{Key: "a", Value: make([]byte, 3*pieceBytes)}, {Key: "b", Value: make([]byte, pieceBytes)}}}
	_, _ = rand.NewChaCha8([32]byte{}).Read(large.Records[1].Value)
	small, both := sample(t, saved), sample(t, saved, large)
	if *update {
		check(os.WriteFile(fixture, written(small), 0o644))
	}
	var wrapped bytes.Buffer
	check(car.WrapV1(bytes.NewReader(written(small)), &wrapped))
	for name, c := range map[string]struct {
		file []byte
		want Contents
	}{
		"format 1":      {must(os.ReadFile(fixture)), small},
		"large":         {written(both), both},
		"CAR version 2": {wrapped.Bytes(), small},
		"plain":         {written(Contents{Release: small.Release, Blocks: small.Blocks}), Contents{Release: small.Release}},
	} {
		r, states, err := readAll(c.file)
		if err != nil || r.Release != c.want.Release || r.Record.Seq != c.want.Record.Seq || !reflect.DeepEqual(states, c.want.States) {
			t.Errorf("%s: got %+v with %d states, %v", name, r, len(states), err)
		}
	}
}

func TestTheReleaseIsTheFirstRootAndTheFirstBlock(t *testing.T) {
	c := sample(t, saved)
	blocks := must(car.NewBlockReader(bytes.NewReader(written(c))))
	if first := must(blocks.Next()); blocks.Version != 1 || blocks.Roots[0] != c.Release || first.Cid() != c.Release {
		t.Errorf("it has the roots %v, and starts with %v", blocks.Roots, first)
	}
}

func TestADamagedOrShortFileNeverGivesOtherContents(t *testing.T) {
	file := must(os.ReadFile(fixture))
	whole, _, _ := readAll(file)
	for at := range file {
		if _, _, err := readAll(file[:at]); err == nil {
			t.Errorf("%d bytes of %d passed", at, len(file))
		}
		flipped := bytes.Clone(file)
		flipped[at] ^= 1
		// Blocks are found by their hashes, so a few bytes of their CIDs mean nothing.
		r, states, err := readAll(flipped)
		if err == nil && (r.Release != whole.Release || !bytes.Equal(r.Record.Bytes(), whole.Record.Bytes()) || !reflect.DeepEqual(states, []State{saved})) {
			t.Errorf("damage at %d passed", at)
		}
	}
}

func withCover(c Contents, front []byte) []byte {
	var file bytes.Buffer
	out := must(storage.NewWritable(&file, []cid.Cid{c.Release, nameOf(front)}, car.WriteAsCarV1(true)))
	put := func(c cid.Cid, data []byte) error { return out.Put(context.Background(), c.KeyString(), data) }
	check(errors.Join(c.Blocks(put), put(nameOf(front), front)))
	return file.Bytes()
}

func TestAFalseCoverIsRefused(t *testing.T) {
	c := sample(t)
	name, other := c.Record.Name.String(), c
	other.Release = nameOf(nil)
	stranger, _, _ := crypto.GenerateEd25519Key(nil)
	for want, file := range map[string][]byte{
		"archive format 2, which is newer": withCover(c, []byte("paranode archive 2\n?")),
		"not a name's record":              withCover(c, []byte("a picture")),
		"another release":                  written(other),
		"a group twice":                    withCover(c, must(cover{name, c.Record.Bytes(), make([]coverGroup, 2)}.encode())),
		"cut short":                        withCover(c, must(cover{name, c.Record.Bytes(), make([]coverGroup, 1)}.encode())),
		"signature":                        withCover(c, must(cover{Name: name, Record: must(dht.Sign(stranger, c.Release, 9, nil, time.Now())).Bytes()}.encode())),
	} {
		if _, _, err := readAll(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzArchive(f *testing.F) {
	f.Add(must(os.ReadFile(fixture)))
	f.Add(must(sample(f, saved).cover()))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, _ = parseCover(data)
		if r, _, err := readAll(data); err == nil && r.Record.Bytes() != nil && r.Record.Release != r.Release {
			t.Errorf("took the record of %v for %v", r.Record.Release, r.Release)
		}
	})
}
