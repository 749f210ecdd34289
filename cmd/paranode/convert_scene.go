package main

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"paranode/assets"
	"paranode/assets/reference"
	"paranode/assets/vrml"
)

const sceneScript = `-- The scene of %s, written by paranode convert.
-- A node is {"Type", DEF = name, field = value, child, ...}, with VRML's types and fields.
%s
-- Without world = true it leaves the camera, the sky and the ground as they are.
local scene = ParaScene.CreateScene(%s, nodes, {world = true})

-- To hear from a sensor: scene:On("Door", "touchTime", function() print(msg.value) end)
NPL.export(scene)
`

// convertScene writes a script that finds the file's own folder at folder.
func convertScene(ctx context.Context, file, folder string) (conversion, error) {
	data, err := readAsset(file)
	if err != nil {
		return conversion{}, err
	}
	if !vrml.Sniff(data) && assetKinds[strings.ToLower(filepath.Ext(file))] != scenes {
		return conversion{}, errors.New("it is not a VRML97 or X3D scene: convert its folder to declare other assets")
	}
	name := filepath.Base(file)
	around := func(nodes string) string {
		return fmt.Sprintf(sceneScript, vrml.LuaString(name), nodes, vrml.LuaString(identifier(name)))
	}
	nodes, warnings, err := vrml.ToLua(data, openBeside(ctx, file), folder, func(written string) string {
		return storedAs(ctx, filepath.Dir(file), written)
	}, maxConverted-len(around("")))
	if errors.Is(err, vrml.ErrTooLong) {
		return conversion{}, fmt.Errorf("the script would be over the limit of %d MiB: %s", maxConverted>>20, loadInstead)
	} else if err != nil {
		return conversion{}, err
	}
	script := around(nodes)
	return conversion{Script: script, Warnings: warnings}, tryScript(ctx, script)
}

// storedAs is the true path, from dir, of the file that a reference opens.
func storedAs(ctx context.Context, dir, written string) (stored string) {
	_, _ = reference.Open(written, func(relative string) ([]byte, error) { // it has opened before
		within := relative
		for strings.HasPrefix(within, "../") {
			within = within[len("../"):]
		}
		up := strings.TrimSuffix(relative, within)
		folder, err := assets.OpenFolder(filepath.Join(dir, up))
		if err == nil {
			within, err = folder.Find(ctx, within)
		}
		stored = path.Join(up, within)
		return nil, err
	})
	return stored
}
