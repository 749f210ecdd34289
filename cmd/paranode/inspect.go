package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"paranode/assets"
	"paranode/assets/gltf"
	"paranode/assets/picture"
)

// maxInspected is the most that any decoder takes.
const maxInspected = 256 << 20

type modelReport struct {
	Triangles int        `json:"triangles"`
	Min       [3]float64 `json:"min"`
	Max       [3]float64 `json:"max"`
	Parts     int        `json:"parts"`
	Warnings  []string   `json:"warnings,omitempty"`
}

type imageReport struct {
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Format string `json:"format"`
}

func (a *app) inspectCommand() *cobra.Command {
	var pngPath string
	cmd := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Decode a model or an image, and describe it",
		Long: `Decodes an asset as a world would. A model (glTF, GLB) gives {"triangles", "min",
"max"} of its default scene, unanimated, in the file's own axes. An image (PNG,
JPEG, BMP, TGA) gives {"width", "height"}.`,
		Example: "  paranode inspect models/house.glb\n  paranode inspect wall.tga --png wall.png",
		Args:    takes("FILE"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			if err := a.inspect(ctx, args[0], pngPath); err != nil {
				return fmt.Errorf("cannot inspect %s: %w", args[0], err)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&pngPath, "png", "", "convert an image to a PNG in `OUT`")
	return cmd
}

func (a *app) inspect(ctx context.Context, file, pngPath string) error {
	data, err := readAsset(file)
	if err != nil {
		return err
	}
	ext := strings.ToLower(filepath.Ext(file))
	if gltf.Sniff(data) || ext == ".gltf" || ext == ".glb" {
		if pngPath != "" {
			return errors.New("--png converts images, and this is a model")
		}
		m, err := gltf.Decode(data, func(uri string) ([]byte, error) { return readBeside(ctx, file, uri) })
		if err == nil {
			a.out.Result(modelReport{m.Triangles(), m.Min, m.Max, len(m.Parts), m.Warnings})
		}
		return err
	}
	format := picture.Format(data)
	if format == "" {
		return errors.New("its format is not known: convert it to glTF, GLB, PNG, JPEG, BMP or TGA")
	}
	decoded, err := picture.Decode(data)
	if err == nil && pngPath != "" {
		err = savePNG(pngPath, decoded)
	}
	if err == nil {
		a.out.Result(imageReport{decoded.Rect.Dx(), decoded.Rect.Dy(), format})
	}
	return err
}

func readAsset(file string) ([]byte, error) {
	f, err := os.Open(file)
	if errors.Is(err, os.ErrNotExist) {
		return nil, errors.New("there is no such file: check the path")
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxInspected+1))
	if len(data) > maxInspected {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxInspected>>20)
	}
	return data, err
}

// readBeside finds a file that a model refers to as a world would, whatever its
// letter case. A lone file has no namespace to stay within.
func readBeside(ctx context.Context, file, uri string) ([]byte, error) {
	dir, uri := filepath.Dir(file), path.Clean(uri)
	for strings.HasPrefix(uri, "../") {
		dir, uri = filepath.Join(dir, ".."), strings.TrimPrefix(uri, "../")
	}
	folder, err := assets.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	return folder.ReadFile(ctx, uri, maxInspected)
}
