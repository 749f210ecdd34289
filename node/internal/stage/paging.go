package stage

import (
	"maps"
	"math"
	"slices"

	"paranode/world"
)

// paging follows the tiles that the scene asks for and lets go.
type paging struct {
	pager *pager // nil while paging is off
	// visits has a tile from when it is asked for until its last object has gone.
	visits map[world.TileKey]*visit
	// leaving are the visits that are gone, oldest first.
	leaving []*visit
	// outdated are those that a reload has left to be loaded again.
	outdated []*visit
	// filling is the visit whose activation is running.
	filling *visit
	serial  uint32
	// early are the files whose top levels first ran before any tile was paged in.
	early map[string]bool
}

func (s *Stage) loadTile(key world.TileKey) {
	pg := &s.paging
	if old := pg.visits[key]; old != nil {
		old.again = true
		return
	}
	if pg.early == nil {
		pg.early = map[string]bool{}
		for file := range s.group.Editions() {
			pg.early[file] = true
		}
	}
	pg.serial = max(pg.serial+1, 1)
	v := &visit{stage: s, cover: cover{key, 1, 1, s.scene.TileSize()}, pager: pg.pager, serial: pg.serial}
	pg.visits[key] = v
	v.pager.users++
	if !v.load() {
		v.settle()
	}
}

// unloadTile follows the scene's removing a tile's terrain.
func (s *Stage) unloadTile(key world.TileKey) {
	v := s.paging.visits[key]
	if v == nil {
		return
	}
	if v.gone && !v.again {
		return // endPaging has seen to it, and a script may have set terrain there since
	}
	if v.again = false; !v.gone {
		v.gone, s.paging.leaving = true, append(s.paging.leaving, v)
	}
	s.vacate(key)
}

func (s *Stage) endPaging() {
	pg := &s.paging
	s.scene.SetPaging(0)
	for _, v := range slices.SortedFunc(maps.Values(pg.visits), olderVisit) {
		s.unloadTile(v.first)
	}
	pg.pager.release()
	pg.pager = nil
}

// clearTiles takes a tick's share of the work that unloaded tiles have left,
// those that are wanted again first.
func (s *Stage) clearTiles() {
	pg, backlog := &s.paging, 0
	for _, v := range pg.leaving {
		v.takeLeave()
		backlog += v.members.count
	}
	budget := max(clearedPerTick, backlog/hurryShare)
	for _, urgent := range [...]bool{true, false} {
		pg.leaving = slices.DeleteFunc(pg.leaving, func(v *visit) bool {
			if v.again != urgent || v.running > 0 {
				return false
			}
			if budget = v.clear(budget); v.members.count > 0 {
				return false
			}
			delete(pg.visits, v.first)
			if v.pager.release(); v.again {
				s.loadTile(v.first)
			}
			return true
		})
	}
}

// groundSeen hides paged tiles from a top level that runs again, if it had none the first
// time. It would otherwise build a scene that no newcomer has.
func (c call) groundSeen(x, z float64) (height float64, known bool) {
	pg := &c.paging
	if file, again := c.loading(); file != "" && c.plans.reloading && pg.pager != nil && pg.early != nil {
		if !again {
			pg.early[file] = true // the release has added it, and a newcomer loads it at the start
		}
		size := c.scene.TileSize()
		if laid := c.settings.of[tileSettingOf(int64(math.Floor(x/size)), int64(math.Floor(z/size)))]; pg.early[file] && !laid.given {
			return 0, !c.settings.of[settingOf(pagerSetting, "")].given
		}
	}
	return c.scene.GroundAt(x, z)
}

// getTileObjects takes (out, i, j).
func (c call) getTileObjects() int {
	out := c.arg(1, "out").table()
	var objects []*world.Object
	if v := c.paging.visits[c.tileAt(2).first]; v != nil {
		c.group.Charge(c.L, itemCost*int64(v.members.count), 0)
		for id := range v.members.all {
			if t := v.member(id); t != nil {
				objects = append(objects, t.object)
			}
		}
	}
	return c.fill(out, objects)
}
