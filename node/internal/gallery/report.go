package gallery

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
)

type digest = [sha256.Size]byte

// reports remember what has been said, beyond the life of the asset.
type reports struct {
	to func(error)

	mu sync.Mutex
	// Warnings are kept apart so that they cannot crowd out errors.
	errors, warnings map[digest]bool
}

// report passes on what it has not already said of this version of a file, as
// any kind of asset.
func (g *Gallery) report(a *Asset, s *source, cause error) {
	if a.ctx.Err() != nil {
		return
	}
	var version string
	if len(s.read) > 0 {
		version = s.read[0].contents
	}
	id := sha256.Sum256(fmt.Appendf(nil, "%q %q %v", s.name(a), version, cause))
	g.reports.once(id, fmt.Errorf("asset %.300q: %w", a.path, cause))
}

// WarnOfScene reports, once, what a scene has left out since it came alive.
func (g *Gallery) WarnOfScene(name, warning string) {
	g.reports.say(fmt.Errorf("scene %.300q: %w: %s", name, ErrWarning, warning))
}

// say is once for an error that is known by its text alone.
func (r *reports) say(err error) { r.once(sha256.Sum256([]byte(err.Error())), err) }

func (r *reports) once(id digest, err error) {
	if r.to == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	said := r.errors
	if errors.Is(err, ErrWarning) {
		said = r.warnings
	}
	if said[id] || len(said) == maxReports {
		return
	}
	if said[id] = true; len(said) == maxReports {
		err = fmt.Errorf("%w (that makes %d such reports: the rest are left out)", err, maxReports)
	}
	r.to(err)
}
