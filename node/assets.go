package node

import (
	"context"
	"errors"
	"fmt"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/gallery"
	"paranode/npl"
)

// openGallery makes the one gallery that the scope's groups share, so that more
// groups do not mean more room. It closes when they stop.
func (s *scope) openGallery(edition *catalog.Edition) {
	s.gallery = gallery.New(gallery.Config{
		Files: s.node.assetsOf(edition), Open: s.node.openAssets, Background: true,
		Report: func(err error) {
			s.node.log.Warn(err.Error())
			if s.onFault != nil && !errors.Is(err, gallery.ErrWarning) {
				s.onFault(err.Error())
			}
		},
	})
}

// openAssets follows a script's link to an asset, without the link's peers.
func (n *Node) openAssets(ctx context.Context, text string) (gallery.Files, string, error) {
	link, err := npl.ParseLink(text)
	if err != nil {
		return nil, "", err
	}
	edition, err := n.catalog.Open(ctx, npl.Link{Namespace: link.Namespace})
	if err != nil {
		return nil, "", err
	}
	return n.assetsOf(edition), link.Path, nil
}

// assetsOf gives files that a gallery will follow, if they were found by name.
func (n *Node) assetsOf(edition *catalog.Edition) gallery.Files {
	if npl.IsRelease(edition.ID) {
		return edition.Release
	}
	return namedAssets{edition.Release, n, edition}
}

// namedAssets is a gallery.Edition.
type namedAssets struct {
	*assets.Release
	node    *Node
	edition *catalog.Edition
}

func (f namedAssets) Name() string { return f.edition.ID }

func (f namedAssets) Stamp(ctx context.Context, path string) string {
	id, err := f.CID(ctx, path)
	if err != nil {
		return ""
	}
	return id.KeyString()
}

func (f namedAssets) Newer(ctx context.Context) (gallery.Edition, error) {
	n, record := f.node, f.edition.Record
	var reported uint64
	for {
		if err := n.catalog.Newer(ctx, record.Name, record.Seq); err != nil {
			return nil, err
		}
		edition, err := n.catalog.Newest(ctx, f.edition.ID)
		if err == nil {
			return namedAssets{edition.Release, n, edition}, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if seq := edition.Record.Seq; seq != reported {
			reported = seq
			n.log.Warn(fmt.Sprintf("cannot refresh assets from release %d of %s yet: %v", seq, edition.ID, err))
		}
		wait, cancel := context.WithTimeout(ctx, followRetry)
		_ = n.catalog.Newer(wait, record.Name, reported) // either way, look again
		cancel()
	}
}
