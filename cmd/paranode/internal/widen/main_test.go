package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGeneratedFilesAreUpToDate(t *testing.T) {
	const kernels = "../../../../world/render/internal/kernel"
	files, err := generate(kernels)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join(kernels, name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go generate in package kernel (%v)", name, err)
		}
	}
}

func TestWhatCannotBeWidenedIsRefusedByLine(t *testing.T) {
	for _, statement := range []string{"k.a[0] = 1", "k.a[i] = k.a[i] % 3", "for k.a[i] > 0 {}", "if k.a[i] > 0 {} else {}"} {
		dir := t.TempDir()
		text := "package kernel\ntype T struct{ a [8]int32 }\n" + directive + "\nfunc (k *T) f(i int) {\n" + statement + "\n}\n"
		if err := os.WriteFile(filepath.Join(dir, "f.go"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := generate(dir); err == nil || !strings.Contains(err.Error(), "f.go:5") {
			t.Errorf("%s gives %v", statement, err)
		}
	}
}
