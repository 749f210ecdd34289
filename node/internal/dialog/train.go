package dialog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"paranode/assets/action"
	"paranode/node/internal/stage"
)

// folder is that of the world that the player is in, if the player is its author.
func (d *Dialog) folder() (string, error) {
	if d.cfg.Folder == nil || d.cfg.Folder() == "" {
		return "", errors.New("only a world's author can train its characters: open its folder with paranode dev")
	}
	return d.cfg.Folder(), nil
}

func unquoted(text string) string { return strings.Trim(strings.TrimSpace(text), `"`) }

func train(d *Dialog, rest string) (until, error) {
	if _, err := d.folder(); err != nil {
		return nil, err
	}
	name, extras, _ := strings.Cut(" "+rest, " with ")
	var driven bool
	err := d.onStage(func(st *stage.Stage) (err error) {
		name, driven, err = st.Train(unquoted(name), strings.Fields(strings.ReplaceAll(extras, ",", " ")))
		return err
	})
	if err != nil {
		return nil, err
	}
	part := "You stand in for %s"
	if driven {
		part = "You are playing %s"
	}
	d.Inform(fmt.Sprintf(part+", and it is being recorded. To keep the take: /cut FILE", quoted(name)))
	return nil, nil
}

func cut(d *Dialog, file string) (until, error) {
	folder, err := d.folder()
	if err != nil {
		return nil, err
	}
	var take []byte
	if err := d.onStage(func(st *stage.Stage) (err error) { take, err = st.Cut(); return err }); err != nil {
		return nil, err
	}
	header, err := action.ReadHeader(take, int64(len(take)))
	if err != nil {
		return nil, err
	}
	if file == "" {
		d.Inform(fmt.Sprintf("Cut, after %.1f s. The take is not saved, but until the next it can be: /cut FILE", header.Seconds()))
		return nil, nil
	}
	if file = path.Clean(strings.ReplaceAll(unquoted(file), `\`, "/")); path.Ext(file) == "" {
		file += action.Extension
	}
	if take, err = header.FormFor(file, take); err == nil {
		err = keepTake(folder, file, take)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot save the take as %s: %w: it is kept, so cut again with another name", quoted(file), err)
	}
	d.Inform(fmt.Sprintf("Saved %s: %.1f s in %d bytes.", quoted(file), header.Seconds(), len(take)))
	return nil, d.onStage(func(st *stage.Stage) error { st.Kept(file); return nil })
}

// keepTake replaces an earlier take, and nothing else. No release ever has half of one.
func keepTake(folder, file string, take []byte) error {
	if !filepath.IsLocal(file) || slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return strings.HasPrefix(part, ".") }) {
		return errors.New("it would not be published with the world's folder")
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if old, err := root.ReadFile(file); err == nil && !action.IsPacked(old) && !action.IsTable(old) {
		return errors.New("that file is there already, and is not an action")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft := path.Join(path.Dir(file), "."+path.Base(file))
	if err := root.MkdirAll(path.Dir(file), 0o777); err != nil {
		return err
	}
	if err := root.WriteFile(draft, take, 0o666); err != nil {
		return err
	}
	return root.Rename(draft, file)
}
