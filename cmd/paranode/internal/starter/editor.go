package starter

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

const (
	// definitionsDir starts with a dot, so it is never published.
	definitionsDir = ".luals/paranode"
	// stamp ends each definitions file, and marks it as ours to replace or remove.
	stamp = "\n-- `paranode init --definitions` replaces this file.\n"
)

// needs says, of the settings files that an author may have already, what they must
// mention, and how to add it.
var needs = map[string]struct{ mention, line string }{
	".luarc.json":           {definitionsDir, `"workspace.library": ["` + definitionsDir + `"]`},
	".vscode/settings.json": {"*.npl", `"files.associations": {"*.npl": "lua"}`},
}

// Equipment is what Equip did.
type Equipment struct {
	// Definitions is their folder, within the world's.
	Definitions string `json:"definitions"`
	// Settings are the editors' files that it added.
	Settings []string `json:"settings"`
	// Advice says what is missing from those that it left alone.
	Advice []string `json:"-"`
}

// Equip writes or refreshes the LuaLS definitions in a folder, and adds the editors'
// settings that it lacks. It follows no link out of the folder.
func Equip(dir string) (Equipment, error) {
	done := Equipment{Definitions: definitionsDir, Settings: []string{}}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return done, fmt.Errorf("cannot write definitions: %w: give the folder of a world", err)
	}
	defer root.Close()
	if err = writeDefinitions(root); err == nil {
		err = done.addSettings(root)
	}
	if err != nil {
		return done, fmt.Errorf("cannot write definitions to %s: %w: move that out of the way, and run `paranode init --definitions`", dir, err)
	}
	return done, nil
}

func writeDefinitions(root *os.Root) error {
	files, err := readFolder("definitions")
	if err != nil {
		return err
	}
	if err := root.MkdirAll(definitionsDir, 0o777); err != nil {
		return err
	}
	for name, text := range files {
		if err := root.WriteFile(path.Join(definitionsDir, name), append(text, stamp...), 0o666); err != nil {
			return err
		}
	}
	present, err := fs.Glob(root.FS(), definitionsDir+"/*.lua")
	for _, file := range present {
		// An earlier version may have had an area that this one lacks.
		if text, _ := root.ReadFile(file); files[path.Base(file)] == nil && bytes.Contains(text, bytes.TrimSpace([]byte(stamp))) {
			err = errors.Join(err, root.Remove(file))
		}
	}
	return err
}

func (e *Equipment) addSettings(root *os.Root) error {
	files, err := readFolder("editor")
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, err := root.Lstat(name); err == nil {
			if own, _ := root.ReadFile(name); !bytes.Contains(own, []byte(needs[name].mention)) {
				e.Advice = append(e.Advice, fmt.Sprintf("%s is left as it was. Add %s to it.", name, needs[name].line))
			}
			continue
		}
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		if err := root.WriteFile(name, files[name], 0o666); err != nil {
			return err
		}
		e.Settings = append(e.Settings, name)
	}
	return nil
}
