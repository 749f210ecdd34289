package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/render/internal/terrain"
)

const (
	// overhang is how far off its own land an object is still drawn, in metres. It is
	// more than a player goes before it has crossed.
	overhang = 1.5
	// hairline keeps what only touches a border off the land beyond it, in metres.
	hairline = 1e-3
)

// estate says which layer's land each place is. Its coordinates are less the eye.
type estate struct {
	// plots are in the order of their claims. What none has is the layer home's.
	plots []plot
	home  int
	// planes says of each layer whether it shows the plane.
	planes []bool
}

type plot struct {
	world.Plot
	layer int
}

// A lot is a rectangle of ground, by the X and Z of two corners.
type lot struct{ low, high [2]float64 }

func (e *estate) reset(layers []Layer, eye mgl64.Vec3) {
	e.plots, e.planes, e.home = e.plots[:0], e.planes[:0], -1
	for i, layer := range layers {
		switch e.planes = append(e.planes, layer.Snapshot != nil && hasPlane(layer.Snapshot)); {
		case layer.Snapshot == nil:
		case layer.Plot != nil:
			e.plots = append(e.plots, plot{layer.Plot.Moved(eye.Mul(-1)), i})
		case e.home < 0:
			e.home = i
		}
	}
}

func (e *estate) divided() bool { return len(e.plots) > 0 }

func (e *estate) owner(x, z float64) int {
	for i := range e.plots {
		if e.plots[i].Depth(x, z) > 0 {
			return e.plots[i].layer
		}
	}
	return e.home
}

// reaches reports whether some of a lot is a layer's land.
func (e *estate) reaches(layer int, l lot) bool {
	x0, z0, x1, z1 := l.low[0]+hairline, l.low[1]+hairline, l.high[0]-hairline, l.high[1]-hairline
	if e.owner(x0, z0) == layer || e.owner(x1, z0) == layer || e.owner(x0, z1) == layer || e.owner(x1, z1) == layer {
		return true
	}
	// A small plot may lie between the corners.
	for _, p := range e.plots {
		if e.owner(min(max((p.MinX+p.MaxX)/2, x0), x1), min(max((p.MinZ+p.MaxZ)/2, z0), z1)) == layer {
			return true
		}
	}
	return false
}

// shows reports whether an object of a layer is drawn. The player is at home wherever it
// stands, and a scene that it has just left may not yet know.
func (e *estate) shows(layer *Layer, index int, v *world.Visible, shift mgl64.Vec3) bool {
	if !e.divided() {
		return true
	}
	if v.ID != 0 && v.ID == layer.Snapshot.Avatar {
		return index == e.home
	}
	at := v.Position.Add(shift)
	return e.reaches(index, lot{[2]float64{at[0] - overhang, at[2] - overhang}, [2]float64{at[0] + overhang, at[2] + overhang}})
}

// splits reports whether a border runs through a lot.
func (e *estate) splits(l lot) bool {
	x0, z0, x1, z1 := l.low[0]+hairline, l.low[1]+hairline, l.high[0]-hairline, l.high[1]-hairline
	for _, p := range e.plots {
		overlaps := x0 < p.MaxX && x1 > p.MinX && z0 < p.MaxZ && z1 > p.MinZ
		if overlaps && (x0 < p.MinX || x1 > p.MaxX || z0 < p.MinZ || z1 > p.MaxZ) {
			return true
		}
	}
	return false
}

// foreign reports whether a lot is plainly none of a layer's land.
func (e *estate) foreign(layer int, l lot) bool {
	return e.divided() && !e.splits(l) && !e.reaches(layer, l)
}

// run gives for how many steps at least a point stays on one layer's land, up to limit.
func (e *estate) run(point, step [2]float64, limit int) int {
	for _, p := range e.plots {
		for i, edge := range [...]float64{p.MinX, p.MinZ, p.MaxX, p.MaxZ} {
			if n := (edge - point[i%2]) / step[i%2]; n >= 0 && n < float64(limit) {
				limit = int(n) + 1
			}
		}
	}
	return limit
}

// lotOf is the ground between two of the samples of a patch's tile.
func (p *patch) lotOf(first, last [2]int) (l lot) {
	for axis := range 2 {
		l.low[axis], l.high[axis] = p.corner[2*axis]+float64(first[axis])*p.spacing(), p.corner[2*axis]+float64(last[axis])*p.spacing()
	}
	return l
}

// cut marks the cells of a patch that lie wholly on other layers' land.
func (e *estate) cut(p *patch) terrain.Cut {
	if !e.splits(p.lotOf(p.First, p.Last())) {
		return terrain.Cut{}
	}
	return p.Cut(func(first, last [2]int) bool { return !e.reaches(p.field.layer, p.lotOf(first, last)) })
}
