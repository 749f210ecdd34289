package node

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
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

// Rollback publishes an earlier release again, under a new sequence number. to is a
// sequence number or a release, or empty for the last that differs from the current.
// State is kept, and that of neurons which the release lacks lies unused.
func (n *Node) Rollback(ctx context.Context, world, to string) (Publication, error) {
	return n.rollback(ctx, rollbackRequest{worldAt(world), to})
}

// worldRequest is what the user typed, and the folder that it would name.
type worldRequest struct {
	World string `json:"world"`
	Dir   string `json:"dir"`
}

type rollbackRequest struct {
	worldRequest
	To string `json:"to"`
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

func (n *Node) rollback(ctx context.Context, r rollbackRequest) (Publication, error) {
	ctx, done, err := n.beginPublishing(ctx)
	if err != nil {
		return Publication{}, err
	}
	defer done()
	n.publishing.Lock()
	defer n.publishing.Unlock()
	key, all, err := n.publishedHistory(r.worldRequest)
	if err != nil {
		return Publication{}, err
	}
	target, err := chooseRelease(all, r.To)
	if err != nil {
		return Publication{}, fmt.Errorf("cannot roll back %s: %w: `paranode releases` lists them", r.World, err)
	}
	d, err := n.openDraft(ctx, target.Root)
	if err == nil {
		err = d.release.Fetch(ctx, nil, nil)
	}
	if err != nil {
		return Publication{}, fmt.Errorf("cannot roll back to release %d, whose files are neither here nor on the mesh: %w", target.Seq, err)
	}
	return n.issue(ctx, issuance{key: key, draft: d, rollbackOf: target.Seq})
}

func chooseRelease(all home.Releases, to string) (home.Release, error) {
	seq, _ := strconv.ParseUint(to, 10, 64)
	link, _ := npl.ParseLink(to)
	for _, r := range slices.Backward(all) {
		current := r.Root == all[len(all)-1].Root
		switch named := r.Seq == seq || r.Root.String() == link.Namespace; {
		case named && current:
			return r, fmt.Errorf("the files of release %d are the current ones", r.Seq)
		case named, to == "" && !current:
			return r, nil
		}
	}
	if to == "" {
		return home.Release{}, errors.New("it has no earlier release with other files")
	}
	return home.Release{}, fmt.Errorf("it has no release %.100q", to)
}

// Releases is Node.Releases.
func (c Client) Releases(ctx context.Context, world string) ([]Release, error) {
	return call[[]Release](ctx, c, "releases", worldAt(world), nil)
}

// Rollback is Node.Rollback.
func (c Client) Rollback(ctx context.Context, world, to string) (Publication, error) {
	return call[Publication](ctx, c, "rollback", rollbackRequest{worldAt(world), to}, nil)
}
