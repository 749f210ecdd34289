package node

import (
	"context"
	"slices"
	"strings"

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

// mirroring is a leg's part in that.
type mirroring struct {
	// seen is the last release that was considered, and begun the last that had room.
	seen  *playable
	begun *assets.Release
	stop  context.CancelFunc
}

// mirrorOnce starts to mirror the release that the player is in, if there is room. Of
// a later release only what has changed counts.
func (s *Session) mirrorOnce(l *leg) {
	m, p := &l.mirroring, l.playable.Load()
	if m.seen == p {
		return
	}
	m.seen = p
	release := p.edition.Release
	files, _ := release.Files(s.ctx) // which cannot fail
	changed, bytes := release.Since(m.begun), int64(0)
	for _, file := range files {
		if changed(file.Path) {
			bytes += file.Size
		}
	}
	if release.Size() > maxMirrorBytes || !s.mirrored.admit(release.Root().String(), bytes) {
		return
	}
	if m.stop != nil {
		m.stop()
	}
	ctx, stop := context.WithCancel(l.scope.ctx)
	m.begun, m.stop = release, stop
	l.scope.spawn(func() { l.mirror(ctx, p.edition, files) })
}

// mirror fetches the rest of a release, to serve it to others. It gives way
// whenever the scene waits for an asset, so that the nearest still come first.
// It stops quietly at a failure: the scene reports what it misses.
func (l *leg) mirror(ctx context.Context, edition *catalog.Edition, files []assets.Entry) {
	if _, own := l.scope.node.keyOf(edition.ID); own && l.scope.node.holds(edition) {
		return
	}
	lacks := l.scope.node.catalog.Lacks(ctx, edition)
	files = slices.DeleteFunc(files, func(file assets.Entry) bool { return !lacks(file.Path) })
	var err error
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
	inBatch := func(path string) bool {
		_, found := slices.BinarySearchFunc(files[:count], path, func(file assets.Entry, path string) int { return strings.Compare(file.Path, path) })
		return found
	}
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

func (n *Node) holds(edition *catalog.Edition) bool {
	ns, _ := n.catalog.Get(edition.ID)
	return ns.Held == edition.Release.Root()
}
