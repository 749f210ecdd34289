package render

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/render/internal/raster"
)

// An object is a Visible that the camera sees, or whose shadow it may.
type object struct {
	*world.Visible
	// place takes the model's points to the world, less the eye.
	place       mgl64.Mat4
	distance    float64
	order       int
	seen, casts bool
}

// gather fills the camera's and the sun's passes, and lists the text to show.
func (r *Renderer) gather(layers []Layer) {
	clear(r.items)
	r.objects, r.items, r.tags = r.objects[:0], r.items[:0], r.tags[:0]
	for _, layer := range layers {
		if layer.Snapshot == nil {
			continue
		}
		shift := layer.Origin.Sub(r.view.eye)
		for v := range layer.Snapshot.Objects() {
			r.consider(v, shift)
		}
	}
	// The passes point into items, so it must not move while they are filled.
	r.items = slices.Grow(r.items, r.fitToLimits())
	for i := range r.objects {
		r.submit(&r.objects[i])
	}
	clear(r.objects)
}

func (r *Renderer) consider(v *world.Visible, shift mgl64.Vec3) {
	o := object{Visible: v, order: len(r.objects), place: v.Rotation.Normalize().Mat4()}
	for axis := range 3 {
		o.place.SetCol(axis, o.place.Col(axis).Mul(v.Scale[axis]))
	}
	o.place.SetCol(3, v.Position.Add(shift).Vec4(1))

	var low, high mgl64.Vec3
	if v.Model != nil {
		low, high = transformBox(&o.place, v.Model.Min, v.Model.Max)
	} else {
		low = v.Position.Add(shift)
		high = low
	}
	var gap mgl64.Vec3
	for axis := range gap {
		gap[axis] = max(0, low[axis], -high[axis])
	}
	if o.distance = gap.Len(); !(o.distance < farDistance && high.Sub(low).Len() < maxCoordinate) {
		return
	}
	o.seen, o.casts = r.scene.Sees(&r.view.matrix, low, high), r.shadows.pass.Sees(&r.shadows.matrix, low, high)
	if v.Text != "" && o.distance < tagDistance {
		r.addTag(&o, low, high)
	}
	if v.Model != nil && (o.seen || o.casts) {
		r.objects = append(r.objects, o)
	}
}

// fitToLimits drops the farthest objects if the frame has too much in it, and
// counts the parts of the rest.
func (r *Renderer) fitToLimits() int {
	parts, triangles := 0, 0
	fits := func(o object) bool {
		if len(o.Model.Parts) > maxParts-parts {
			return false
		}
		// The parts are charged even if the triangles do not fit: counting was work.
		parts += len(o.Model.Parts)
		count := o.Model.Triangles()
		if count > maxTriangles-triangles {
			return false
		}
		triangles += count
		return true
	}
	tooMuch := func(o object) bool { return !fits(o) }
	if !slices.ContainsFunc(r.objects, tooMuch) {
		return parts
	}
	parts, triangles = 0, 0
	slices.SortFunc(r.objects, func(a, b object) int {
		if a.seen != b.seen {
			if a.seen {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(a.distance, b.distance), a.order-b.order)
	})
	r.objects = slices.DeleteFunc(r.objects, tooMuch)
	// Coplanar surfaces are settled by order, which must not follow the camera.
	slices.SortFunc(r.objects, func(a, b object) int { return a.order - b.order })
	return parts
}

func (r *Renderer) submit(o *object) {
	for i := range o.Model.Parts {
		r.items = append(r.items, r.newItem(o, &o.Model.Parts[i]))
		it := &r.items[len(r.items)-1]
		d := raster.Draw{Mesh: it.mesh, Mirrored: it.mirrored, DoubleSided: it.material.DoubleSided, Tag: len(r.items) - 1}
		if it.material.AlphaCutoff > 0 {
			d.Cutout = it
		}
		if o.seen {
			d.Matrix = r.view.matrix.Mul4(it.place)
			r.scene.Add(d)
		}
		if o.casts {
			// A roof of one face stops the sun from either side.
			d.Matrix, d.DoubleSided = r.shadows.matrix.Mul4(it.place), true
			r.shadows.pass.Add(d)
		}
	}
}

// transformBox returns the axis-aligned box round a transformed one.
func transformBox(m *mgl64.Mat4, low, high mgl64.Vec3) (newLow, newHigh mgl64.Vec3) {
	for row := range 3 {
		newLow[row], newHigh[row] = m.At(row, 3), m.At(row, 3)
		for axis := range 3 {
			a, b := m.At(row, axis)*low[axis], m.At(row, axis)*high[axis]
			newLow[row] += min(a, b)
			newHigh[row] += max(a, b)
		}
	}
	return newLow, newHigh
}
