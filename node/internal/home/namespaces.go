package home

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/ipfs/go-cid"

	"paranode/dht"
	"paranode/npl"
)

// Namespace is what a home knows of a name or of a single release.
type Namespace struct {
	ID string
	// Record is the newest that has been seen; zero for a release.
	Record dht.Record
	// Held is the last release of it that was fetched whole, if any.
	Held   cid.Cid
	Pinned bool
	// Visited is the newest record whose scripts are stored, and Used when the
	// namespace was last opened. Both are zero once it has left the cache.
	Visited dht.Record
	Used    time.Time
}

type namespaceFile struct {
	versioned
	Record  []byte    `json:"record,omitempty"`
	Held    string    `json:"held,omitempty"`
	Pinned  bool      `json:"pinned,omitempty"`
	Visited []byte    `json:"visited,omitempty"`
	Used    time.Time `json:"used,omitzero"`
}

// Namespaces reads all that the home knows of, but for those that Damaged then tells of.
func (h *Home) Namespaces() (all []Namespace, err error) {
	spare := func(d damage) {
		h.spared.add(d.path, d.advise("it is kept, and the node goes on without that namespace: pin or publish it again, or delete the file"))
	}
	err = readAll(filepath.Join(h.dir, namespacesDir), spare, func(id string, file *namespaceFile) (err error) {
		ns := Namespace{ID: id, Pinned: file.Pinned, Used: file.Used}
		if file.Held != "" {
			if ns.Held, err = cid.Decode(file.Held); err != nil {
				return err
			}
		}
		if !npl.IsRelease(id) {
			name, err := dht.ParseName(id)
			if err != nil {
				return err
			}
			if ns.Record, err = dht.ParseRecord(name, file.Record); err != nil && !errors.Is(err, dht.ErrExpired) {
				return err
			}
			if file.Visited != nil {
				if ns.Visited, err = dht.ParseRecord(name, file.Visited); err != nil && !errors.Is(err, dht.ErrExpired) {
					return err
				}
			}
		}
		all = append(all, ns)
		return nil
	})
	return all, err
}

// SaveNamespace saves what is known of a namespace durably.
func (h *Home) SaveNamespace(ns Namespace) error {
	file := namespaceFile{Record: ns.Record.Bytes(), Pinned: ns.Pinned, Visited: ns.Visited.Bytes(), Used: ns.Used.UTC()}
	if ns.Held.Defined() {
		file.Held = ns.Held.String()
	}
	return h.spared.write(filepath.Join(h.dir, namespacesDir, ns.ID+".json"), &file, true)
}
