package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Check reads the files of a home, running or not, and gives an error for each
// that cannot be used.
func Check(dir string) (problems []error) {
	h := &Home{dir: dir}
	var note func(_ any, err error)
	note = func(_ any, err error) {
		if several, ok := err.(fileErrors); ok {
			for _, err := range several {
				note(nil, err)
			}
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, nodeFile)); err == nil {
		note(h.NodeKey())
	}
	note(h.Keys())
	note(h.Namespaces())
	note(nil, fileErrors(h.Damaged()))
	note(h.Peers())
	note(h.Ignored())
	note(nil, readAll(filepath.Join(dir, storesDir), nil, func(_ string, file *storeFile) error {
		_, err := file.parse()
		return err
	}))
	return problems
}

// fileErrors has one for each file of a folder that could not be read.
type fileErrors []error

func (e fileErrors) Error() string   { return errors.Join(e...).Error() }
func (e fileErrors) Unwrap() []error { return e }
