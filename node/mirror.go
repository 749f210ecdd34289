package node

import (
	"context"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/pause"
)

// mirrored is the releases that a session has set out to fetch whole, and their bytes.
type mirrored struct {
	releases map[string]bool
	bytes    int64
}

// admit reports whether there is room for a release. Each counts once.
func (m *mirrored) admit(release string, size int64) bool {
	if !m.releases[release] && size <= maxMirrorBytes && m.bytes+size <= mirrorTotal {
		if m.releases == nil {
			m.releases = map[string]bool{}
		}
		m.releases[release], m.bytes = true, m.bytes+size
	}
	return m.releases[release]
}

// mirrorOnce starts to mirror a world that the player has entered, if there is room.
func (s *Session) mirrorOnce(l *leg) {
	if edition := l.playable.edition; s.mirrored.admit(edition.Release.Root().String(), edition.Release.Size()) {
		l.mirroring.Do(func() { l.scope.spawn(func() { l.mirror(edition) }) })
	}
}

// mirror fetches the rest of a release, to serve it to others. It gives way
// whenever the scene waits for an asset, so that the nearest still come first.
// It stops quietly at a failure: the scene reports what it misses.
func (l *leg) mirror(edition *catalog.Edition) {
	ctx := l.scope.ctx
	files, err := edition.Release.Files(ctx)
	for err == nil && len(files) > 0 {
		if l.busy() {
			if !pause.For(ctx, mirrorPause) {
				return
			}
			continue
		}
		var fetched int
		fetched, err = l.mirrorSome(ctx, edition.Release, files)
		files = files[fetched:]
	}
	if err == nil {
		_ = l.scope.node.catalog.Hold(ctx, edition, nil)
	}
}

// mirrorSome fetches the first few of the sorted files, or none if it gives way.
func (l *leg) mirrorSome(ctx context.Context, release *assets.Release, files []assets.Entry) (int, error) {
	count := 0
	for bytes := int64(0); count < len(files) && bytes < mirrorBatch; count++ {
		bytes += files[count].Size
	}
	batch, giveWay := context.WithCancel(ctx)
	defer giveWay()
	inBatch := func(path string) bool { return path >= files[0].Path && path <= files[count-1].Path }
	err := release.Fetch(batch, inBatch, func(assets.Progress) {
		if l.busy() {
			giveWay()
		}
	})
	if err != nil && batch.Err() != nil {
		return 0, ctx.Err()
	}
	return count, err
}
