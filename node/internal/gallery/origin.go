package gallery

import (
	"context"
)

// Edition is Files that a newer release may replace.
type Edition interface {
	Files
	// Name is the same for all the editions of a namespace.
	Name() string
	// Stamp is equal for files with equal contents, and "" for one that is not
	// there. It fetches nothing.
	Stamp(ctx context.Context, path string) string
	// Outdated reports whether a later edition is known to exist.
	Outdated() bool
	// Newer waits for a later edition. It fails only when ctx ends.
	Newer(ctx context.Context) (Edition, error)
}

// origin is a namespace that assets come from. Gallery.mu guards the fields.
type origin struct {
	files Files
	// A linked one is followed until the last of its assets is freed.
	name   string
	assets int
	stop   context.CancelFunc
}

// stamps say what some files held when they were read.
type stamps []stamp

type stamp struct{ path, contents string }

// match reports whether the files are known to hold the same.
func (list stamps) match(ctx context.Context, files Files) bool {
	edition, ok := files.(Edition)
	if !ok || len(list) == 0 {
		return false
	}
	for _, s := range list {
		if edition.Stamp(ctx, s.path) != s.contents {
			return false
		}
	}
	return true
}

// follow has a linked origin's assets checked against each of its newer editions.
func (g *Gallery) follow(ctx context.Context, o *origin, edition Edition) {
	for {
		var err error
		if edition, err = edition.Newer(ctx); err != nil {
			return
		}
		g.mu.Lock()
		o.files = edition
		g.recheck(o)
		g.mu.Unlock()
	}
}

// Switch moves the gallery to another release, together with the scripts.
// What reload asks for comes from the new files. The other assets change only once it
// has succeeded; if it fails, all stay with the old.
func (g *Gallery) Switch(to Files, reload func() error) error {
	g.mu.Lock()
	from := g.home.files
	g.home.files = to
	g.mu.Unlock()
	err := reload()
	g.mu.Lock()
	defer g.mu.Unlock()
	if err != nil {
		g.home.files = from
	}
	g.recheck(g.home)
	return err
}

// recheck needs g.mu.
func (g *Gallery) recheck(o *origin) {
	for _, a := range g.assets {
		if a.origin == o {
			g.wake(a)
		}
	}
}

// locate points a source at an asset's files.
func (g *Gallery) locate(a *Asset, s *source) (err error) {
	g.mu.Lock()
	if o := a.origin; o != nil {
		defer g.mu.Unlock()
		s.files, s.path = o.files, a.within
		return nil
	}
	g.mu.Unlock()
	if g.cfg.Open == nil {
		return errNoMesh
	}
	ctx, cancel := context.WithTimeout(a.ctx, loadTimeout)
	defer cancel()
	if s.files, s.path, err = g.cfg.Open(ctx, a.path); err != nil {
		return s.note(ctx, err)
	}
	if edition, ok := s.files.(Edition); ok && g.cfg.Background {
		s.files = g.join(a, edition, s.path)
	}
	return nil
}

// join has a linked asset followed if that is within the limit, and gives the
// files to load it from.
func (g *Gallery) join(a *Asset, edition Edition, path string) Files {
	g.mu.Lock()
	defer g.mu.Unlock()
	o := g.linked[edition.Name()]
	if a.ctx.Err() != nil || o == nil && len(g.linked) == maxFollowed {
		return edition
	}
	if o == nil {
		ctx, stop := context.WithCancel(g.ctx)
		o = &origin{files: edition, name: edition.Name(), stop: stop}
		g.linked[o.name] = o
		g.followers.Go(func() { g.follow(ctx, o, edition) })
	}
	o.assets++
	a.origin, a.within = o, path
	return o.files
}

// leave undoes join. It needs g.mu.
func (g *Gallery) leave(a *Asset) {
	if o := a.origin; o != nil && o != g.home {
		if o.assets--; o.assets == 0 {
			o.stop()
			delete(g.linked, o.name)
		}
	}
	a.origin = nil
}
