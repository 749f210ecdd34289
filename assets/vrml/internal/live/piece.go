package live

import (
	"math"
	"slices"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
	"paranode/assets/vrml/internal/affine"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/paint"
)

// Pose places a model: it is scaled, then turned by the quaternion x, y, z, w,
// then moved.
type Pose struct {
	Position, Scale [3]float64
	Rotation        [4]float64
}

// Piece is shapes that move as one, or a light. Its exported fields are as they
// were when Next last gave it.
type Piece struct {
	// Present is false for one that is switched off, or gone for good.
	Present bool
	Pose    Pose
	// Model is nil for a light. It is replaced, never changed, and Outline grows if
	// the new one has other triangles.
	Model   *model.Model
	Outline int
	// Light is relative to the position.
	Light model.Light

	lot
	shapes    []shown
	triangles int
	lamp      *graph.Node
	// shear is what of its frame's transform is built into its model.
	shear                 spatial.Matrix
	queued, worn, retired bool
	// last is where its frame was when Next gave it. One that is arriving is to be
	// given there first, since its shapes were there in a former piece.
	last     spatial.Matrix
	arriving bool
}

// shown is a shape of a piece.
type shown struct {
	placed
	use use
}

// Solid reports whether it stops characters.
func (p *Piece) Solid() bool { return p.solid }

// Seen is false for a Collision's proxy.
func (p *Piece) Seen() bool { return !p.unseen }

func (r *Run) enqueue(pieces []*Piece) {
	for _, p := range pieces {
		if !p.queued {
			p.queued, r.stale = true, append(r.stale, p)
		}
	}
}

// Next brings up to date the piece that has waited longest since it changed, or
// gives nil.
func (r *Run) Next() *Piece {
	if len(r.stale) == 0 {
		return nil
	}
	p := r.stale[0]
	r.stale[0], r.stale = nil, r.stale[1:]
	r.work += partWork
	world := p.frame.world
	if p.queued = false; p.arriving && !p.retired && p.last != world {
		world = p.last
		r.enqueue([]*Piece{p})
	}
	p.last, p.arriving, p.Present = world, false, !p.retired && p.frame.shown && sane(world[:], limit.Coordinate)
	switch {
	case !p.Present:
	case p.lamp != nil:
		p.Light = lightOf(p.lamp, world)
		p.Pose, p.Light.Position = Pose{p.Light.Position, [3]float64{1, 1, 1}, [4]float64{3: 1}}, [3]float64{}
		p.Present = p.Light.Range > 0 && sane(p.Pose.Position[:], limit.Coordinate)
	default:
		move, turn, scale, shear := affine.Split(world)
		p.Pose = Pose{move, scale, turn}
		r.remodel(p, shear)
		p.Present = len(p.Model.Parts) > 0 && sane(scale[:], maxScale) && Bounded(p.Model)
	}
	return p
}

// sane is false for NaN.
func sane(numbers []float64, most float64) bool {
	return !slices.ContainsFunc(numbers, func(v float64) bool { return !(math.Abs(v) <= most) })
}

// Bounded reports whether a model's box is one that can be worked with.
func Bounded(m *model.Model) bool {
	return sane(m.Min[:], limit.Coordinate) && sane(m.Max[:], limit.Coordinate)
}

func (r *Run) remodel(p *Piece, shear spatial.Matrix) {
	if slices.EqualFunc(shear[:], p.shear[:], func(a, b float64) bool { return math.Abs(a-b) < sameShear }) {
		if shear = p.shear; !p.worn {
			return
		}
	}
	parts := r.parts(p, shear)
	if p.Model == nil || shear != p.shear || !slices.EqualFunc(parts, p.Model.Parts, func(a, b model.Part) bool { return a.Mesh == b.Mesh }) {
		p.Outline++
	}
	p.Model, p.shear, p.worn = model.New(parts...), shear, false
	r.work += partWork*int64(len(p.shapes)) + placedWork*int64(p.Model.Triangles())
}

func (r *Run) parts(p *Piece, within spatial.Matrix) (parts []model.Part) {
	for _, shape := range p.shapes {
		mesh, err := r.shop.mesh(shape.node)
		if err != nil {
			r.shop.warnings.Add("a shape that was changed is left out: %v", err)
		}
		if len(mesh.Indices) > 0 {
			parts = append(parts, model.Part{Mesh: mesh, Material: r.pictures.Material(shape.node), Transform: within.Times(shape.offset)})
		}
	}
	return parts
}

// lightOf has no Range for a light that is off.
func lightOf(n *graph.Node, world spatial.Matrix) model.Light {
	const faint = 32 // a light that has been divided by this is at the end of its range
	color, intensity := paint.Linear(n.Numbers("color")), float32(min(n.Number("intensity"), faint))
	if !n.Bool("on") || intensity <= 0 {
		return model.Light{}
	}
	reach, fade := n.Number("radius"), n.Vector("attenuation")
	if left := max(faint-fade[0], 1); fade[1] > 0 || fade[2] > 0 {
		linear, square := max(fade[1], 0), max(fade[2], 0)
		reach = min(reach, 2*left/(linear+math.Sqrt(float64(linear*linear)+float64(4*square*left))))
	}
	light := model.Light{
		Position: world.Point(n.Vector("location")), Range: min(reach*affine.Length(spatial.Vector(world[:3])), maxScale),
		Color: [3]float32{color[0] * intensity, color[1] * intensity, color[2] * intensity},
	}
	if n.Is("SpotLight") {
		light.Direction = affine.UnitOr(affine.Direction(world, n.Vector("direction")), spatial.Vector{2: -1})
		light.Cone = min(max(n.Number("cutOffAngle"), 0.01), math.Pi/2)
	}
	if !sane(light.Position[:], limit.Coordinate) || !sane(light.Direction[:], 2) || !(light.Range > 0) {
		return model.Light{}
	}
	return light
}
