package intake

import (
	"cmp"
	"errors"
	"image"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Files reads what one model refers to, within the limits.
type Files struct {
	open         func(reference string) ([]byte, error)
	notes        *Notes
	calls, bytes int
	album        Album
	byImage      map[*image.NRGBA]*Picture
	pictures     map[string]*Picture
	masked       map[[2]*Picture]*Picture
}

// NewFiles returns Files that warn in notes. A nil open allows no files.
func NewFiles(open func(reference string) ([]byte, error), notes *Notes) *Files {
	return &Files{
		open: open, notes: notes,
		byImage: map[*image.NRGBA]*Picture{}, pictures: map[string]*Picture{}, masked: map[[2]*Picture]*Picture{},
	}
}

// Read returns the first of the references that opens, or the first one's error.
// One that is not UTF-8 is also tried as Windows-1252, as older tools wrote it.
func (f *Files) Read(references ...string) ([]byte, error) {
	references = slices.Compact(slices.Clone(references))
	if !utf8.ValidString(references[0]) {
		western, _ := charmap.Windows1252.NewDecoder().String(references[0]) // every byte has a letter
		references = append(references, western)
	}
	var first error
	for _, reference := range references {
		data, err := f.read(reference)
		if err == nil {
			return data, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

func (f *Files) read(reference string) (data []byte, err error) {
	switch f.calls++; {
	case f.open == nil:
		return nil, errors.New("no separate files can be opened here")
	case len(reference) > MaxName:
		return nil, OverLimit(MaxName, "bytes in a file's name")
	case f.calls > maxFiles:
		return nil, OverLimit(maxFiles, "files")
	case f.bytes <= MaxBytes:
		data, err = f.open(reference)
	}
	// The size is known only now, so it counts even when it is too much.
	if f.bytes += len(data); f.bytes > MaxBytes {
		return nil, OverLimit(MaxBytes, "bytes in the files it refers to")
	}
	return data, err
}
