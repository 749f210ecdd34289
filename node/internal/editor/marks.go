package editor

import (
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

const (
	// firstMark is an ID that no scene reaches.
	firstMark world.ID = 1 << 52
	// markWidth is in units of the screen.
	markWidth    = 3.5
	ringSegments = 48
)

var (
	chosenColor  = [3]float32{1, 0.8, 0.1}
	refusedColor = [3]float32{1, 0.3, 0.3}
	cursorColor  = [3]float32{0.3, 0.9, 1}
)

// rod is a box that no light dims.
var rod = sync.OnceValue(func() *model.Model {
	box, _ := model.Builtin("box")
	parts := slices.Clone(box.Parts)
	for i := range parts {
		parts[i].Material = &model.Material{Color: [4]float32{1, 1, 1, 1}, Unlit: true}
	}
	return model.New(parts...)
})

// selectedBox has the corners of the box round the selection. Bit i of a corner's index is
// its side along axis i.
func (e *Editor) selectedBox() (corners [8]mgl64.Vec3, ok bool) {
	subject, ok := e.selected()
	if !ok {
		return corners, false
	}
	low, high, turn := mgl64.Vec3{-0.5, 0, -0.5}, mgl64.Vec3{0.5, 1, 0.5}, mgl64.QuatRotate(subject.Facing.V, up)
	for v := range e.seen.Objects() {
		if v.ID == e.selection.id && v.Model != nil {
			low, high, turn = v.Model.Min, v.Model.Max, v.Rotation
			break
		}
	}
	for i := range corners {
		for axis, scale := range subject.Scale.V {
			corners[i][axis] = [...]float64{low[axis], high[axis]}[i>>axis&1] * scale
		}
		corners[i] = turn.Rotate(corners[i]).Add(subject.Position.V)
	}
	return corners, true
}

// sketch is lines in the scene.
type sketch struct {
	*Editor
	world.Cluster
}

func (s *sketch) line(from, to mgl64.Vec3, color [3]float32) {
	way := to.Sub(from)
	if way.Len() < 1e-6 {
		return
	}
	width := markWidth * s.unitSize(from.Add(way.Mul(0.5)).Sub(s.camera.eye).Len())
	if len(s.Objects) == 0 {
		s.Min, s.Max = from, from
	}
	for i := range from {
		s.Min[i], s.Max[i] = min(s.Min[i], from[i]-width, to[i]-width), max(s.Max[i], from[i]+width, to[i]+width)
	}
	turn := mgl64.QuatIdent()
	if across := up.Cross(way); across.Len() > 1e-9 {
		turn = mgl64.QuatRotate(math.Atan2(across.Len(), way[1]), across.Normalize())
	} else if way[1] < 0 {
		from = to
	}
	s.Objects = append(s.Objects, world.Visible{
		ID: firstMark + world.ID(len(s.Objects)), Model: rod(), Position: from, Rotation: turn, Scale: mgl64.Vec3{width, way.Len(), width}, Color: color,
	})
}

func (s *sketch) ring(middle mgl64.Vec3, radius float64, onGround bool) {
	point := func(i int) mgl64.Vec3 {
		p := middle.Add(level(2 * math.Pi * float64(i) / ringSegments).Mul(radius))
		if onGround {
			p[1] = s.groundUnder(p)
		}
		return p.Add(up.Mul(0.03))
	}
	for i := range ringSegments {
		s.line(point(i), point(i+1), cursorColor)
	}
	s.line(middle, middle.Add(up.Mul(0.15*radius)), cursorColor)
}

// mark draws the selection and the tool. It gives the same cluster while nothing changes,
// so that a still picture is not drawn again.
func (e *Editor) mark() *world.Cluster {
	s := &sketch{Editor: e}
	if corners, ok := e.selectedBox(); ok {
		color := chosenColor
		if !e.editable() {
			color = refusedColor
		}
		// It stands off the object, which would hide half of each line.
		middle := corners[0].Add(corners[7]).Mul(0.5)
		for i, corner := range corners {
			if out := corner.Sub(middle); out.Len() > 0 {
				corners[i] = corner.Add(out.Normalize().Mul(markWidth * e.unitSize(corner.Sub(e.camera.eye).Len())))
				corners[i][1] = max(corners[i][1], corner[1]) // and out of the ground
			}
		}
		for i, corner := range corners {
			for _, bit := range [...]int{1, 2, 4} {
				if i&bit == 0 {
					s.line(corner, corners[i|bit], color)
				}
			}
		}
		// A plumb line shows what a raised object is over.
		subject, _ := e.selected()
		base := subject.Position.V
		s.line(mgl64.Vec3{base[0], min(base[1], e.groundUnder(base)), base[2]}, base, color)
	}
	if e.tool >= placeTool && !e.panels.tree.Screen().Covers(e.pointer) {
		if e.tool == placeTool {
			if at, near := e.spot(); near {
				s.ring(at, 0.5, false)
			}
		} else if _, at, near := e.pointed(false); near {
			s.ring(at, e.radius, true)
		}
	}
	if len(s.Objects) == 0 {
		e.marks = nil
	} else if e.marks == nil || !slices.Equal(e.marks.Objects, s.Objects) {
		e.marks = &s.Cluster
	}
	return e.marks
}
