package node

import (
	"fmt"

	"paranode/node/internal/catalog"
)

// keepInTouch lasts as long as a leg. It brings one that began offline back to the
// mesh, and counts the whole stay as a use of the world.
func (s *Session) keepInTouch(l *leg, edition *catalog.Edition) {
	ctx, worlds := l.scope.ctx, s.node.catalog
	defer worlds.Touch(edition.ID)
	select {
	case <-l.started:
	case <-ctx.Done():
		return
	}
	if edition.Offline {
		s.tellInside(l, fmt.Sprintf("No peer can be reached, so %s runs offline: assets that were never fetched are placeholders, and it joins the others when a peer is back.", l.name()))
		if worlds.Rejoin(ctx, edition) {
			s.tellInside(l, "A peer is back: joining "+l.name()+".")
		}
	}
	<-ctx.Done()
}

// tellInside is silent about a world that is only seen across a border.
func (s *Session) tellInside(l *leg, text string) {
	if l.inhabited.Load() {
		s.warn(text)
	}
}
