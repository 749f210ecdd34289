package live

import (
	"math"
	"slices"
	"strings"

	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/affine"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
)

// Link is where an Anchor leads: to a file, from the main file's folder, or to a
// para:// link.
type Link struct {
	File, Viewpoint string
	Para            string
	Description     string
}

// Click is a press and a release on a piece, at a point. It goes to the nearest
// group round it that is an Anchor or has an enabled TouchSensor.
func (r *Run) Click(p *Piece, point [3]float64) {
	r.burst()
	for t := p.trigger; t != nil; t = t.outer {
		sensors := slices.DeleteFunc(slices.Clone(t.sensors), func(n *graph.Node) bool { return !n.Bool("enabled") })
		r.work += frameWork + lookWork*int64(len(t.sensors))
		inverse, _ := affine.Inverse(t.world())
		hit := inverse.Point(point)
		for _, n := range sensors {
			if r.spent() {
				return
			}
			r.emit(n, "isOver", truth(true))
			r.emit(n, "hitPoint_changed", graph.Value{Numbers: hit[:]})
			r.emit(n, "isActive", truth(true))
			r.emit(n, "isActive", truth(false))
			r.emit(n, "touchTime", number(r.now))
			r.emit(n, "isOver", truth(false))
		}
		if t.node.Is("Anchor") {
			r.leave(t.node)
		}
		if len(sensors) > 0 || t.node.Is("Anchor") {
			return
		}
	}
}

// leave takes the first of an Anchor's URLs that can be followed.
func (r *Run) leave(anchor *graph.Node) {
	for _, url := range anchor.Strings("url") {
		if r.spent() {
			return
		} else if r.work += eventWork; len(url) > limit.Reference {
			continue
		}
		r.work += int64(len(url))
		link := &Link{Description: anchor.Text("description")}
		switch file, viewpoint, _ := strings.Cut(url, "#"); {
		case graph.Scheme(url) == "para":
			link.Para = url
		case file == "" && r.Bind(viewpoint):
			return
		case graph.Scheme(url) == "" && isSceneFile(file):
			link.File, link.Viewpoint = file, viewpoint
		default:
			continue
		}
		r.news.Link = link
		return
	}
	r.warnings().Add("an Anchor to %.200q is not followed: only viewpoints, scene files and para:// links are", anchor.Text("url"))
}

func isSceneFile(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	return slices.Contains(strings.Fields("wrl wrz vrml x3d x3dz x3dv x3dvz"), name[strings.LastIndexByte(name, '.')+1:])
}

// senseViewer runs the ProximitySensors. One that is used twice has both boxes.
func (r *Run) senseViewer() {
	var inside []placed
	is := map[*graph.Node]bool{}
	for _, region := range r.plan.regions {
		if r.work += frameWork; !is[region.node] && r.viewer.Present && region.holds(r.viewer.Position) {
			is[region.node], inside = true, append(inside, region)
		}
	}
	for _, n := range r.inside {
		if !is[n] {
			r.emit(n, "isActive", truth(false))
			r.emit(n, "exitTime", number(r.now))
		}
		delete(is, n)
	}
	r.inside = r.inside[:0]
	for _, region := range inside {
		n := region.node
		if r.inside = append(r.inside, n); is[n] {
			r.emit(n, "isActive", truth(true))
			r.emit(n, "enterTime", number(r.now))
		}
		inverse, _ := affine.Inverse(region.world())
		position, turn, _, _ := affine.Split(inverse.Times(r.viewer.frame()))
		for i, value := range [...][]float64{position[:], affine.AxisAngle(turn)} {
			if field := [...]string{"position_changed", "orientation_changed"}[i]; is[n] || !slices.Equal(value, n.Numbers(field)) {
				r.emit(n, field, graph.Value{Numbers: value})
			}
		}
	}
}

func (p placed) holds(point spatial.Vector) bool {
	inverse, ok := affine.Inverse(p.world())
	if !ok || !p.frame.shown || !p.node.Bool("enabled") {
		return false
	}
	offset := inverse.Point(point).Minus(p.node.Vector("center"))
	for axis, size := range p.node.Vector("size") {
		if !(size > 0 && 2*math.Abs(offset[axis]) <= size) {
			return false
		}
	}
	return true
}

// frame looks along its -Z, as a Viewpoint does.
func (v Viewer) frame() spatial.Matrix {
	z := affine.UnitOr(affine.Negated(v.Forward), spatial.Vector{2: 1})
	x := affine.UnitOr(spatial.Vector{1: 1}.Cross(z), spatial.Vector{0: 1})
	return affine.Axes(x, z.Cross(x), z, v.Position)
}
