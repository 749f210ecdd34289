package node

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/ipfs/go-cid"

	"paranode/assets"
	"paranode/node/internal/archive"
	"paranode/node/internal/catalog"
	"paranode/node/internal/home"
	"paranode/npl"
)

// ExportOptions adjust Export.
type ExportOptions struct {
	// NoState leaves out the groups' state, and so all that is not public.
	NoState bool `json:"no_state"`
	// Force replaces a file that exists.
	Force bool `json:"force"`
}

// Archive is the result of Export and of Import.
type Archive struct {
	// Version is the file's.
	Version
	// Groups are those whose state is in the file.
	Groups []ArchivedGroup `json:"groups"`
	// Newer, after an import, is the sequence of a later release that the node knows of
	// and keeps to, or else 0.
	Newer uint64 `json:"newer,omitempty"`
}

// ArchivedGroup is a group whose state is in a file.
type ArchivedGroup struct {
	Name string `json:"name"`
	// Fork is the ID under which an import has kept the state, if the group had its own.
	Fork string `json:"fork,omitempty"`
}

// Export writes the namespace of a link, or of a key's label, to a CAR file that only its
// owner can read: the newest release, its record, and the state that this node has of its
// groups. It fetches what it lacks of the release. The key is not in the file.
func (n *Node) Export(ctx context.Context, link, path string, options ExportOptions, progress func(assets.Progress)) (Archive, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Archive{}, err
	}
	defer done()
	if err := n.checkPrivate(path); err != nil {
		return Archive{}, err
	}
	link = n.linkFor(link)
	if _, err := npl.ParseLink(link); err != nil {
		return Archive{}, fmt.Errorf("%w, or give a label that `paranode key list` shows", err)
	}
	edition, _, err := n.open(ctx, link)
	if err != nil {
		return Archive{}, err
	}
	release, result := edition.Release, Archive{Version: versionOf(edition), Groups: []ArchivedGroup{}}
	contents := archive.Contents{Release: release.Root(), Record: edition.Record, Blocks: func(put func(cid.Cid, []byte) error) error {
		return n.store.CopyOut(ctx, release.Root(), put, half(progress, 1))
	}}
	err = home.Export(path, options.Force, func(w io.Writer) error {
		if err := release.Fetch(ctx, nil, half(progress, 0)); err != nil {
			return err
		}
		if !options.NoState && result.Name != "" {
			states, err := n.groupStates(edition.ID)
			if err != nil {
				return err
			}
			for _, state := range states {
				contents.States = append(contents.States, archive.State(state))
				result.Groups = append(result.Groups, ArchivedGroup{Name: state.Group})
			}
		}
		return archive.Write(ctx, w, contents)
	})
	runtime.KeepAlive(release) // which keeps its blocks
	return result, err
}

// half makes the progress of the first or the second of two passes.
func half(progress progressFunc, pass int64) progressFunc {
	if progress == nil {
		return nil
	}
	return func(p assets.Progress) { progress(assets.Progress{Done: (pass*p.Total + p.Done) / 2, Total: p.Total}) }
}

// Import reads what Export wrote, or any CAR file of a release, and pins the namespace.
// It verifies the whole file before it changes the home, and never goes back to an older
// record. A group's state becomes its own if it has none, and otherwise a fork.
func (n *Node) Import(ctx context.Context, path string, progress func(assets.Progress)) (Archive, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Archive{}, err
	}
	defer done()
	file, size, err := home.OpenImport(path)
	if err != nil {
		return Archive{}, err
	}
	defer file.Close()
	from, err := verifyArchive(ctx, io.NewSectionReader(file, 0, size), half(progress, 0))
	if _, newer := errors.AsType[archive.NewerError](err); err != nil && !newer && ctx.Err() == nil {
		err = fmt.Errorf("%w: nothing was imported: copy or export the file again", err)
	}
	var result Archive
	if err == nil {
		result, err = n.takeArchive(ctx, from, half(progress, 1))
	}
	if err != nil {
		return Archive{}, fmt.Errorf("cannot import %s: %w", path, err)
	}
	return result, nil
}

func verifyArchive(ctx context.Context, file *io.SectionReader, progress progressFunc) (*archive.Reader, error) {
	from, err := archive.Open(ctx, file)
	if err != nil {
		return nil, err
	}
	charter, err := catalog.Check(from.Record)
	if err != nil {
		return nil, err
	}
	if err := assets.Blocks(from.Block).Verify(ctx, from.Release, progress); err != nil {
		return nil, err
	}
	return from, from.States(ctx, func(state archive.State) error {
		if !slices.Contains(charter.Groups(), state.Group) {
			return fmt.Errorf("it has state for %.64q, which is not a group of its release", state.Group)
		}
		return nil
	})
}

func (n *Node) takeArchive(ctx context.Context, from *archive.Reader, progress progressFunc) (result Archive, err error) {
	edition, named := &catalog.Edition{ID: from.Release.String(), Record: from.Record}, from.Record.Bytes() != nil
	if named {
		edition.ID = from.Record.Name.String()
	}
	// State goes first, or a node that follows the name could start a group without it.
	result.Groups = []ArchivedGroup{}
	err = from.States(ctx, func(state archive.State) error {
		fork, err := n.importState(ctx, edition.ID, groupState(state))
		result.Groups = append(result.Groups, ArchivedGroup{state.Group, fork})
		return err
	})
	if err != nil {
		return result, err
	}
	defer n.store.Guard()()
	if err := n.store.CopyIn(ctx, from.Release, from.Block, progress); err != nil {
		return result, err
	}
	if edition.Release, err = n.catalog.Release(ctx, from.Release); err != nil {
		return result, err
	}
	if named {
		if err := n.catalog.Learn(from.Record); err != nil {
			return result, err
		}
	}
	result.Version = versionOf(edition)
	known, _ := n.catalog.Get(edition.ID)
	outdated := named && known.Record.Release != from.Release
	if outdated || known.Record.Seq > from.Record.Seq {
		result.Newer = known.Record.Seq
	}
	if !outdated || !known.Held.Defined() {
		if err := n.catalog.Complete(ctx, edition); err != nil {
			return result, err
		}
	}
	if err := n.catalog.Update(edition.ID, func(ns *home.Namespace) bool { ns.Pinned = true; return true }); err != nil {
		return result, err
	}
	n.catalog.AnnounceSoon(edition.ID)
	if n.follow(edition.ID, from.Record.Seq); outdated {
		return result, nil // following fetches and hosts the newer one
	}
	return result, n.hostNewest(ctx, edition.ID)
}
