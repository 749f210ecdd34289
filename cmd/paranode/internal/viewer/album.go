package viewer

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// outside gives folder, or the one above avoided if that has folder in it.
func outside(avoided, folder string) string {
	shunned, err := os.Stat(avoided)
	if err != nil {
		return folder
	}
	at, _ := filepath.Abs(folder) // if that fails, nothing can be saved there
	for at, _ = filepath.EvalSymlinks(at); at != filepath.Dir(at); at = filepath.Dir(at) {
		if info, err := os.Stat(at); err == nil && os.SameFile(info, shunned) {
			return filepath.Dir(at)
		}
	}
	return folder
}

// savePicture writes a PNG under a new name in the first folder that will take
// it, and gives its path.
func savePicture(picture image.Image, taken time.Time, folders ...string) (path string, err error) {
	var file *os.File
	for _, folder := range folders {
		if file, err = createFresh(filepath.Join(folder, taken.Format("paranode-20060102-150405"))); err == nil {
			break
		}
	}
	if err != nil {
		return "", err
	}
	if err := errors.Join(png.Encode(file, picture), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return filepath.Abs(file.Name())
}

func createFresh(stem string) (*os.File, error) {
	name := stem + ".png"
	for n := 2; ; n++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) || n > maxPictures {
			return file, err
		}
		name = fmt.Sprintf("%s-%d.png", stem, n)
	}
}
