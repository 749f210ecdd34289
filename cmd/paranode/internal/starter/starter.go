// Package starter writes the world that a new author begins with.
package starter

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"paranode/examples/plaza"
	"paranode/npl"
)

//go:embed world
var template embed.FS

const crate = "models/crate.glb"

// Write puts the world in dir, unless that would replace a file, and lists
// what it wrote.
func Write(dir string) ([]string, error) {
	files, err := contents(dir)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, fmt.Errorf("cannot write a world to %s: it has a %s already: choose a new folder", dir, name)
		}
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = os.WriteFile(path, files[name], 0o666)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot write a world to %s: %w: choose another folder", dir, err)
		}
	}
	return names, nil
}

func contents(dir string) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(template, "world", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, "world/")], err = template.ReadFile(path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if files[crate], err = fs.ReadFile(plaza.Files, crate); err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	name, err := toml.Marshal(map[string]string{"name": filepath.Base(dir)})
	files[npl.ManifestFile] = append(name, files[npl.ManifestFile]...)
	return files, err
}
