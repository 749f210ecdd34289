//go:build unix

package assets

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func TestAFolderKeepsSecretsOut(t *testing.T) {
	base := tree{
		"secret": "key", "w/.env": "key", "w/.git/config": "key", "w/a/.hidden": "key", "w/a/file": "ok", "w/b/": "",
	}.write(t)
	dir := filepath.Join(base, "w")
	for link, target := range map[string]string{
		"alias": "a/file", "absolute": filepath.Join(dir, "a/file"), "b/folder": "../a",
		"out": "../secret", "up": "..", "env": ".env", "git": ".git/config", "chain": "out",
		"a/loop": "..", "self": "self", "broken": "nothing",
	} {
		check(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	check(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o666))

	folder := openFolder(t, dir)
	for _, path := range []string{".env", ".git/config", "a/.hidden", "out", "up/secret", "env", "git", "chain", "pipe", "a/loop/alias", "../secret"} {
		_, err := folder.ReadFile(t.Context(), path, 100)
		mustBe(t, err, fs.ErrNotExist)
	}
	n := newMesh().node(t)
	root, err := n.store.Import(t.Context(), folder, nil)
	check(t, err)
	n.get(root).mustEqual(t, tree{"a/file": "ok", "alias": "ok", "absolute": "ok", "b/folder/file": "ok"})
	want := []string{
		"a/loop: " + errLoop.Error(), "b/folder/loop: " + errLoop.Error(), "broken: " + errBroken.Error(),
		"chain: " + errOutside.Error(), "env: " + errHidden.Error(), "git: " + errHidden.Error(),
		"out: " + errOutside.Error(), "pipe: " + errSpecial.Error(), "self: " + errBroken.Error(), "up: " + errOutside.Error(),
	}
	if got := folder.Skipped(); !slices.Equal(got, want) {
		t.Errorf("skipped\n%q, want\n%q", got, want)
	}

	// A file that turns into a symlink after it was listed.
	check(t, os.Remove(filepath.Join(dir, "a/file")))
	check(t, os.Symlink("../.env", filepath.Join(dir, "a/file")))
	_, err = folder.ReadFile(t.Context(), "a/file", 100)
	mustBe(t, err, fs.ErrNotExist)
}

func TestImportRefusesUnsafeNames(t *testing.T) {
	store := openStore(t, t.TempDir())
	for _, name := range []string{`a\b`, "C:x", "line\nbreak"} {
		_, err := store.Import(t.Context(), openFolder(t, tree{"d/" + name: ""}.write(t)), nil)
		mustContain(t, err, `"d/`, "rename it")
	}
}

func TestExtractFollowsNoSymlinkInItsTarget(t *testing.T) {
	n := newMesh().node(t)
	release := n.open(n.publish(tree{"file": "new", "sub/file": "new"}.write(t)))
	base := tree{"victim/file": "old", "out/": ""}.write(t)
	out := filepath.Join(base, "out")
	check(t, os.Symlink("../victim/file", filepath.Join(out, "file")))
	check(t, os.Symlink("../victim", filepath.Join(out, "sub")))

	before := readTree(t, base)
	_, _, err := release.Extract(t.Context(), "", out, nil)
	mustContain(t, err, `"sub"`, "not a folder")
	readTree(t, base).mustEqual(t, before)

	check(t, os.Remove(filepath.Join(out, "sub")))
	_, _, err = release.Extract(t.Context(), "", out, nil)
	check(t, err)
	readTree(t, base).mustEqual(t, tree{"victim/file": "old", "out/file": "new", "out/sub/file": "new"})
}
