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
	rank        rank
	seen, casts bool
}

// A rank settles which of two coplanar surfaces shows: the higher. It follows
// neither the camera nor the clusters, or they would flicker.
type rank struct {
	id    world.ID
	layer int
	// index tells apart objects that have no ID.
	index int
}

func (a rank) compare(b rank) int {
	return cmp.Or(cmp.Compare(a.id, b.id), a.layer-b.layer, a.index-b.index)
}

// gather adds the objects to the camera's and the sun's passes, and lists the
// text to show.
func (r *Renderer) gather(layers []Layer) {
	clear(r.items)
	r.objects, r.chosen, r.items, r.tags = r.objects[:0], r.chosen[:0], r.items[:0], r.tags[:0]
	for i, layer := range layers {
		if layer.Snapshot == nil {
			continue
		}
		shift, hidden := layer.Origin.Sub(r.view.eye), layer.Snapshot.Hidden
		for _, cluster := range layer.Snapshot.Clusters {
			if !r.matters(cluster, shift) {
				continue
			}
			for j := range cluster.Objects {
				v := &cluster.Objects[j]
				r.consider(v, shift, rank{v.ID, i, j}, hidden != 0 && v.ID == hidden)
			}
		}
	}
	for i := range r.objects {
		r.chosen = append(r.chosen, &r.objects[i])
	}
	// The passes point into items, so it must not move while they are filled.
	r.items = slices.Grow(r.items, r.fitToLimits())
	slices.SortFunc(r.chosen, func(a, b *object) int { return a.rank.compare(b.rank) })
	for _, o := range r.chosen {
		r.submit(o)
	}
	clear(r.objects)
	clear(r.chosen)
	r.sortTags()
}

// matters reports whether anything of a cluster may show: an object, its text
// or its shadow.
func (r *Renderer) matters(c *world.Cluster, shift mgl64.Vec3) bool {
	low, high := c.Min.Add(shift), c.Max.Add(shift).Add(mgl64.Vec3{0, tagLift, 0})
	return boxDistance(low, high) < r.view.sight && (r.scene.Sees(&r.view.matrix, low, high) || r.shadows.near.sees(low, high))
}

func (r *Renderer) consider(v *world.Visible, shift mgl64.Vec3, rank rank, hidden bool) {
	o := object{Visible: v, rank: rank, place: v.Rotation.Normalize().Mat4()}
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
	if o.distance = boxDistance(low, high); !(o.distance < r.view.sight && high.Sub(low).Len() < maxCoordinate) {
		return
	}
	o.seen, o.casts = !hidden && r.scene.Sees(&r.view.matrix, low, high), r.shadows.near.sees(low, high)
	if v.Text != "" && !hidden && o.distance < tagDistance {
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
	fits := func(o *object) bool {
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
	tooMuch := func(o *object) bool { return !fits(o) }
	if !slices.ContainsFunc(r.chosen, tooMuch) {
		return parts
	}
	parts, triangles = 0, 0
	slices.SortFunc(r.chosen, func(a, b *object) int {
		if a.seen != b.seen {
			if a.seen {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(a.distance, b.distance), a.rank.compare(b.rank))
	})
	r.chosen = slices.DeleteFunc(r.chosen, tooMuch)
	return parts
}

func (r *Renderer) submit(o *object) {
	if o.seen {
		r.stats.Objects++
		r.stats.Triangles += o.Model.Triangles()
	}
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
			d.Matrix, d.DoubleSided = r.shadows.near.matrix.Mul4(it.place), true
			r.shadows.near.pass.Add(d)
		}
	}
}

// boxDistance is from the eye to the nearest point of a box.
func boxDistance(low, high mgl64.Vec3) float64 {
	var gap mgl64.Vec3
	for axis := range gap {
		gap[axis] = max(0, low[axis], -high[axis])
	}
	return gap.Len()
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
