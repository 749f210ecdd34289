package node

import (
	"context"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/npl"
)

// Download is the result of Get.
type Download struct {
	Version
	Out   string `json:"out"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
}

// Get writes the release, folder or file that a link names to out, verified.
// It writes nothing outside out. After a whole release the node serves it.
func (n *Node) Get(ctx context.Context, link, out string, progress func(assets.Progress)) (Download, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Download{}, err
	}
	defer done()
	edition, path, err := n.open(ctx, link)
	if err != nil {
		return Download{}, err
	}
	got := Download{Version: versionOf(edition), Out: out}
	if got.Files, got.Bytes, err = edition.Release.Extract(ctx, path, out, progress); err != nil {
		return Download{}, err
	}
	if path == "" {
		if err = n.catalog.Complete(ctx, edition); err == nil {
			n.catalog.AnnounceSoon(edition.ID)
		}
	}
	if n.cfg.Transient { // which will be gone before any routine collection
		n.trimCache(ctx)
	}
	return got, err
}

func versionOf(e *catalog.Edition) Version {
	v := Version{Release: e.Release.Root().String(), Seq: e.Record.Seq}
	if !npl.IsRelease(e.ID) {
		v.Name = e.ID
	}
	return v
}
