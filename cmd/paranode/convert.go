package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// maxConverted is the longest script that a neuron can be.
const maxConverted = 4 << 20

const loadInstead = "load the file with ParaScene.LoadScene instead"

// conversion is a script, and what its author should know.
type conversion struct {
	Script   string   `json:"script,omitempty"`
	File     string   `json:"file,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func (a *app) convertCommand() *cobra.Command {
	var out string
	var force bool
	cmd := &cobra.Command{
		Use:   "convert FILE|DIR",
		Short: "Write a VRML or X3D scene, or a folder of assets, as a script; pack or unpack an action",
		Long: `For a VRML97 or X3D FILE, writes a neuron that builds the same live scene, with its
PROTOs and Inlines spelt out. For a DIR, writes a library that declares the
models, scenes, textures and sounds in it.

The script goes to stdout, to be saved beside FILE or in DIR. With -o it goes to
OUT, and names files from there. It never overwrites a file without --force.

For an action, writes its table. With -o it writes the packed form if OUT ends in
.action, and the table if it ends in .tsv, .txt or .csv. Nothing is lost either way.`,
		Example: "  paranode convert house.wrl -o house.npl\n  paranode convert my-world/art -o my-world/assets.npl\n  paranode convert flip.tsv -o flip.action",
		Args:    takes("FILE or DIR"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			c, err := interruptibly(ctx, func() (conversion, error) { return convert(ctx, args[0], out) })
			if err == nil && out != "" {
				err = saveScript(out, c.Script, force)
			}
			if err != nil {
				return fmt.Errorf("cannot convert %s: %w", args[0], err)
			}
			for _, warning := range c.Warnings {
				a.out.Say("%s: warning: %s", args[0], warning)
			}
			switch {
			case out != "":
				a.out.Report(conversion{File: out, Warnings: c.Warnings}, "Wrote "+out+".")
			case a.out.JSON:
				a.out.Result(c)
			default:
				a.out.Print(strings.TrimSuffix(c.Script, "\n"))
			}
			return nil
		}),
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "write the script to `OUT`")
	cmd.Flags().BoolVar(&force, "force", false, "overwrite OUT")
	return cmd
}

func convert(ctx context.Context, source, out string) (c conversion, err error) {
	home, write := filepath.Dir(source), convertScene
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		home, write = source, convertFolder
	} else if old, _ := os.Stat(out); err == nil && old != nil && os.SameFile(info, old) {
		return c, errors.New("OUT is the file itself: choose another")
	}
	if data := actionIn(source); data != nil {
		return convertAction(data, out)
	}
	folder := "."
	if out != "" {
		from, fromErr := filepath.Abs(filepath.Dir(out))
		to, toErr := filepath.Abs(home)
		if folder, err = filepath.Rel(from, to); cmp.Or(fromErr, toErr, err) != nil {
			return c, fmt.Errorf("there is no path to it from OUT: %w", cmp.Or(fromErr, toErr, err))
		}
	}
	if c, err = write(ctx, source, filepath.ToSlash(folder)); len(c.Script) > maxConverted {
		return c, fmt.Errorf("the script would be over the limit of %d MiB: convert a part of the folder at a time", maxConverted>>20)
	}
	if strings.HasPrefix(folder, "..") && strings.Contains(c.Script, `"../`) {
		c.Warnings = append(c.Warnings, "the script names files outside its own folder: they must be in the same world")
	}
	return c, err
}

func saveScript(path, script string, force bool) error {
	mode := os.O_EXCL
	if force {
		mode = os.O_TRUNC
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already: choose another name, or overwrite it with --force", path)
	} else if err != nil {
		return err
	}
	_, err = f.WriteString(script)
	return errors.Join(err, f.Close())
}
