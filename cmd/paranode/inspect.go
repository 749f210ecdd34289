package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"paranode/assets"
	"paranode/assets/action"
	"paranode/assets/modelfile"
	"paranode/assets/picture"
	"paranode/assets/reference"
	"paranode/assets/sound"
)

// maxInspected is the most that any decoder takes.
const maxInspected = 256 << 20

func (a *app) inspectCommand() *cobra.Command {
	var pngPath string
	cmd := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Decode a model, an image, a sound, a font or an action, and describe it",
		Long: `Decodes an asset as a world would. A model (glTF, GLB, OBJ, DirectX .x, VRML97,
X3D) gives {"triangles", "min", "max"} of its default scene, unanimated, in the
file's own axes, with its clips, lights and warnings. An image (PNG, JPEG, BMP,
TGA, GIF, WebP) gives {"width", "height"}. A sound (WAV, Ogg Vorbis, MP3) gives
{"seconds", "rate", "channels"}. A font (TTF, OTF, TTC) gives {"name", "glyphs"}.
A recorded game gives {"seconds", "whole", "worlds"}.
An action, packed or as a table, gives {"seconds", "ticks", "actors"}.`,
		Example: "  paranode inspect models/house.glb\n  paranode inspect wall.tga --png wall.png",
		Args:    takes("FILE"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			report, err := interruptibly(ctx, func() (any, error) { return inspect(ctx, args[0], pngPath) })
			if err != nil {
				return fmt.Errorf("cannot inspect %s: %w", args[0], err)
			}
			a.out.Result(report)
			return nil
		}),
	}
	cmd.Flags().StringVar(&pngPath, "png", "", "convert an image to a PNG in `OUT`")
	return cmd
}

// interruptibly runs a decoder, which cannot be stopped, and gives it up when ctx
// ends. What it made meanwhile is no good, since it could open no more files.
func interruptibly[T any](ctx context.Context, decode func() (T, error)) (none T, _ error) {
	var decoded T
	done := make(chan error, 1)
	go func() { // it ends with the process
		var err error
		decoded, err = modelfile.Guard(decode)
		done <- err
	}()
	select {
	case err := <-done:
		return decoded, cmp.Or(ctx.Err(), err)
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func inspect(ctx context.Context, file, pngPath string) (report any, err error) {
	if isRecording(file) {
		return inspectRecording(file, pngPath)
	}
	data, err := readAsset(file)
	if err != nil {
		return nil, err
	}
	if isAction(data) || strings.EqualFold(filepath.Ext(file), action.Extension) {
		return inspectAction(data, pngPath)
	}
	if picture.Format(data) != "" {
		return inspectImage(data, pngPath)
	}
	if format := fontFormat(data); format != "" {
		if pngPath != "" {
			return nil, errors.New("--png converts images, and this is a font")
		}
		return inspectFont(format, data)
	}
	format, err := modelfile.Identify(file, data)
	isSound := err != nil && sound.Format(data) != ""
	switch {
	case isSound && pngPath != "":
		return nil, errors.New("--png converts images, and this is a sound")
	case isSound:
		return inspectSound(ctx, data)
	case errors.Is(err, modelfile.ErrUnknown):
		return nil, errors.New("its format is not known: `paranode inspect --help` lists those that are")
	case err != nil:
		return nil, err
	case pngPath != "":
		return nil, errors.New("--png converts images, and this is a model")
	}
	return inspectModel(format, data, openBeside(ctx, file))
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

// openBeside finds the files that a model refers to as a world would. A lone
// file has no namespace, so a relative path may climb as far as it likes.
func openBeside(ctx context.Context, file string) modelfile.Opener {
	folders := map[string]*assets.Folder{}
	read := func(relative string) ([]byte, error) {
		dir := filepath.Dir(file)
		for strings.HasPrefix(relative, "../") {
			dir, relative = filepath.Join(dir, ".."), strings.TrimPrefix(relative, "../")
		}
		if folders[dir] == nil {
			folder, err := assets.OpenFolder(dir)
			if err != nil {
				return nil, err
			}
			folders[dir] = folder
		}
		data, err := folders[dir].ReadFile(ctx, relative, maxInspected)
		if errors.Is(err, fs.ErrPermission) && dir != filepath.Dir(file) {
			err = fs.ErrNotExist // a closed folder above must not end the search
		}
		return data, err
	}
	return func(written string) ([]byte, error) { return reference.Open(written, read) }
}
