package resave

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestSwapLeavesAFileThatWasEditedMeanwhile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "paranode.toml")
	if err := Swap(path, nil, []byte("theirs")); err != nil {
		t.Fatal(err)
	}
	err := Swap(path, []byte("old"), []byte("ours"))
	if now, _ := os.ReadFile(path); !errors.Is(err, ErrChanged) || string(now) != "theirs" {
		t.Errorf("got %v, and %q", err, now)
	}
	err = Swap(path, []byte("theirs"), nil)
	if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("got %v, and %v", err, left)
	}
}
