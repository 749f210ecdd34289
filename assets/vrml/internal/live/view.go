package live

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/affine"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
)

// View is where a Viewpoint puts the viewer, and how NavigationInfo lets them move.
type View struct {
	Eye, Forward [3]float64
	FieldOfView  float64
	// With Walk the eye is Height above the viewer's feet. Otherwise it flies at
	// Speed, which may be zero.
	Walk          bool
	Height, Speed float64
}

// Viewpoint is what a list of them shows.
type Viewpoint struct{ Name, Description string }

// Viewpoints are in the order of the file.
func (r *Run) Viewpoints() (list []Viewpoint) {
	for _, v := range r.plan.viewpoints {
		list = append(list, Viewpoint{v.node.Name, v.node.Text("description")})
	}
	return list
}

// Bind goes to the Viewpoint of a name or description, if there is one.
func (r *Run) Bind(name string) bool {
	named := r.graph.Names[name]
	return name != "" && r.BindAt(slices.IndexFunc(r.plan.viewpoints, func(v placed) bool {
		description := v.node.Text("description")
		if r.work += lookWork; len(description) == len(name) {
			r.work += int64(len(name) / comparedBytes)
		}
		return v.node == named || v.node.Name == name || description == name
	}))
}

// BindAt goes to a Viewpoint by its place in the list, if there is one.
func (r *Run) BindAt(index int) bool {
	if index < 0 || index >= len(r.plan.viewpoints) {
		return false
	}
	r.set(r.plan.viewpoints[index].node.Port("set_bind"), truth(true))
	return true
}

// bind keeps no stack: when a node is unbound, the first of its type takes over.
func (r *Run) bind(n *graph.Node, on bool) {
	old := r.bound[n.Type.Name]
	if !on && old != n {
		return
	}
	if !on {
		n = cmp.Or(r.first(n.Type.Name).node, n)
	}
	if r.bound[n.Type.Name] = n; old != n {
		if old != nil {
			r.send(old.Port("isBound"), truth(false))
		}
		r.send(n.Port("isBound"), truth(true))
		r.send(n.Port("bindTime"), number(r.now))
	}
	if n.Is("Viewpoint") {
		r.view, r.unplaced = View{}, true
	} else {
		r.news.SkyChanged = true
	}
}

// first has no node if the scene shows none of that type.
func (r *Run) first(name string) placed {
	for _, list := range [...][]placed{r.plan.viewpoints, r.plan.backdrops} {
		r.work += int64(len(list))
		if at := slices.IndexFunc(list, func(p placed) bool { return p.node.Is(name) }); at >= 0 {
			return list[at]
		}
	}
	return placed{}
}

func (r *Run) current(name string) *graph.Node { return cmp.Or(r.bound[name], r.first(name).node) }

// follow tells of the bound Viewpoint if it has moved.
func (r *Run) follow() {
	bound := r.bound["Viewpoint"]
	if bound == nil {
		return
	}
	r.work += int64(len(r.plan.viewpoints))
	if at := slices.IndexFunc(r.plan.viewpoints, func(v placed) bool { return v.node == bound }); at >= 0 {
		r.look(r.viewFrom(bound, r.plan.viewpoints[at].world()))
	}
}

func (r *Run) look(v View) {
	if v != r.view && sane(v.Eye[:], limit.Coordinate) && sane(v.Forward[:], 2) {
		r.view, r.news.View = v, &v
	}
}

func (r *Run) viewFrom(n *graph.Node, world spatial.Matrix) View {
	navigation := cmp.Or(r.current("NavigationInfo"), graph.Default("NavigationInfo"))
	kind, ahead := navigation.Text("type"), spatial.Vector{2: -1}
	v := View{
		Eye: world.Point(n.Vector("position")), FieldOfView: n.Number("fieldOfView"),
		Forward: affine.UnitOr(affine.Direction(world.Times(affine.Rotation(n.Numbers("orientation"))), ahead), ahead),
		Walk:    strings.EqualFold(kind, "WALK"), Height: cmp.Or(navigation.Vector("avatarSize")[1], 1.6), Speed: max(navigation.Number("speed"), 0),
	}
	if strings.EqualFold(kind, "NONE") {
		v.Speed = 0
	}
	return v
}

// Enter binds a Viewpoint by name, or else the first. With none it shows the whole
// from above and aside, unless the author has counted on the standard's place.
func (r *Run) Enter(name string) {
	if r.settle(); r.Bind(name) || r.BindAt(0) {
		return
	}
	v := r.viewFrom(graph.Default("Viewpoint"), r.root)
	middle, radius := r.sphere()
	// Where things will move to is not known, but the standard's view has room for it.
	staged := len(r.graph.Routes) > 0 && 2*radius < affine.Length(middle.Minus(v.Eye)) && radius > smallestStaged
	if radius > 0 && !v.Walk && !staged {
		const distance = 3 // in radii
		v.Forward = affine.UnitOr(affine.Direction(r.root, spatial.Vector{-0.35, -0.35, -1}), v.Forward)
		v.Eye, v.Speed = affine.Along(middle, v.Forward, -distance*radius), v.Speed*radius/distance
	}
	r.look(v)
}

// sphere holds what is shown.
func (r *Run) sphere() (middle spatial.Vector, radius float64) {
	m := r.model()
	r.work += placedWork * int64(m.Triangles())
	size := spatial.Vector(m.Max).Minus(m.Min)
	return affine.Along(m.Min, size, 0.5), affine.Length(size) / 2
}

// Sky is what Background, Fog, NavigationInfo and the first DirectionalLight that
// is on say. Colours are sRGB.
type Sky struct {
	Zenith, Horizon []float64
	// Sun points at it, and is zero if SunColor is nil.
	Sun      [3]float64
	SunColor []float64
	// Sight is zero for no limit.
	Sight float64
}

// Sky gives it as it is now.
func (r *Run) Sky() (sky Sky) {
	// Authors count on the standard's black, which this is near enough.
	night := []float64{0.1, 0.11, 0.14}
	sky.Zenith, sky.Horizon = night, night
	background := r.current("Background")
	if colors := background.Numbers("skyColor"); len(colors) > 0 {
		sky.Zenith, sky.Horizon = colors[:3], horizonOf(colors, background.Numbers("skyAngle"))
	}
	sky.Sight = max(r.current("NavigationInfo").Number("visibilityLimit"), 0)
	if fog := r.current("Fog"); fog.Number("visibilityRange") > 0 {
		sky.Horizon, sky.Sight = fog.Numbers("color"), fog.Number("visibilityRange")
	}
	for _, p := range r.plan.backdrops {
		if r.work += lookWork; !p.node.Is("DirectionalLight") || !p.node.Bool("on") || !p.frame.shown {
			continue
		}
		r.work += frameWork
		sun := affine.UnitOr(affine.Direction(p.world(), affine.Negated(p.node.Vector("direction"))), spatial.Vector{1: 1})
		if sane(sun[:], 2) {
			sky.Sun, sky.SunColor = sun, mix(make([]float64, 3), p.node.Numbers("color"), p.node.Number("intensity"))
			break
		}
	}
	return sky
}

// horizonOf is the colour a quarter turn from the zenith. The standard has the angles in order.
func horizonOf(colors, angles []float64) []float64 {
	angles = angles[:min(len(angles), len(colors)/3-1)]
	below := sort.SearchFloat64s(angles, math.Pi/2)
	if below == len(angles) {
		return colors[3*below:][:3]
	}
	above := 0.0
	if below > 0 {
		above = angles[below-1]
	}
	return mix(colors[3*below:][:3], colors[3*below+3:], min(1, (math.Pi/2-above)/max(angles[below]-above, instant)))
}
