package node

import (
	"context"
	"errors"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/gallery"
	"paranode/npl"
)

// openGallery makes the one gallery that the scope's groups share, so that more
// groups do not mean more room. It closes when they stop.
func (s *scope) openGallery(edition *catalog.Edition) {
	s.gallery = gallery.New(gallery.Config{
		Files: s.assetsOf(edition), Open: s.openAssets, Background: true,
		Report: func(err error) {
			if s.quota != nil && errors.Is(err, assets.ErrQuota) {
				return // the player has been told
			}
			s.node.log.Warn(err.Error(), "event", "asset", "world", edition.ID)
			if s.onFault != nil && !errors.Is(err, gallery.ErrWarning) {
				s.onFault(err.Error())
			}
		},
	})
}

// openAssets follows a script's link to an asset, without the link's peers.
func (s *scope) openAssets(ctx context.Context, text string) (gallery.Files, string, error) {
	link, err := npl.ParseLink(text)
	if err != nil {
		return nil, "", err
	}
	edition, err := s.node.catalog.Open(assets.WithQuota(ctx, s.quota), npl.Link{Namespace: link.Namespace})
	if err != nil {
		return nil, "", err
	}
	return s.assetsOf(edition), link.Path, nil
}

// assetsOf gives files that a gallery can refresh, if they were found by name.
func (s *scope) assetsOf(edition *catalog.Edition) gallery.Files {
	if npl.IsRelease(edition.ID) {
		return edition.Release
	}
	return namedAssets{edition.Release, s, edition}
}

// namedAssets is a gallery.Edition.
type namedAssets struct {
	*assets.Release
	scope   *scope
	edition *catalog.Edition
}

func (f namedAssets) Name() string { return f.edition.ID }

func (f namedAssets) Stamp(ctx context.Context, path string) string {
	id, _, err := f.Stat(ctx, path)
	if err != nil {
		return ""
	}
	return id.KeyString()
}

func (f namedAssets) Outdated() bool {
	known, _ := f.scope.node.catalog.Get(f.edition.ID)
	return known.Record.Release != f.Root()
}

func (f namedAssets) Newer(ctx context.Context) (newer gallery.Edition, _ error) {
	err := f.scope.node.takeNewer(assets.WithQuota(ctx, f.scope.quota), f.edition, func(edition *catalog.Edition) error {
		newer = namedAssets{edition.Release, f.scope, edition}
		return nil
	})
	return newer, err
}
