// Art builds the models, icons and sounds of Parallel World from nothing but
// code, into the art folder of the kit and of each world. Models are GLB files
// in metres, which stand on the origin and face +X. After changing one, run
//
//	go generate ./examples/parallel/art
package main

//go:generate go run . ..

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"paranode/examples/internal/craft"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: art FOLDER")
		os.Exit(2)
	}
	for name, encode := range files() {
		if err := write(filepath.Join(os.Args[1], name), encode); err != nil {
			fmt.Fprintf(os.Stderr, "art: making %s: %v\n", name, err)
			os.Exit(1)
		}
	}
}

type encoder func() ([]byte, error)

// files lists all that the program writes, by path.
func files() map[string]encoder {
	all := map[string]encoder{"kit/art/water.png": func() ([]byte, error) { return encodePNG(ripples()) }}
	for folder, list := range models {
		for name, draw := range list {
			all[folder+"/art/"+name+".glb"] = func() ([]byte, error) { return craft.GLB(build(draw)) }
		}
	}
	for name, draw := range icons {
		all["kit/art/icons/"+name+".png"] = func() ([]byte, error) { return encodePNG(portrait(draw)) }
	}
	for name, sound := range sounds {
		all["kit/art/sounds/"+name+".wav"] = sound.wav
	}
	return all
}

func encodePNG(img image.Image) ([]byte, error) {
	var data bytes.Buffer
	err := png.Encode(&data, img)
	return data.Bytes(), err
}

func write(path string, encode encoder) error {
	data, err := encode()
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
