package gallery

import (
	"errors"
	"fmt"
	"io/fs"
)

var (
	errMissing = errors.New("there is no such file: add it or correct the path")
	errLate    = errors.New("it did not all arrive in time: still trying")
)

// attempt brings an asset up to date with its files, and reports whether
// it is worth trying again. Whatever goes wrong, the asset keeps what it had.
func (g *Gallery) attempt(a *Asset) (again bool) {
	if isBuiltin(a.path) {
		// A script is waiting, so this must not queue behind the network.
		g.conclude(a, &source{}, g.loadBuiltin(a))
		return false
	}
	defer g.expect(a)()
	// Before taking a turn, which the model may need.
	twin := g.awaitModel(a)
	if !g.fetching.take(a) {
		return false
	}
	defer g.fetching.pass()

	s := &source{downloads: &g.downloads, room: a.kind.maxBytes(), twin: twin}
	err := g.locate(a, s)
	if err == nil {
		if c := a.shown.Load(); a.tried.match(a.ctx, s.files) || c.whole() && c.from.match(a.ctx, s.files) {
			return false
		}
		err = g.load(a, s)
	}
	// A host that has switched first may name a file that is about to come.
	edition, ok := s.files.(Edition)
	s.early = errors.Is(err, errMissing) && ok && edition.Outdated()
	if a.tried = s.read; s.timedOut || s.early {
		a.tried = nil
	}
	g.conclude(a, s, err)
	return s.timedOut
}

// conclude reports a failure, and gives a stand-in to an asset with no better.
func (g *Gallery) conclude(a *Asset, s *source, err error) {
	c := a.shown.Load()
	bare := c == nil || c.failed != nil
	switch {
	case s.timedOut:
		g.report(a, s, errLate)
	case err != nil && !s.early && (bare || !errors.Is(err, errMissing)):
		g.report(a, s, err)
	}
	if err != nil && (c == nil || bare && (c.late != s.timedOut || errors.Is(err, errNoRoom))) {
		c = standIn(a.kind, err)
		c.late = s.timedOut
		g.show(a, c)
	}
}

// load fetches and decodes an asset, and shows it.
func (g *Gallery) load(a *Asset, s *source) error {
	data, err := s.open(a.ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return errMissing
	} else if err != nil {
		return err
	}
	decoding := &g.decoding
	if a.kind == Sound {
		decoding = &g.decodingSound
	}
	if !decoding.take(a) {
		return a.ctx.Err()
	}
	defer decoding.pass()
	defer collectSince(allocated())
	c, err := s.decode(a.ctx, a.kind, data)
	if err != nil {
		g.noteWork(a, s, nil)
		return err
	}
	g.noteWork(a, s, c)
	c.stored, c.from, c.late = s.stored, s.read, s.timedOut
	if c.late && a.shown.Load().whole() {
		return errLate // the old one is better than the new without its pictures
	}
	if err := g.install(a, c); err != nil {
		return err
	}
	if !c.late {
		for _, warning := range c.warnings() {
			g.report(a, s, fmt.Errorf("%w: %s", ErrWarning, warning))
		}
	}
	if c.blurred {
		g.report(a, s, errBlurred)
	}
	return nil
}

func (g *Gallery) loadBuiltin(a *Asset) error {
	m, ok := shape(a.path)
	switch {
	case ok && a.kind == Model:
		g.show(a, &content{model: m}) // the process has it anyway, so it weighs nothing
		return nil
	case ok && a.kind == Collider:
		c, err := colliderOf(m)
		if err != nil {
			return err
		}
		return g.install(a, c)
	}
	return errors.New("the only built-in assets are the models box, sphere, cylinder, cone, plane and biped")
}

func (c *content) warnings() []string {
	switch {
	case c.model != nil:
		return c.model.Warnings
	case c.scene != nil:
		return c.scene.Warnings()
	}
	return c.notes
}
