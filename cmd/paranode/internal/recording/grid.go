package recording

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

const (
	// cellSide, in metres, keeps a cluster quick to copy and worth culling.
	cellSide = 32
	// objectBytes is an object with its copies in two snapshots, and a cell of its own.
	objectBytes = 1 << 10
)

// grid is a reader's objects of one scene. Its clusters follow from their places
// alone, and so are the same however a frame was come to.
type grid struct {
	objects map[int]*object
	cells   map[cellKey]*cell
	// order is nil after a cell has come or gone, and clusters after any change.
	order    []*cell
	clusters []*world.Cluster
}

type cellKey struct {
	x, z int64
	// Characters are kept apart, or each step would copy the scenery.
	characters bool
}

type cell struct {
	key     cellKey
	objects map[*object]struct{}
	// cluster is nil after a change.
	cluster *world.Cluster
}

func (g *grid) read(c *coder) {
	if g.objects == nil {
		g.objects, g.cells = map[int]*object{}, map[cellKey]*cell{}
	}
	for slot := 0; ; {
		var n news
		var distance int
		if codeNews(c, &n, &distance); n == (news{}) || c.err != nil {
			return
		}
		slot += distance
		o := g.objects[slot]
		if g.clusters = nil; o == nil {
			c.spend(objectBytes)
			o = &object{slot: slot}
			g.objects[slot] = o
		}
		if o.code(c, n, nil); n.gone {
			g.remove(o)
			delete(g.objects, slot)
		} else {
			g.file(o)
		}
	}
}

func (g *grid) file(o *object) {
	key := cellKey{o.motion.at[0] / (cellSide * placeSteps), o.motion.at[2] / (cellSide * placeSteps), o.seen.Tread.Character}
	if o.cell == nil || o.cell.key != key {
		if g.remove(o); g.cells[key] == nil {
			g.cells[key], g.order = &cell{key: key, objects: map[*object]struct{}{}}, nil
		}
		o.cell = g.cells[key]
		o.cell.objects[o] = struct{}{}
	}
	o.cell.cluster = nil
}

func (g *grid) remove(o *object) {
	if o.cell == nil {
		return
	}
	delete(o.cell.objects, o)
	if o.cell.cluster = nil; len(o.cell.objects) == 0 {
		delete(g.cells, o.cell.key)
		g.order = nil
	}
}

func (g *grid) gather() []*world.Cluster {
	if g.clusters != nil {
		return g.clusters
	}
	if g.order == nil {
		g.order = slices.SortedFunc(maps.Values(g.cells), func(a, b *cell) int {
			if order := cmp.Or(cmp.Compare(a.key.x, b.key.x), cmp.Compare(a.key.z, b.key.z)); order != 0 || a == b {
				return order
			} else if a.key.characters {
				return 1
			}
			return -1
		})
	}
	g.clusters = make([]*world.Cluster, len(g.order))
	for i, cell := range g.order {
		if cell.cluster == nil {
			cell.cluster = cell.gather()
		}
		g.clusters[i] = cell.cluster
	}
	return g.clusters
}

func (c *cell) gather() *world.Cluster {
	cluster := &world.Cluster{Objects: make([]world.Visible, len(c.objects))}
	for i, o := range slices.SortedFunc(maps.Keys(c.objects), func(a, b *object) int { return cmp.Compare(a.slot, b.slot) }) {
		v := &cluster.Objects[i]
		*v = o.seen
		if o.motion.at.pose(v); i == 0 {
			cluster.Min, cluster.Max = v.Position, v.Position
		}
		reach := reachOf(v)
		for axis, at := range v.Position {
			cluster.Min[axis], cluster.Max[axis] = min(cluster.Min[axis], at-reach), max(cluster.Max[axis], at+reach)
		}
	}
	return cluster
}

// reachOf is generous, since it only spares the renderer a look at the object.
func reachOf(v *world.Visible) float64 {
	if e := v.Effects; e != nil && (e.Light.Range > 0 || e.Emitter.Life > 0) || v.Model != nil && len(v.Model.Lights) > 0 {
		return world.MaxSize
	}
	if v.Model == nil {
		return 0
	}
	low, high := v.Model.Reach()
	var corner mgl64.Vec3
	for axis := range corner {
		corner[axis] = max(math.Abs(low[axis]), math.Abs(high[axis])) * v.Scale[axis]
	}
	return corner.Len()
}
