package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ipfs/go-cid"
)

const (
	releasesDir = "releases"
	// maxReleases are listed of each name: years of weekly ones, in a file of 50 KB.
	maxReleases = 256
	// maxSaves of them may be live editing's, so that an evening of that displaces few.
	maxSaves = 20
	// keptReleases, besides the saves, stay in the store.
	keptReleases = 32
)

// Release is one that this home has published.
type Release struct {
	Seq  uint64    `json:"seq"`
	Root cid.Cid   `json:"root"`
	Time time.Time `json:"time"`
	Size int64     `json:"size"`
	// RollbackOf, unless zero, is the sequence number whose release it brought back.
	RollbackOf uint64 `json:"rollback_of,omitempty"`
	// Save says that live editing made it.
	Save bool `json:"save,omitempty"`
}

// Releases are a name's, oldest first.
type Releases []Release

type releasesFile struct {
	versioned
	Releases Releases `json:"releases"`
}

func (h *Home) releasesPath(name string) string {
	return filepath.Join(h.dir, releasesDir, name+".json")
}

// Releases reads a name's history, which may be empty.
func (h *Home) Releases(name string) (Releases, error) {
	var file releasesFile
	path := h.releasesPath(name)
	if err := read(path, &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for i, r := range file.Releases {
		if !r.Root.Defined() || r.Seq == 0 || i > 0 && r.Seq <= file.Releases[i-1].Seq {
			return nil, damaged(path, fmt.Errorf("its entry %d has no release, or is out of order", i+1))
		}
	}
	return file.Releases, nil
}

// SaveReleases replaces a name's history durably.
func (h *Home) SaveReleases(name string, all Releases) error {
	if err := os.MkdirAll(filepath.Join(h.dir, releasesDir), 0o700); err != nil {
		return fmt.Errorf("cannot save %s: %w", h.releasesPath(name), err)
	}
	return write(h.releasesPath(name), &releasesFile{Releases: all}, true)
}

// With adds a release unless it is no later than the last, and forgets the oldest
// that are over a limit.
func (all Releases) With(r Release) Releases {
	if len(all) > 0 && r.Seq <= all[len(all)-1].Seq {
		return all
	}
	kept, saves := make(Releases, 0, len(all)+1), 0
	for _, r := range slices.Backward(append(slices.Clip(all), r)) {
		if r.Save {
			saves++
		}
		if len(kept) < maxReleases && (!r.Save || saves <= maxSaves) {
			kept = append(kept, r)
		}
	}
	slices.Reverse(kept)
	return kept
}

// Kept gives the roots whose files are to stay in the store.
func (all Releases) Kept() map[cid.Cid]bool {
	roots, published := map[cid.Cid]bool{}, map[cid.Cid]bool{}
	for _, r := range slices.Backward(all) {
		if len(published) == keptReleases {
			break
		}
		if roots[r.Root] = true; !r.Save {
			published[r.Root] = true
		}
	}
	return roots
}
