package stage

import (
	"paranode/npl"
	"paranode/world"
)

// visit is one stay of a tile in memory, and the objects that were made for it.
type visit struct {
	cover
	stage   *Stage
	pager   *pager
	serial  uint32
	members idList
	// It waits for running activations, and for awaited patches until it is gone.
	running, awaited int
	// begun says that a handler has run for it, and so is owed an onunload.
	begun bool
	// gone says that the scene has let it go, and again that it has asked anew.
	gone, again bool
	// source is the neuron that filled it. outdated says that it waits to be filled anew,
	// and oldGround is its terrain until that has ended.
	source    string
	outdated  bool
	oldGround *world.Tile
	// stale says that its objects go when the next activation begins.
	stale bool
}

// reach calls fire with the handler that loads the tile, and reports whether it has one.
func (v *visit) reach(fire func(*npl.Handler)) bool {
	return v.stage.reach(v.pager.load, v.first, fire) || v.stage.reach(v.pager.fallback, v.first, fire)
}

// load reports whether the tile has a handler.
func (v *visit) load() bool {
	v.source = ""
	return v.reach(func(h *npl.Handler) {
		v.source = h.Neuron()
		v.fill(h, v.message("onload"))
	})
}

// fill fires a handler, whose objects will be the tile's.
func (v *visit) fill(h *npl.Handler, msg []npl.Field) {
	v.running++
	v.stage.group.FireWatched(h, (*fillWatch)(v), msg...)
}

type fillWatch visit

func (w *fillWatch) Begin() {
	(*visit)(w).empty()
	w.begun, w.stage.paging.filling = true, (*visit)(w)
}

func (w *fillWatch) End(bool) {
	v, pg := (*visit)(w), &w.stage.paging
	if pg.filling == v {
		if pg.filling = nil; v.gone {
			v.stage.removeTile(v.first) // it ran too late, and nothing else would remove this
		}
	}
	v.running--
	v.settle()
}

// settle lets characters into the tile once nothing more is to come.
func (v *visit) settle() {
	if !v.gone && v.running == 0 && v.awaited == 0 {
		v.levelOldGround()
		v.stage.scene.TileLoaded(v.first)
	}
}

// takeLeave fires onunload, once, after any activation that was filling the tile.
func (v *visit) takeLeave() {
	if !v.begun || v.running > 0 {
		return
	}
	v.begun = false
	v.stage.reach(v.pager.unload, v.first, func(h *npl.Handler) {
		v.running++
		v.stage.group.FireWatched(h, (*leaveWatch)(v), v.message("onunload")...)
	})
}

type leaveWatch visit

func (*leaveWatch) Begin()     {}
func (w *leaveWatch) End(bool) { w.running-- }

func (v *visit) adopt(t *thing) {
	if t.home != v.serial {
		t.home = v.serial
		v.members.add(t.object.ID())
	}
}

// member is nil if the object has been deleted, kept or taken by another tile.
func (v *visit) member(id world.ID) *thing {
	if t := v.stage.byID.get(id); t != nil && t.home == v.serial {
		return t
	}
	return nil
}

// clear deletes up to so many of the tile's objects, and gives how many more it could.
func (v *visit) clear(budget int) int {
	s := v.stage
	for ; budget > 0 && v.members.count > 0; budget-- {
		switch t := v.member(v.members.pop()); {
		case t == nil:
		case s.player.valid() && t.object.Root() == s.player.object.Root():
			t.home = 0
		default:
			s.discard(t, true, s.leaveWithTile)
		}
	}
	return budget
}

// idList keeps IDs as runs. An activation's objects make just one, so belonging
// to a tile costs them nothing.
type idList struct {
	runs  []idRun
	count int
}

type idRun struct{ first, last world.ID }

func (l *idList) add(id world.ID) {
	l.count++
	if n := len(l.runs); n > 0 && l.runs[n-1].last+1 == id {
		l.runs[n-1].last = id
	} else {
		l.runs = append(l.runs, idRun{id, id})
	}
}

// pop takes the newest.
func (l *idList) pop() world.ID {
	run := &l.runs[len(l.runs)-1]
	id := run.last
	if run.last--; id == run.first {
		l.runs = l.runs[:len(l.runs)-1]
	}
	l.count--
	return id
}

func (l *idList) all(yield func(world.ID) bool) {
	for _, run := range l.runs {
		for id := run.first; id <= run.last; id++ {
			if !yield(id) {
				return
			}
		}
	}
}
