package assets

import (
	"io/fs"
	"path/filepath"
	"testing"
)

func TestExtract(t *testing.T) {
	n := newMesh().node(t)
	release := n.open(n.publish(tree{"a": "new a", "d/b": "new b", "d/e/c": "new c", "d/none/": ""}.write(t)))
	for _, c := range []struct {
		name, path, out string
		before, after   tree
		files           int
		err             string
	}{
		{name: "file to a new name", path: "D/B", out: "x/y", after: tree{"x/y": "new b"}, files: 1},
		{name: "file over a file", path: "a", out: "y", before: tree{"y": "old"}, after: tree{"y": "new a"}, files: 1},
		{name: "file into a folder", path: "d/b", out: "x", before: tree{"x/": ""}, after: tree{"x/b": "new b"}, files: 1},
		{name: "file into a new folder", path: "d/b", out: "x/", after: tree{"x/b": "new b"}, files: 1},
		{name: "folder", path: "d/", out: "x", after: tree{"x/b": "new b", "x/e/c": "new c", "x/none/": ""}, files: 2},
		{name: "empty folder", path: "d/none", out: "x", after: tree{"x/": ""}},
		{
			name: "release merged", out: ".", before: tree{"a": "old", "d/mine": "old"}, files: 3,
			after: tree{"a": "new a", "d/mine": "old", "d/b": "new b", "d/e/c": "new c", "d/none/": ""},
		},
		{name: "folder in a file's way", out: ".", before: tree{"a": "old", "d/b/mine": "old"}, err: "not a file"},
		{name: "file in a folder's way", out: ".", before: tree{"a": "old", "d": "old"}, err: "not a folder"},
		{name: "folder onto a file", path: "d", out: "x", before: tree{"x": "old"}, err: "write "},
		{name: "missing", path: "nothing", out: "x", err: fs.ErrNotExist.Error()},
	} {
		t.Run(c.name, func(t *testing.T) {
			base := c.before.write(t)
			files, bytes, err := release.Extract(t.Context(), c.path, base+"/"+c.out, nil)
			if c.err != "" {
				mustContain(t, err, c.err)
				c.after = c.before
			} else if err != nil || files != c.files || bytes != int64(5*c.files) {
				t.Errorf("wrote %d files and %d bytes, %v; want %d files", files, bytes, err, c.files)
			}
			readTree(t, base).mustEqual(t, c.after)
		})
	}
}

func TestAFailedExtractLeavesNoTrace(t *testing.T) {
	n := newMesh().node(t)
	n.patience = impatient
	release := n.open(n.publish(world().write(t)))
	n.damage(world()["models/Big.glb"][3<<20:]) // the last block
	before := tree{"main.npl": "mine", "models/Big.glb": "mine"}
	base := before.write(t)
	for _, out := range []string{base, filepath.Join(base, "new", "deeper")} {
		_, _, err := release.Extract(t.Context(), "", out, nil)
		mustBe(t, err, ErrUnavailable)
		readTree(t, base).mustEqual(t, before)
	}
}
