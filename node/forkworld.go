package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paranode/assets"
	"paranode/node/internal/amend"
	"paranode/npl"
)

// ForkOptions adjust Client.Fork.
type ForkOptions struct {
	// Name is the copy's. If it is empty the folder's is used, with a number if need be.
	Name     string
	Progress func(assets.Progress)
}

// ForkedWorld is the result of Client.Fork. Its Version is the original's.
type ForkedWorld struct {
	Download
	// Label is the name in the copy's manifest, for which the home has no key yet.
	Label string `json:"label"`
	// Removed are the manifest's keys that named the original's hosts and gateways.
	Removed []string `json:"removed"`
	// Imports are as they were, so they lead to the worlds that the original uses.
	Imports map[string]string `json:"imports"`
}

// Fork copies a world, verified, into a folder that is new or has only dot-files. Its
// manifest gets a name of its own and loses its hosts and gateways, so that publishing
// the folder makes a new world. After a failure the folder is as it was.
func (c Client) Fork(ctx context.Context, link, dir string, options ForkOptions) (forked ForkedWorld, err error) {
	parsed, err := npl.ParseLink(link)
	if err != nil {
		return forked, err
	}
	parsed.Path = ""
	keys, err := c.Keys(ctx)
	if err == nil {
		forked.Label, err = freeLabel(keys, dir, options.Name)
	}
	if err != nil {
		return forked, err
	}
	err = fillFolder(dir, func(draft string) (err error) {
		if forked.Download, err = c.Get(ctx, parsed.String(), draft, options.Progress); err != nil {
			return err
		}
		return forked.disown(ctx, draft)
	})
	if forked.Out = dir; err != nil {
		return ForkedWorld{}, fmt.Errorf("cannot fork into %s: %w", dir, err)
	}
	return forked, nil
}

func freeLabel(keys []Key, dir, wanted string) (string, error) {
	taken := func(label string) bool {
		return slices.ContainsFunc(keys, func(k Key) bool { return k.Label == label })
	}
	if wanted = strings.TrimSpace(wanted); wanted != "" {
		if taken(wanted) {
			return "", fmt.Errorf("cannot fork as %q: this home publishes a world of that name: choose another", wanted)
		}
		return wanted, nil
	}
	dir, err := filepath.Abs(dir)
	base := cmp.Or(strings.TrimSpace(filepath.Base(dir)), "world")
	label := base
	for n := 2; taken(label); n++ {
		label = fmt.Sprintf("%s-%d", base, n)
	}
	return label, err
}

// disown rewrites the manifest of a fetched copy.
func (f *ForkedWorld) disown(ctx context.Context, dir string) error {
	src, err := openSource(ctx, dir)
	if err != nil {
		return err
	}
	f.Imports = map[string]string{}
	maps.Copy(f.Imports, src.ns.Manifest.Imports)
	stored, _ := src.folder.Find(ctx, npl.ManifestFile) // it may be spelt otherwise, or missing
	path := filepath.Join(dir, cmp.Or(stored, npl.ManifestFile))
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	manifest, err := amend.Open(text, nil)
	if err == nil {
		err = manifest.Rename(f.Label)
	}
	var removed []string
	if err == nil {
		removed, err = manifest.Disown()
	}
	if err == nil {
		text, err = manifest.Bytes()
	}
	if f.Removed = append([]string{}, removed...); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o666)
}

func isDotFile(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") }

// fillFolder has write fill a draft, and moves that into a folder that is new or has only
// dot-files, such as a fresh repository.
func fillFolder(dir string, write func(draft string) error) (err error) {
	present, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(dir, 0o777)
		defer func() {
			if err != nil {
				_ = os.Remove(dir) // unless someone has used it meanwhile
			}
		}()
	}
	if err != nil {
		return fmt.Errorf("%w: choose another folder", err)
	}
	if present = slices.DeleteFunc(present, isDotFile); len(present) > 0 {
		return fmt.Errorf("it has a %s already: choose a new folder", present[0].Name())
	}
	draft, err := os.MkdirTemp(dir, ".fork-")
	if err != nil {
		return fmt.Errorf("%w: choose another folder", err)
	}
	defer os.RemoveAll(draft)
	if err := write(draft); err != nil {
		return err
	}
	return moveEntries(draft, dir)
}

// moveEntries leaves out dot-files. No honest release has one, and a stranger's could be
// settings that an editor or Git would run.
func moveEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	entries = slices.DeleteFunc(entries, isDotFile)
	for _, entry := range entries {
		if _, err := os.Lstat(filepath.Join(to, entry.Name())); err == nil {
			return fmt.Errorf("it has got a %s meanwhile: choose a new folder", entry.Name())
		}
	}
	for i, entry := range entries {
		if err := os.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			for _, moved := range entries[:i] {
				err = errors.Join(err, os.RemoveAll(filepath.Join(to, moved.Name())))
			}
			return err
		}
	}
	return err
}
