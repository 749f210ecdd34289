package atlas

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
)

// Outdoors names, among a locale's neighbours, all that lies in no locale.
const Outdoors = "outdoors"

// SetLocale adds or replaces a box, from which only its neighbours can be seen.
func (a *Atlas) SetLocale(name string, low, high mgl64.Vec3, neighbors []string) error {
	return a.write(entry{Kind: localeKind, Name: name, Min: low, Max: high, Neighbors: neighbors})
}

// RemoveLocale takes away one that this member set.
func (a *Atlas) RemoveLocale(name string) error {
	return a.write(entry{Kind: localeKind, Name: name, Removed: true})
}

// LocaleAt is the smallest that holds a point.
func (a *Atlas) LocaleAt(p mgl64.Vec3) replica.Locale { return a.locales.at(p).id }

// LocalesVersion changes whenever a locale does.
func (a *Atlas) LocalesVersion() uint64 { return a.locales.version }

// LocaleName is that of the locale that holds a point, or "".
func (a *Atlas) LocaleName(p mgl64.Vec3) string { return a.locales.at(p).Name }

// Adjoin reports whether two locales are the same, or either names the other. One
// that has been removed hides nothing.
func (a *Atlas) Adjoin(first, second replica.Locale) bool {
	if first == second {
		return true
	}
	one, other := a.locales.byID[first], a.locales.byID[second]
	return one == nil || other == nil || one.neighbors[other.folded] || other.neighbors[one.folded]
}

type locale struct {
	*entry
	id        replica.Locale
	folded    string
	neighbors map[string]bool
	volume    float64
	level     int
}

// localeIndex finds locales by place. Each is filed in the grid whose cells are just
// large enough that it lies in at most four.
type localeIndex struct {
	byName map[string]*locale
	byID   map[replica.Locale]*locale
	lastID replica.Locale
	cells  map[cell][]*locale
	// levels counts the locales in each grid.
	levels  map[int]int
	version uint64
}

type cell struct {
	level int
	x, z  float64
}

func cellAt(level int, p [3]float64) cell {
	return cell{level, math.Floor(math.Ldexp(p[0], -level)), math.Floor(math.Ldexp(p[2], -level))}
}

func newLocaleIndex() localeIndex {
	return localeIndex{
		byName: map[string]*locale{}, cells: map[cell][]*locale{}, levels: map[int]int{},
		byID: map[replica.Locale]*locale{0: {entry: &entry{}, folded: Outdoors}},
	}
}

func (l *locale) eachCell(visit func(cell)) {
	low, high := cellAt(l.level, l.Min), cellAt(l.level, l.Max)
	for x := low.x; x <= high.x; x++ {
		for z := low.z; z <= high.z; z++ {
			visit(cell{l.level, x, z})
		}
	}
}

// replace files an entry under a folded name, or with nil none.
func (index *localeIndex) replace(name string, e *entry) {
	index.version++
	old := index.byName[name]
	if old != nil {
		index.remove(old)
	}
	if e == nil {
		return
	}
	size := mgl64.Vec3(e.Max).Sub(e.Min)
	l := &locale{entry: e, folded: name, neighbors: map[string]bool{}, volume: size[0] * size[1] * size[2]}
	_, l.level = math.Frexp(max(size[0], size[2], 1))
	for _, neighbor := range e.Neighbors {
		l.neighbors[Fold(neighbor)] = true
	}
	if old != nil {
		l.id = old.id
	} else {
		index.lastID = index.lastID%math.MaxInt32 + 1
		l.id = index.lastID
	}
	index.byName[name], index.byID[l.id] = l, l
	index.levels[l.level]++
	l.eachCell(func(c cell) { index.cells[c] = append(index.cells[c], l) })
}

func (index *localeIndex) remove(l *locale) {
	delete(index.byName, l.folded)
	delete(index.byID, l.id)
	if index.levels[l.level]--; index.levels[l.level] == 0 {
		delete(index.levels, l.level)
	}
	l.eachCell(func(c cell) {
		if index.cells[c] = slices.DeleteFunc(index.cells[c], func(other *locale) bool { return other == l }); len(index.cells[c]) == 0 {
			delete(index.cells, c)
		}
	})
}

func (index *localeIndex) at(p mgl64.Vec3) *locale {
	var best *locale
	for level := range index.levels {
		for _, l := range index.cells[cellAt(level, p)] {
			if l.holds(p) && (best == nil || cmp.Or(cmp.Compare(l.volume, best.volume), cmp.Compare(l.folded, best.folded)) < 0) {
				best = l
			}
		}
	}
	return cmp.Or(best, index.byID[0])
}

// holds takes in a little below the floor, where a ghost's feet may stray.
func (l *locale) holds(p mgl64.Vec3) bool {
	const sole = 0.25
	p[1] += sole
	for axis, v := range p {
		if v < l.Min[axis] || v >= l.Max[axis] {
			return false
		}
	}
	return true
}
