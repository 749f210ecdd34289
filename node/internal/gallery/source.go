package gallery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"paranode/assets"
	"paranode/assets/reference"
)

// source reads the files of one attempt to load an asset from one release.
type source struct {
	downloads *downloads
	files     Files
	path      string
	// twin is a decoded Model that may save a Collider from reading anything.
	twin *content

	stored  string // path as it is stored, once it is found
	room    int64  // how many more bytes may be read
	read    stamps // of all that was asked for, found or not
	lookUps int
	// timedOut is noted here because a decoder may get by without a file.
	timedOut bool
	// early says that the file is missing from a release that is about to be replaced.
	early bool
}

// open reads the asset's own file, unless the twin is made from the same files.
func (s *source) open(ctx context.Context) (data []byte, err error) {
	if s.twin != nil && (s.twin.from == nil || s.twin.from.match(ctx, s.files)) {
		s.read, s.stored = s.twin.from, s.twin.stored
		return nil, nil
	}
	s.twin = nil
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	s.stored, data, err = s.fetch(ctx, s.path)
	return data, err
}

// name is the same for each spelling of an asset's file.
func (s *source) name(a *Asset) string {
	if isLink(a.path) {
		return a.path
	}
	return cmp.Or(s.stored, a.folded.path)
}

// referred reads a file that the asset's own refers to, in the same release.
func (s *source) referred(ctx context.Context, written string) ([]byte, error) {
	var first error
	data, err := reference.Open(written, func(relative string) ([]byte, error) {
		if s.lookUps++; s.lookUps > maxLookUps {
			return nil, fmt.Errorf("the model's files took over %d look-ups to find: correct their paths", maxLookUps)
		}
		path, err := beside(s.stored, relative)
		if err != nil {
			first = cmp.Or(first, err)
			return nil, fs.ErrNotExist
		}
		first = cmp.Or(first, fs.ErrNotExist)
		_, data, err := s.fetch(ctx, path)
		return data, err
	})
	if errors.Is(err, fs.ErrNotExist) && first != nil && !errors.Is(first, fs.ErrNotExist) {
		return nil, first // that it leads outside says more
	}
	return data, err
}

func (s *source) fetch(ctx context.Context, path string) (stored string, data []byte, err error) {
	if edition, ok := s.files.(Edition); ok {
		s.read = append(s.read, stamp{path, edition.Stamp(ctx, path)})
	}
	if stored, err = s.files.Find(ctx, path); err != nil {
		return "", nil, s.note(ctx, err)
	}
	if data, err = s.downloads.read(ctx, s.files, stored, s.room); err != nil {
		return "", nil, s.note(ctx, err)
	}
	s.room -= int64(len(data))
	return stored, data, nil
}

func (s *source) note(ctx context.Context, err error) error {
	var slow interface{ Timeout() bool }
	if ctx.Err() != nil || errors.Is(err, assets.ErrUnavailable) || errors.As(err, &slow) && slow.Timeout() {
		s.timedOut = true
	}
	return err
}
