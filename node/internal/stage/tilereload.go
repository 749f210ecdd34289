package stage

import (
	"cmp"
	"maps"
	"slices"

	"paranode/npl"
	"paranode/world"
)

// repage gives the tiles that are loaded to the pager that a reload has set, since the
// handlers of their own have gone.
func (s *Stage) repage() {
	for _, v := range s.paging.visits {
		s.paging.pager.users++
		v.pager.release()
		v.pager = s.paging.pager
	}
}

// outdateTiles lists those whose code is not what it was before a reload.
func (s *Stage) outdateTiles(before map[string]npl.Edition) {
	pg, now, library := &s.paging, s.group.Editions(), false
	edited := func(name string) bool {
		was, loaded := before[name]
		return loaded && was.Digest != now[name].Digest
	}
	for name, edition := range now {
		library = library || edition.Library && edited(name)
	}
	for _, v := range slices.SortedFunc(maps.Values(pg.visits), olderVisit) {
		if v.gone || v.outdated {
			continue
		}
		source := ""
		v.reach(func(h *npl.Handler) { source = h.Neuron() })
		if source != v.source || source != "" && (library || edited(source)) {
			v.outdated, pg.outdated = true, append(pg.outdated, v)
		}
	}
}

func olderVisit(a, b *visit) int { return cmp.Compare(a.serial, b.serial) }

// renewTiles loads a tick's share of the outdated again. Each shows what it had until
// the activation that replaces it.
func (s *Stage) renewTiles() {
	budget := renewedPerTick
	s.paging.outdated = slices.DeleteFunc(s.paging.outdated, func(v *visit) bool {
		if v.gone {
			return true
		}
		if budget == 0 || v.running > 0 || v.awaited > 0 {
			return false
		}
		budget--
		v.takeLeave()
		if v.outdated, v.stale, v.oldGround = false, true, s.scene.Tile(v.first); !v.load() {
			v.empty()
			v.settle()
		}
		return true
	})
}

// empty deletes the objects of a tile that is loading again.
func (v *visit) empty() {
	if v.stale {
		v.stale = false
		v.clear(v.members.count)
	}
}

// levelOldGround is for a tile whose new code has set no terrain.
func (v *visit) levelOldGround() {
	s, key := v.stage, v.first
	if v.oldGround != nil && !v.stale && s.scene.Tile(key) == v.oldGround && !s.settings.of[tileSettingOf(key.X, key.Z)].planned {
		s.vacate(key)
		_ = s.scene.SetTile(world.Tile{X: key.X, Z: key.Z, Cells: 1, Heights: make([]float32, 4)}) // it is the smallest
	}
	v.oldGround = nil
}
