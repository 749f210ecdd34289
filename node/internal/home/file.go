package home

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// format is the version of every file of a home.
const format = 1

type versioned struct {
	Format int `json:"format"`
}

func (v *versioned) version() *int { return &v.Format }

type document interface{ version() *int }

func read(path string, into document) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	switch found := *into.version(); {
	case found > format:
		return fmt.Errorf("%s has format %d, which is newer than this version reads (%d): upgrade paranode", path, found, format)
	case err != nil:
		return damaged(path, err)
	case found < 1:
		return damaged(path, errors.New("it has no format number"))
	}
	return nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged: %w: restore it from a backup, or move it out of the home", path, cause)
}

// readAll reads the documents of a folder, and passes each with its name.
func readAll[T any, P interface {
	*T
	document
}](dir string, use func(name string, doc P) error) error {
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
		if err := read(path, doc); err != nil {
			problems = append(problems, err)
		} else if err := use(name, doc); err != nil {
			problems = append(problems, damaged(path, err))
		}
	}
	if problems != nil {
		return problems
	}
	return nil
}

// write replaces a file that only its owner can read. A durable one is on the
// disk when it returns.
func write(path string, doc document, durable bool) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot save %s: %w", path, err)
		}
	}()
	*doc.version() = format
	data, err := json.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".saving-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(append(data, '\n'))
	if err == nil && durable {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err != nil {
		return err
	}
	if err = os.Rename(temp.Name(), path); err != nil || !durable {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // Windows cannot sync a folder
		_ = dir.Close()
	}
	return nil
}
