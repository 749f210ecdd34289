package assets

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// wide returns a folder whose plain block would have 262,144 + extra bytes:
// exactly the profile's threshold for sharding, plus extra.
func wide(extra int) tree {
	// A link takes 46 bytes beside a long name, and the folder's own data 4.
	const nameBytes, count = 200, 1065
	files := tree{}
	for i := range count {
		files[fmt.Sprintf("%0*d", nameBytes, i)] = fmt.Sprint(i)
	}
	files[strings.Repeat("x", 256<<10-4-count*(46+nameBytes)-45+extra)] = "last"
	return files
}

// The CIDs are from `ipfs add -r --only-hash` under the unixfs-v1-2025 profile.
var kuboCases = []struct {
	name  string
	files tree
	cid   string
}{
	{"empty", tree{}, "bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354"},
	{"world", world(), "bafybeihva7m4cgk55qe3cmwurf2pzehluhoa5jpe5euxq2cprf47vxkmku"},
	{"chunk edges", tree{"a": noise(3, 1<<20-1), "b": noise(4, 1<<20), "c": noise(5, 1<<20+1), "é ü/名": "x"}, "bafybeiflosbq2fwwylnnh5anegbh2aumzv3w6rufnjurgytya2gw7ni5zy"},
	{"largest plain folder", wide(0), "bafybeic6tamvcvnzuprufoiw2neeflskufl5jkm2osznuzmb2jx5ybofv4"},
	{"smallest sharded folder", wide(1), "bafybeihl7mnbv6hhda4lzc73ec5zynviwcjv6ya3t5c7x4lyo2xixtj4ne"},
}

func TestImportAgreesWithKubo(t *testing.T) {
	for _, c := range kuboCases {
		t.Run(c.name, func(t *testing.T) {
			m := newMesh()
			root := m.node(t).publish(c.files.write(t))
			if root.String() != c.cid {
				t.Errorf("got %s, want %s", root, c.cid)
			}
			m.node(t).get(root).mustEqual(t, c.files)
		})
	}
}

func TestImportSeesChangesAndReportsProgress(t *testing.T) {
	dir := world().write(t)
	folder, store := openFolder(t, dir), openStore(t, t.TempDir())
	var last Progress
	first, err := store.Import(t.Context(), folder, func(p Progress) { last = p })
	check(t, err)
	if want := int64(9<<20 + 34 + 23); last != (Progress{want, want}) {
		t.Errorf("progress ended at %v, want %d", last, want)
	}
	check(t, os.WriteFile(filepath.Join(dir, "new.npl"), nil, 0o666))
	second, err := store.Import(t.Context(), folder, nil)
	check(t, err)
	if _, err := folder.Find(t.Context(), "new.npl"); err != nil || first == second {
		t.Errorf("the new file was missed: %v", err)
	}
}

func TestImportStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := openStore(t, t.TempDir()).Import(ctx, openFolder(t, world().write(t)), func(p Progress) {
		if p.Done > 0 {
			cancel()
		}
	})
	mustBe(t, err, context.Canceled)
}

func TestImportRefusesWhatOpenWould(t *testing.T) {
	dir := tree{strings.Repeat("d/", maxDepth) + "f": ""}.write(t)
	_, err := openStore(t, t.TempDir()).Import(t.Context(), openFolder(t, dir), nil)
	mustContain(t, err, "folders deep")
}

func TestAVersion1StoreOpens(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/store-v1")))
	n := &testNode{tb: t, host: newHost(t)}
	n.Exchange = NewExchange(n.host, openStore(t, dir), ExchangeConfig{})
	defer n.stop()
	n.get(mustCID(t, "bafybeidje4obyohki47ebq2rzvhzgnn56whwbm5d3enn2rwjlapu5jbjhu")).mustEqual(t, tree{
		"main.npl": "print('hello')", "empty.npl": "", "server/counter.npl": "count = 0",
	})
}
