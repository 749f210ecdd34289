package editor

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"paranode/node/internal/edits"
	"paranode/node/internal/watch"
	"paranode/npl"
)

// folder is a world's. It is opened for each use, since a save may replace it.
type folder string

// editsPath is where the file is or is to be. A release finds it in any letter case.
func (f folder) editsPath() string {
	usual := filepath.Join(string(f), npl.EditsFile)
	if _, err := os.Lstat(usual); err == nil {
		return usual
	}
	entries, _ := os.ReadDir(string(f)) // saving will say what is wrong
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), npl.EditsFile) {
			return filepath.Join(string(f), entry.Name())
		}
	}
	return usual
}

// readEdits gives nothing for a file that is not there.
func (f folder) readEdits() ([]byte, error) {
	file := f.editsPath()
	info, err := os.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is a link or a folder, which the editor did not make: move it away")
	}
	return readStart(file, edits.MaxFile+1)
}

func readStart(file string, limit int64) ([]byte, error) {
	opened, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return io.ReadAll(io.LimitReader(opened, limit))
}

// create makes a file under a name that no other has, and gives its path.
func (f folder) create(stem, extension, text string) (string, error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return "", err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(stem), 0o777); err != nil {
		return "", err
	}
	for name, n := stem+extension, 2; ; name, n = fmt.Sprintf("%s-%d%s", stem, n, extension), n+1 {
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.WriteString(text)
		return name, cmp.Or(err, file.Close())
	}
}

// list gives those of the files that dev publishes which are wanted, in order.
func (f folder) list(wanted func(path string) bool) (paths []string) {
	seen := 0
	_ = fs.WalkDir(os.DirFS(string(f)), ".", func(file string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case seen > maxListed:
			return fs.SkipAll
		case err != nil || file == ".": // what cannot be read is not on offer
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") && !watch.Scratch(entry.Name()) && len(file) <= edits.MaxPath && wanted(file):
			paths = append(paths, file)
		}
		return nil
	})
	return paths
}
