package node

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"paranode/node/internal/home"
	"paranode/npl"
)

// Rollback publishes an earlier release again, under a new sequence number. to is a
// sequence number or a release, or empty for the last that differs from the current.
// State is kept, and that of neurons which the release lacks lies unused.
func (n *Node) Rollback(ctx context.Context, world, to string) (Publication, error) {
	return n.rollback(ctx, rollbackRequest{worldAt(world), to})
}

type rollbackRequest struct {
	worldRequest
	To string `json:"to"`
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

// Rollback is Node.Rollback.
func (c Client) Rollback(ctx context.Context, world, to string) (Publication, error) {
	return call[Publication](ctx, c, "rollback", rollbackRequest{worldAt(world), to}, nil)
}
