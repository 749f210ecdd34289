package stage

import (
	"errors"
	"maps"
	"slices"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/stage/saved"
)

// awaitGhost makes a restored thing stand in for another's entity until that comes, so
// that its handle is good and what rides on it keeps its seat.
func (s *Stage) awaitGhost(t *thing, r *saved.Object) error {
	id := replica.ID{Maker: seat.ID(r.Maker), Serial: r.Serial}
	if s.sharing.things[id] != nil || id.Maker.Hosted() && id.Maker.Group == s.member.Self().Group {
		return errors.New("another has its serial")
	}
	e, err := s.share(t)
	if err != nil {
		return err
	}
	e.foreign, e.owner = true, seat.ID(r.Owner)
	s.makeGlobal(t, id)
	t.object.SetRole(s.ghostRole(e))
	s.sharing.ghosts.count++
	s.restored.awaited[t] = struct{}{}
	if _, entered := s.member.Commons.Player(id.Maker.Node); entered && !id.Maker.Hosted() {
		s.meetPlayer(id.Maker.Node) // so that it goes as soon as the player leaves
	}
	if err := s.takeEssence(t, r.Essence); err != nil {
		return err
	}
	s.scene.Enter(t.object)
	return nil
}

func (s *Stage) isAwaited(t *thing) bool {
	_, awaited := s.restored.awaited[t]
	return awaited
}

// greetGhost follows the first change of a ghost that was awaited.
func (s *Stage) greetGhost(t *thing, m replica.Motion) error {
	if err := s.countGhostFields(t.shared()); err != nil {
		return err
	}
	delete(s.restored.awaited, t)
	s.placeGhost(t, m)
	s.proclaim("onappear", s.ghostNews(t)...)
	s.takeOwner(t)
	return nil
}

func (s *Stage) giveUpGhosts() {
	for _, t := range slices.SortedFunc(maps.Keys(s.restored.awaited), olderThing) {
		s.dropGhost(t)
	}
}
