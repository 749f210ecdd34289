package main

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
)

func TestInspectDescribesAFont(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.bin")
	if err := os.WriteFile(file, goregular.TTF, 0o644); err != nil {
		t.Fatal(err)
	}
	if got := inspected[fontReport](t, file); got != (fontReport{"Go Regular", 712, "ttf"}) {
		t.Errorf("got %+v", got)
	}
}
