package main

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"paranode/assets"
	"paranode/assets/vrml"
)

// assetKind is a table of the script, and the call that fills it.
type assetKind struct{ table, call string }

var (
	models, scenes   = assetKind{"models", "LoadStaticMesh"}, assetKind{"scenes", "LoadScene"}
	textures, sounds = assetKind{"textures", "LoadTexture"}, assetKind{"sounds", "LoadSound"}

	assetKinds = map[string]assetKind{
		".glb": models, ".gltf": models, ".obj": models, ".x": models,
		".wrl": scenes, ".wrz": scenes, ".vrml": scenes, ".x3d": scenes, ".x3dz": scenes, ".x3dv": scenes,
		".png": textures, ".jpg": textures, ".jpeg": textures, ".bmp": textures, ".tga": textures, ".gif": textures, ".webp": textures,
		".wav": sounds, ".ogg": sounds, ".oga": sounds, ".mp3": sounds,
	}
)

const folderScript = `-- The assets of a folder, written by paranode convert. NPL.load gives this table.
NPL.export({
%s})
`

// convertFolder writes a script that finds dir at folder.
func convertFolder(ctx context.Context, dir, folder string) (conversion, error) {
	opened, err := assets.OpenFolder(dir)
	if err != nil {
		return conversion{}, err
	}
	entries, err := opened.Files(ctx)
	if err != nil {
		return conversion{}, err
	}
	var tables strings.Builder
	for _, kind := range []assetKind{models, scenes, textures, sounds} {
		var rows strings.Builder
		taken := map[string]bool{}
		for _, entry := range entries {
			if assetKinds[path.Ext(strings.TrimSuffix(strings.ToLower(entry.Path), ".gz"))] != kind {
				continue
			}
			name, file := freeName(entry.Path, taken), path.Join(folder, entry.Path)
			if !strings.HasPrefix(file, "../") {
				file = "./" + file
			}
			fmt.Fprintf(&rows, "    %s = ParaAsset.%s(%s, %s),\n", vrml.LuaKey(name), kind.call, vrml.LuaString(name), vrml.LuaString(file))
		}
		if rows.Len() > 0 {
			fmt.Fprintf(&tables, "  %s = {\n%s  },\n", kind.table, &rows)
		}
	}
	if tables.Len() == 0 {
		return conversion{}, errors.New("it has no models, scenes, textures or sounds")
	}
	return conversion{Script: fmt.Sprintf(folderScript, &tables), Warnings: opened.Skipped()}, nil
}

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

// identifier is a file's name without its extension, as words joined by underscores.
func identifier(file string) string {
	const longest = 60 // letters, which leaves a name within the Host API's limit
	file = strings.TrimSuffix(strings.ToLower(norm.NFC.String(file)), ".gz")
	words := notWord.ReplaceAllString(strings.TrimSuffix(file, path.Ext(file)), "_")
	if words = strings.Trim(words, "_"); words == "" {
		return "asset"
	}
	return fmt.Sprintf("%.*s", longest, words)
}

// freeName takes the file's own name, else that with its folders, else a numbered one.
func freeName(file string, taken map[string]bool) string {
	name := identifier(path.Base(file))
	for serial := 1; taken[name]; serial++ {
		if name = identifier(file); serial > 1 {
			name = fmt.Sprintf("%s_%d", name, serial)
		}
	}
	taken[name] = true
	return name
}
