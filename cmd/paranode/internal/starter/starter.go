// Package starter writes what an author begins with: a world from a template, and
// the files that teach editors the script API.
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

//go:embed templates definitions all:editor
var embedded embed.FS

// Template is a small world to start from, whose files are in templates/NAME.
type Template struct {
	Name  string `json:"name"`
	About string `json:"about"`
	// models are taken from the plaza, so that the binary has them once.
	models []string
}

// Templates lists them, the default first.
func Templates() []Template {
	return []Template{
		{"counter", "A crate whose clicks the host counts", []string{"crate"}},
		{"blank", "One script and one test", nil},
		{"game", "King of the hill, with a referee on the host, rounds and a scoreboard", []string{"tree"}},
		{"terrain", "Wooded hills without end, made as players walk", []string{"tree", "pine"}},
		{"service", "A table of high scores with no scene, which other worlds can find and call", nil},
	}
}

// Write puts the world in dir, unless that would replace a file, and lists
// what it wrote.
func (t Template) Write(dir string) ([]string, error) {
	files, err := t.contents(dir)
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

func (t Template) contents(dir string) (map[string][]byte, error) {
	files, err := readFolder("templates/" + t.Name)
	if err != nil {
		return nil, err
	}
	for _, model := range t.models {
		path := "models/" + model + ".glb"
		if files[path], err = fs.ReadFile(plaza.Files(), path); err != nil {
			return nil, err
		}
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	name, err := toml.Marshal(map[string]string{"name": filepath.Base(dir)})
	files[npl.ManifestFile] = append(name, files[npl.ManifestFile]...)
	return files, err
}

// readFolder gives an embedded folder's files by their paths within it.
func readFolder(folder string) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(embedded, folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, folder+"/")], err = embedded.ReadFile(path)
		}
		return err
	})
}
