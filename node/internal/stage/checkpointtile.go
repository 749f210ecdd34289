package stage

import (
	"maps"
	"math"
	"slices"

	"paranode/node/internal/stage/saved"
	"paranode/world"
)

// A tile's neuron runs again after a restore. Those of its objects that were saved
// are strays until it does, and it then finds them as they were.

// strayHome is the home of a stray, which no visit's serial comes near.
const strayHome = math.MaxUint32

func (w *recordWriter) tilePlaceOf(t *thing) *saved.TilePlace {
	if t.home == 0 {
		return nil
	}
	if at, is := w.restored.strays[t]; is && t.home == strayHome {
		return &at
	}
	if w.visits == nil {
		w.visits = map[uint32]*visit{}
		for _, v := range w.paging.visits {
			w.visits[v.serial] = v
		}
	}
	v := w.visits[t.home]
	if v == nil {
		return nil
	}
	at, id := &saved.TilePlace{X: v.first.X, Z: v.first.Z}, t.object.ID()
	for _, run := range v.members.runs {
		if run.first <= id && id <= run.last {
			at.Ordinal += int(id - run.first)
			break
		}
		at.Ordinal += int(run.last-run.first) + 1
	}
	return at
}

func (r *restored) addStray(t *thing, at saved.TilePlace) {
	if t.home, r.strays[t] = strayHome, at; t.name() == "" {
		r.unnamed[at] = t
	}
}

func (r *restored) dropStray(t *thing) {
	if at := r.strays[t]; r.unnamed[at] == t {
		delete(r.unnamed, at)
	}
	delete(r.strays, t)
}

// nextStray is the unnamed object that the tile being filled is about to make again, or nil.
func (s *Stage) nextStray(model string) *thing {
	if v := s.paging.filling; v != nil {
		t := s.restored.unnamed[saved.TilePlace{X: v.first.X, Z: v.first.Z, Ordinal: v.members.count}]
		if t != nil && t.home == strayHome && s.outfitOf(t).model == model {
			return t
		}
	}
	return nil
}

// refilling reports whether a tile's neuron is about to undo what a stray was restored with.
func (s *Stage) refilling(t *thing, what traits) bool {
	v := s.paging.filling
	if v == nil || t.home != v.serial || what&(lastingTraits&^(soundsTrait|homeTrait)) == 0 {
		return false
	}
	_, is := s.restored.strays[t]
	return is
}

// settleStrays gives those that were not made again to their tiles, or if those
// are not wanted lets them go.
func (s *Stage) settleStrays() {
	r, budget := &s.restored, max(clearedPerTick, len(s.restored.strays)/hurryShare)
	for _, t := range slices.SortedFunc(maps.Keys(r.strays), olderThing) {
		switch v := s.paging.visits[world.TileKey{X: r.strays[t].X, Z: r.strays[t].Z}]; {
		case v != nil && v.running > 0:
		case t.home != strayHome:
			r.dropStray(t)
		case v != nil && !v.gone:
			v.adopt(t)
			r.dropStray(t)
		case budget > 0:
			budget--
			s.leaveWithTile(t)
		}
	}
}
