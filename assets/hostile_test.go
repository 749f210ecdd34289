package assets

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ipfs/boxo/ipld/merkledag"
	"github.com/ipfs/boxo/ipld/unixfs"
	"github.com/ipfs/go-cid"
	ipld "github.com/ipfs/go-ipld-format"
	"github.com/multiformats/go-multihash"

	"paranode/assets/internal/packs"
)

func mustCID(tb testing.TB, s string) cid.Cid {
	c, err := cid.Decode(s)
	check(tb, err)
	return c
}

// forge puts blocks that no importer would make straight into a node's store.
type forge struct{ *testNode }

func (f forge) block(codec uint64, data []byte) *ipld.Link {
	c, err := cid.V1Builder{Codec: codec, MhType: multihash.SHA2_256}.Sum(data)
	check(f.tb, err)
	key, err := packs.KeyOf(c)
	check(f.tb, err)
	check(f.tb, f.store.packs.Put(key, data))
	return &ipld.Link{Cid: c, Size: uint64(len(data))}
}

func (f forge) raw(content string) *ipld.Link { return f.block(cid.Raw, []byte(content)) }

func (f forge) node(meta []byte, links ...*ipld.Link) *ipld.Link {
	n := merkledag.NodeWithData(meta)
	check(f.tb, n.SetLinks(links))
	return f.block(cid.DagProtobuf, n.RawData())
}

func (f forge) dir(links ...*ipld.Link) *ipld.Link { return f.node(unixfs.FolderPBData(), links...) }

func (f forge) shard(links ...*ipld.Link) *ipld.Link {
	meta, err := unixfs.HAMTShardData([]byte{1}, 256, multihash.MURMUR3X64_64)
	check(f.tb, err)
	return f.node(meta, links...)
}

// file makes a file of own followed by n times part, claimed to be of size.
func (f forge) file(own string, n int, part *ipld.Link, size uint64) *ipld.Link {
	meta, links := unixfs.NewFSNode(unixfs.TFile), make([]*ipld.Link, n)
	meta.SetData([]byte(own))
	for i := range links {
		meta.AddBlockSize(size)
		links[i] = part
	}
	data, err := meta.GetBytes()
	check(f.tb, err)
	return f.node(data, links...)
}

func named(name string, l *ipld.Link) *ipld.Link {
	return &ipld.Link{Name: name, Cid: l.Cid, Size: l.Size}
}

func sized(size uint64, l *ipld.Link) *ipld.Link { return &ipld.Link{Cid: l.Cid, Size: size} }

func nest(times int, l *ipld.Link, wrap func(*ipld.Link) *ipld.Link) *ipld.Link {
	for range times {
		l = wrap(l)
	}
	return l
}

func TestOpenRefusesUnsafeNames(t *testing.T) {
	f := forge{newMesh().node(t)}
	for _, name := range []string{
		"", ".", "..", "../x", "a/b", "/etc/x", `a\b`, `..\x`, "a\x00b", "\x1b[2J", "C:", "c:x", "\xff", strings.Repeat("n", 256),
	} {
		_, err := f.Open(t.Context(), f.dir(named(name, f.raw("x"))).Cid)
		mustContain(t, err, "unsafe")
		if name != "" {
			_, err = f.Open(t.Context(), f.shard(named("00"+name, f.raw("x"))).Cid)
			mustContain(t, err, "unsafe")
		}
	}
}

func TestHostileReleasesAreRefusedAndWriteNothing(t *testing.T) {
	f := forge{newMesh().node(t)}
	x := f.raw("x")
	holding := func(l *ipld.Link) *ipld.Link { return f.dir(named("entry", l)) }
	hashed := func(code uint64, length int) *ipld.Link {
		c, err := cid.V1Builder{Codec: cid.Raw, MhType: code, MhLength: length}.Sum([]byte("x"))
		check(t, err)
		return &ipld.Link{Cid: c, Size: 1}
	}
	fanned := func(wrap func(...*ipld.Link) *ipld.Link) func(*ipld.Link) *ipld.Link {
		return func(l *ipld.Link) *ipld.Link {
			links := make([]*ipld.Link, 100)
			for i := range links {
				links[i] = named(fmt.Sprintf("%02X", i), l)
			}
			return wrap(links...)
		}
	}
	symlink, err := unixfs.SymlinkData("../outside")
	check(t, err)

	for _, c := range []struct {
		name, err string
		root      *ipld.Link
	}{
		{"raw root", "not a folder", x},
		{"file root", "not a folder", f.file("x", 0, nil, 0)},
		{"garbage", "not UnixFS", holding(f.block(cid.DagProtobuf, []byte("junk")))},
		{"foreign codec", "not UnixFS", holding(f.block(cid.DagCBOR, []byte{0xa0}))},
		{"symlink", "symlink", holding(f.node(symlink))},
		{"duplicate", "twice", f.dir(named("a", x), named("a", f.dir()))},
		{"duplicate across shards", "twice", f.shard(named("00a", x), named("01", f.shard(named("00a", x))))},
		{"file as a shard", "shards", f.shard(named("00", f.file("x", 0, nil, 0)))},
		{"sha1", "sha2-256", holding(hashed(multihash.SHA1, -1))},
		{"truncated hash", "sha2-256", holding(hashed(multihash.SHA2_256, 4))},
		{"identity hash in a file", "sha2-256", holding(f.file("", 1, hashed(multihash.IDENTITY, -1), 1))},
		{"deep", "folders deep", nest(maxDepth+1, x, holding)},
		{"long path", "longer than", nest(5, x, func(l *ipld.Link) *ipld.Link { return f.dir(named(strings.Repeat("n", 255), l)) })},
		{"deep shards", "too deep", nest(30, f.shard(), func(l *ipld.Link) *ipld.Link { return f.shard(named("00", l)) })},
		{"10^10 entries", "files and folders", nest(5, x, fanned(f.dir))},
		{"10^10 empty shards", "too many", nest(5, f.shard(), fanned(f.shard))},
		{"large blocks repeated", "folders come to", nest(2, f.file(noise(1, 1<<20), 0, nil, 0), fanned(f.dir))},
		{"huge", "larger than", holding(sized(1<<62, x))},
		{"size overflows", "larger than", holding(f.file("", 1, x, 1<<63))},
		{"claims more", "size is not", holding(sized(2, x))},
		{"claims less", "size is not", holding(sized(0, x))},
		{"part claims more", "size is not", holding(f.file("", 2, x, 5))},
		{"parts wrap around", "size is not", holding(f.file("x", 2, x, 1<<63))},
		{"empty parts", "size is not", holding(f.file("x", 2, f.raw(""), 0))},
		{"size without content", "size is not", holding(f.node(unixfs.FilePBData(nil, 9)))},
		{"folder in a file", "not file content", holding(f.file("", 1, f.dir(), 1))},
		{"one-byte blocks", "too many blocks", holding(f.file("", 1000, f.file("", 1000, x, 1), 1000))},
		{"deep file", "too deeply", holding(nest(20, x, func(l *ipld.Link) *ipld.Link { return f.file("", 1, l, 1) }))},
	} {
		t.Run(c.name, func(t *testing.T) {
			base := t.TempDir()
			release, err := f.Open(t.Context(), c.root.Cid)
			if err == nil {
				_, _, err = release.Extract(t.Context(), "", filepath.Join(base, "out"), nil)
			}
			mustContain(t, err, c.err)
			readTree(t, base).mustEqual(t, nil)
		})
	}
}

func TestOtherImportersLayoutsAreRead(t *testing.T) {
	f := forge{newMesh().node(t)}
	leaf := f.file("ab", 0, nil, 0)
	v0 := &ipld.Link{Cid: cid.NewCidV0(leaf.Cid.Hash())}
	root := f.dir(
		named("v0", v0), named("empty", f.file("", 0, nil, 0)), named("mixed", f.file("<", 2, f.file("", 2, v0, 2), 4)),
		named(".git", f.dir(named("config", f.raw("x")))),
	)
	f.get(root.Cid).mustEqual(t, tree{"v0": "ab", "empty": "", "mixed": "<abababab"})
}

// FuzzRelease makes arbitrary bytes a release's root, and an entry of one.
func FuzzRelease(f *testing.F) {
	n := newMesh().node(f)
	n.patience = time.Nanosecond
	seeds := forge{n}
	x := seeds.raw("x")
	for _, seed := range []*ipld.Link{
		seeds.dir(named("a", x), named("b", seeds.dir())), seeds.shard(named("00a", x)), seeds.file("own", 3, x, 1),
	} {
		key, _ := packs.KeyOf(seed.Cid)
		data, _ := n.store.packs.Get(key)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		forged := forge{&testNode{Exchange: n.Exchange, tb: t}}
		block := forged.block(cid.DagProtobuf, data)
		for _, root := range []*ipld.Link{block, forged.dir(named("entry", block))} {
			release, err := n.Open(t.Context(), root.Cid)
			if err != nil {
				continue
			}
			for _, entry := range release.root.entries() {
				if !filepath.IsLocal(entry.Path) || filepath.ToSlash(filepath.Clean(entry.Path)) != entry.Path || entry.Size < 0 {
					t.Fatalf("accepted %+v", entry)
				}
				if got, err := release.ReadFile(t.Context(), entry.Path, 1<<16); err == nil && int64(len(got)) != entry.Size {
					t.Fatalf("read %d bytes of %+v", len(got), entry)
				}
			}
		}
	})
}
