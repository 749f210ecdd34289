package stage

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNamesCannotEscapeOrCollide(t *testing.T) {
	area, err := New(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer area.Close()
	if err := area.Write("file", 1, 0, []byte("x")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"file", "../x", "a/../../x", filepath.Join(t.TempDir(), "x"), ""} {
		if area.Write(path, 1, 0, []byte("y")) == nil || area.Mkdir(path) == nil {
			t.Errorf("%q was accepted", path)
		}
	}
	if area.Write("half", 2, 1, []byte("x")) != nil || area.Commit() == nil {
		t.Error("half a file was refused, or committed")
	}
}

func TestAFailedCommitPutsEarlierFilesBack(t *testing.T) {
	dir := t.TempDir()
	area, err := New(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a", "b"} {
		if os.WriteFile(filepath.Join(dir, name), []byte("old"), 0o666) != nil || area.Write(name, 3, 0, []byte("new")) != nil {
			t.Fatal("cannot write", name)
		}
	}
	// Block the third move, which sets b aside after a has been replaced.
	if err := area.target.MkdirAll(filepath.Join(area.hidden, "2", "full"), 0o777); err != nil {
		t.Fatal(err)
	}
	if area.Commit() == nil || area.Close() != nil {
		t.Fatal("the commit worked, or cleaning up did not")
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if data, _ := os.ReadFile(filepath.Join(dir, entry.Name())); string(data) != "old" {
			t.Errorf("%s holds %q", entry.Name(), data)
		}
	}
	if len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}
