// Art builds the plaza's models, their textures and the bell's sound from
// nothing but code. Each model is a GLB file, is in metres, stands centred on the origin and
// faces +X. After changing one, run
//
//	go generate ./examples/plaza/art
package main

//go:generate go run . ../world/models

import (
	"fmt"
	"os"
	"path/filepath"

	"paranode/assets/model"
	"paranode/examples/internal/craft"
)

var models = map[string]func() *model.Model{
	"bell.glb":  bell,
	"crate.glb": crate,
	"fence.glb": fence,
	"house.glb": house,
	"lamp.glb":  lamp,
	"pine.glb":  pine,
	"plaza.glb": plaza,
	"tree.glb":  tree,
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: art FOLDER")
		os.Exit(2)
	}
	if err := writeAll(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "art:", err)
		os.Exit(1)
	}
}

func writeAll(folder string) error {
	for name, build := range models {
		data, err := craft.GLB(build())
		if err != nil {
			return fmt.Errorf("encoding %s: %w", name, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o644); err != nil {
			return err
		}
	}
	data, err := chime()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "bell.wav"), data, 0o644)
}
