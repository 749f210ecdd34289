package node

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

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
	// Half of what the world may still download is kept for what its scripts ask for.
	if release.Size() > min(maxMirrorBytes, s.node.cacheLimit()) || bytes > l.scope.quota.Left()/2 || !s.mirrored.admit(release.Root().String(), bytes) {
		return
	}
	if m.stop != nil {
		m.stop()
		// The rest came with the last release, and is looked over at the end.
		if ns, _ := s.node.catalog.Get(p.edition.ID); ns.Held == m.begun.Root() {
			files = slices.DeleteFunc(files, func(file assets.Entry) bool { return !changed(file.Path) })
		}
	}
	ctx, stop := context.WithCancel(l.scope.ctx)
	m.begun, m.stop = release, stop
	l.scope.spawn(func() { l.mirror(ctx, p.edition, files) })
}

// mirror fetches the rest of a release, to serve it to others. It gives way
// whenever the scene waits for an asset, so that the nearest still come first.
// It is quiet about failures, since the scene reports what it misses, and goes on
// when peers are back.
func (l *leg) mirror(ctx context.Context, edition *catalog.Edition, files []assets.Entry) {
	if l.scope.node.holds(edition) {
		return
	}
	// Players who start together take different files, and so have some to give each other.
	rand.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	for retry := followRetry; len(files) > 0; {
		wait := mirrorPause
		if !l.busy() {
			fetched, err := l.mirrorSome(ctx, edition.Release, files)
			if err == nil {
				files = files[fetched:]
				continue
			}
			if !errors.Is(err, assets.ErrUnavailable) {
				return
			}
			wait, retry = retry, min(2*retry, lastMirrorRetry)
		}
		if !pause.For(ctx, wait) {
			return
		}
	}
	if worlds := l.scope.node.catalog; worlds.Complete(ctx, edition) == nil {
		worlds.AnnounceSoon(edition.ID)
	}
}

// mirrorSome fetches the first few of the files, or none if it gives way.
func (l *leg) mirrorSome(ctx context.Context, release *assets.Release, files []assets.Entry) (int, error) {
	count, chosen := 0, map[string]bool{}
	for bytes := int64(0); count < len(files) && bytes < mirrorBatch; count++ {
		chosen[files[count].Path], bytes = true, bytes+files[count].Size
	}
	batch, giveWay := context.WithCancel(ctx)
	defer giveWay()
	err := release.Fill(batch, func(path string) bool { return chosen[path] }, func(assets.Progress) {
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
