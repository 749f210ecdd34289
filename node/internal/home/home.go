// Package home keeps a node's private files: its keys, and what it knows of
// namespaces and peers. Each is a small JSON file with a format number,
// replaced whole, so a crash leaves the old one or the new. Nothing here is
// ever served to the mesh. docs/storage.md describes the files.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// The files and folders of a home.
const (
	lockFile      = "lock"
	nodeFile      = "paranode-key.json"
	peersFile     = "peers.json"
	controlFile   = "control.json"
	keysDir       = "keys"
	namespacesDir = "namespaces"
	storesDir     = "stores"
	blocksDir     = "blocks"
)

// ErrBusy says that a home has a running node.
var ErrBusy = errors.New("it is in use by a running node")

// Home is a folder that this process has locked.
type Home struct {
	dir    string
	lock   *flock.Flock
	spared spared
	stores storeRoom
	inUse  storesInUse
}

// Open locks a home, and makes it if it is new.
func Open(dir string) (*Home, error) {
	for _, sub := range []string{keysDir, namespacesDir} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o700); err != nil {
			return nil, fmt.Errorf("cannot use %s as a home: %w: choose another with --home", dir, err)
		}
	}
	h := &Home{dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
	locked, err := h.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the home %s: %w: choose another with --home", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("cannot start a node in the home %s: %w: stop that node, or choose another home with --home", dir, ErrBusy)
	}
	// A node that was killed leaves these.
	h.removeControl()
	for _, sub := range []string{".", keysDir, namespacesDir, releasesDir, storesDir} {
		removeUnsaved(filepath.Join(dir, sub))
	}
	return h, nil
}

// Close unlocks the home.
func (h *Home) Close() error {
	h.removeControl()
	return h.lock.Close()
}

// Dir is the home's folder.
func (h *Home) Dir() string { return h.dir }

// Blocks is the folder of the block store, which is public to the mesh.
func (h *Home) Blocks() string { return filepath.Join(h.dir, blocksDir) }

// Within finds a home among a folder's slash-separated paths, since publishing
// it would give away its keys.
func Within(paths []string) (dir string, found bool) {
	i := slices.IndexFunc(paths, func(p string) bool { return path.Base(p) == nodeFile })
	if i < 0 {
		return "", false
	}
	return path.Dir(paths[i]), true
}

// Control is how to reach the running node's control API.
type Control struct {
	versioned
	URL   string `json:"url"`
	Token string `json:"token"`
}

// SaveControl announces the control API to the home's owner alone.
func (h *Home) SaveControl(c Control) error {
	return write(filepath.Join(h.dir, controlFile), &c, false)
}

func (h *Home) removeControl() { _ = os.Remove(filepath.Join(h.dir, controlFile)) }

// ReadControl reads the file of a home that another process has locked.
func ReadControl(dir string) (c Control, err error) {
	err = read(filepath.Join(dir, controlFile), &c)
	return c, err
}

// Peers is what lets a node rejoin the mesh after a restart.
type Peers struct {
	versioned
	// Port is where the node last listened. Keeping it keeps old links working.
	Port int `json:"port"`
	// Addrs are full multiaddrs of peers that it was connected to.
	Addrs []string `json:"addrs"`
}

// Peers reads what was last saved, which may be nothing.
func (h *Home) Peers() (Peers, error) {
	var p Peers
	path := filepath.Join(h.dir, peersFile)
	if err := read(path, &p); err != nil && !errors.Is(err, fs.ErrNotExist) {
		if d, is := errors.AsType[damage](err); is {
			err = d.advise("it is kept, and peers will be remembered afresh")
		}
		h.spared.add(path, nil)
		return Peers{}, err
	}
	return p, nil
}

// SavePeers replaces what Peers reads, unless a later version wrote that: its links
// depend on the port there.
func (h *Home) SavePeers(p Peers) error {
	path := filepath.Join(h.dir, peersFile)
	if errors.Is(read(path, &versioned{}), errUpgrade) {
		return nil
	}
	return h.spared.write(path, &p, false)
}
