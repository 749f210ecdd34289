package home

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// format is the version of every file of a home.
const format = 1

var errUpgrade = errors.New("upgrade paranode")

type versioned struct {
	Format int `json:"format"`
}

func (v *versioned) version() *int { return &v.Format }

type document interface{ version() *int }

const savingPrefix = ".saving-"

func read(path string, into document) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return decode(path, data, into)
}

func decode(path string, data []byte, into document) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	switch found := *into.version(); {
	case found > format:
		return fmt.Errorf("%s has format %d, which is newer than this version reads (%d): %w", path, found, format, errUpgrade)
	case err != nil:
		return damaged(path, err)
	case found < 1:
		return damaged(path, errors.New("it has no format number"))
	}
	return nil
}

// damage is the error for a file that is not as it was written.
type damage struct {
	path  string
	cause error
}

func damaged(path string, cause error) error { return damage{path, cause} }

func (d damage) Error() string {
	return d.advise("restore it from a backup, or move it out of the home").Error()
}

func (d damage) advise(advice string) error {
	return fmt.Errorf("%s is damaged: %w: %s", d.path, d.cause, advice)
}

// readAll reads the documents of a folder, and passes each with its name. It goes on
// past a damaged one if spare takes it.
func readAll[T any, P interface {
	*T
	document
}](dir string, spare func(damage), use func(name string, doc P) error) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var problems fileErrors
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), ".json")
		if !ok || strings.HasPrefix(name, ".") {
			continue
		}
		path, doc := filepath.Join(dir, entry.Name()), P(new(T))
		if err = read(path, doc); err == nil {
			if err = use(name, doc); err != nil {
				err = damaged(path, err)
			}
		}
		if d, is := errors.AsType[damage](err); is && spare != nil {
			spare(d)
		} else if err != nil {
			problems = append(problems, err)
		}
	}
	if problems != nil {
		return problems
	}
	return nil
}

// write replaces a file that only its owner can read. A durable one is on the
// disk when it returns.
func write(path string, doc document, durable bool) error {
	if err := save(path, durable, encoder(doc), os.Rename); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return nil
}

func encoder(doc document) func(io.Writer) error {
	return func(w io.Writer) error {
		*doc.version() = format
		e := json.NewEncoder(w)
		e.SetIndent("", "  ")
		return e.Encode(doc)
	}
}

// save fills a temporary file, and has place give it its name.
func save(path string, durable bool, fill func(io.Writer) error, place func(from, to string) error) error {
	temp, err := os.CreateTemp(filepath.Dir(path), savingPrefix+"*")
	if err != nil {
		return withoutPath(err)
	}
	defer os.Remove(temp.Name())
	buffered := bufio.NewWriter(temp)
	if err = fill(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil && durable {
		err = temp.Sync()
	}
	if err = cmp.Or(err, temp.Close()); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == temp.Name() {
			return fmt.Errorf("%w: make room on the disk, or check it", failed.Err)
		}
		return err
	}
	if err = place(temp.Name(), path); err != nil || !durable {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // Windows cannot sync a folder
		_ = dir.Close()
	}
	return nil
}

func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

// removeUnsaved removes the temporary files that a killed node has left in a folder.
func removeUnsaved(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), savingPrefix) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
