package node

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/ipfs/go-cid"

	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/npl"
)

// Release is an entry of a name's history.
type Release struct {
	Version
	// Time is zero if it was not noted, as for a release that another home made.
	Time time.Time `json:"time,omitzero"`
	// Size is the bytes of all its files.
	Size    int64 `json:"size"`
	Current bool  `json:"current"`
	// RollbackOf, unless zero, is the sequence number whose release it brought back.
	RollbackOf uint64 `json:"rollback_of,omitempty"`
	// Dev says that Develop made it.
	Dev bool `json:"dev,omitempty"`
	// Kept says that its files are safe from collection.
	Kept bool `json:"kept"`
}

// Releases lists what this home has published under a name, oldest first. world is a
// folder, a link, or the name in a manifest.
func (n *Node) Releases(world string) ([]Release, error) { return n.releases(worldAt(world)) }

// worldRequest is what the user typed, and the folder that it would name.
type worldRequest struct {
	World string `json:"world"`
	Dir   string `json:"dir"`
}

func worldAt(text string) worldRequest {
	dir, _ := realDir(text) // it need not be one
	return worldRequest{text, dir}
}

// publishedKey finds the key that a request means. A folder's key for Develop comes last.
func (n *Node) publishedKey(r worldRequest) (home.Key, error) {
	link, _ := npl.ParseLink(r.World)
	var label string
	if filepath.IsAbs(r.Dir) {
		if src, err := openSource(n.ctx, r.Dir); err == nil {
			label = src.label()
		}
	}
	for _, match := range []func(home.Key) bool{
		func(k home.Key) bool { return k.Name.String() == link.Namespace },
		func(k home.Key) bool { return k.Folder == r.Dir && k.Label == label },
		func(k home.Key) bool { return k.Label == r.World },
		func(k home.Key) bool { return k.Folder == r.Dir && r.Dir != "" && !isDevKey(k) },
		func(k home.Key) bool { return k.Label == devLabel(r.Dir) },
	} {
		if key, found := n.findKey(match); found {
			return key, nil
		}
	}
	return home.Key{}, fmt.Errorf("this home has not published %.200q: give the folder, link or name of one that `paranode status` lists, or the right --home", r.World)
}

// history ends with a record's release, even if a crash came before that was noted.
func (n *Node) history(name string, last dht.Record) (home.Releases, error) {
	all, err := n.home.Releases(name)
	if last.Release.Defined() {
		all = all.With(home.Release{Seq: last.Seq, Root: last.Release})
	}
	return all, err
}

// publishedHistory is that of the name that a request means, with the current release last.
func (n *Node) publishedHistory(r worldRequest) (home.Key, home.Releases, error) {
	key, err := n.publishedKey(r)
	if err != nil {
		return key, nil, err
	}
	known, _ := n.catalog.Get(key.Name.String())
	all, err := n.history(key.Name.String(), known.Record)
	return key, all, err
}

func (n *Node) releases(r worldRequest) ([]Release, error) {
	key, all, err := n.publishedHistory(r)
	if err != nil {
		return nil, err
	}
	list, kept := make([]Release, len(all)), all.Kept()
	for i, entry := range all {
		list[i] = Release{
			Version: Version{key.Name.String(), entry.Root.String(), entry.Seq}, Time: entry.Time, Size: entry.Size,
			Current: i == len(all)-1, RollbackOf: entry.RollbackOf, Dev: entry.Save, Kept: kept[entry.Root],
		}
	}
	return list, nil
}

// releasesToKeep are those that a rollback must find in the store.
func (n *Node) releasesToKeep() (roots []cid.Cid) {
	for _, ns := range n.catalog.All() {
		if _, own := n.keyOf(ns.ID); own {
			all, _ := n.history(ns.ID, ns.Record) // with a damaged one there is no rollback
			roots = slices.AppendSeq(roots, maps.Keys(all.Kept()))
		}
	}
	return roots
}

// Releases is Node.Releases.
func (c Client) Releases(ctx context.Context, world string) ([]Release, error) {
	return call[[]Release](ctx, c, "releases", worldAt(world), nil)
}
