package node

import (
	"context"
	"slices"

	"github.com/ipfs/go-cid"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

// transfers lists the pairs of hosted groups between which a draft moves neurons.
func (n *Node) transfers(ctx context.Context, held cid.Cid, next *draft, seq uint64) (all []npl.Transfer) {
	if !held.Defined() || len(next.ns.Manifest.Groups) < 2 {
		return nil
	}
	old, err := n.openDraft(ctx, held)
	if err != nil || !next.release.Since(old.release)(npl.ManifestFile) {
		return nil // checkAgainst has warned of an error
	}
	for _, path := range old.scripts(ctx) {
		t := npl.Transfer{From: old.ns.Manifest.GroupOf(path), To: next.ns.Manifest.GroupOf(path), Seq: seq}
		if t.From != t.To && t.From != npl.PlayerGroup && t.To != npl.PlayerGroup && next.has(ctx, path) && !slices.Contains(all, t) {
			all = append(all, t)
			if added := (npl.Transfer{From: t.To, To: t.To, Seq: seq}); !old.hasGroup(t.To) && !slices.Contains(all, added) {
				all = append(all, added)
			}
		}
	}
	return all
}

// chartered gives a release's namespace as hosted groups run it. sure says that the
// charter is that release's own, and not a later one's.
func chartered(ns *npl.Namespace, sealed []byte, sure bool) (_ *npl.Namespace, layout uint64) {
	charter, _ := hosting.ParseCharter(sealed) // one that is bad has no transfers
	transfers, layout := charter.Transfers()
	if !sure {
		layout = 0
	}
	return ns.WithTransfers(transfers, layout), layout
}
