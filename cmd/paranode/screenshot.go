package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"paranode/world"
	"paranode/world/render"
	"paranode/world/ui"
)

// screenshot is the flags for a picture of a world.
type screenshot struct {
	path string
	size size
}

func (s *screenshot) addFlags(cmd *cobra.Command) {
	s.size = usualSize
	cmd.Flags().StringVar(&s.path, "screenshot", "", "save the last view as a PNG in `FILE`")
	cmd.Flags().Var(&s.size, "size", "`WxH` pixels of the view")
}

// display is what the interface is laid out on, to fit the picture.
func (s *screenshot) display() ui.Display {
	return ui.Display{Width: s.size.width, Height: s.size.height, Scale: 1}
}

func (s *screenshot) draw(scene *world.Snapshot) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, s.size.width, s.size.height))
	render.New().Draw(picture, render.Compose(scene, nil, 0, scene.Camera))
	return picture
}

// save does nothing unless a picture was asked for.
func (s *screenshot) save(scene *world.Snapshot) error {
	if s.path == "" {
		return nil
	}
	if scene == nil {
		return errors.New("cannot save a screenshot: the world's scripts had not finished starting: play for longer")
	}
	return savePNG(s.path, s.draw(scene))
}

func savePNG(path string, picture image.Image) error {
	var encoded bytes.Buffer
	err := png.Encode(&encoded, picture)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err == nil {
		err = os.WriteFile(path, encoded.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot save the picture: %w: choose another file", err)
	}
	return nil
}
