package render

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

// An object is a Visible that the camera sees, or whose shadow it may.
type object struct {
	// Visible is a copy, which has been blended with the previous snapshot's.
	world.Visible
	// place takes the model's points to the world, less the eye.
	place    mgl64.Mat4
	distance float64
	// now is on its scene's own clock.
	now         float64
	rank        rank
	seen, casts bool
	opacity     float32
	// number is its own among those drawn, from 1.
	number int32
	parts  []model.Part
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

// gather adds the objects and their particles to the camera's and the sun's
// passes, and lists the lights and the text to show.
func (r *Renderer) gather(layers []Layer) {
	clear(r.items)
	r.crowded = false
	r.objects, r.chosen, r.items, r.tags, r.lamps = r.objects[:0], r.chosen[:0], r.items[:0], r.tags[:0], r.lamps[:0]
	for i := range layers {
		if layers[i].Snapshot != nil {
			r.gatherLayer(&layers[i], i)
		}
	}
	for i := range r.objects {
		r.chosen = append(r.chosen, &r.objects[i])
	}
	r.fitToLimits()
	r.pose()
	slices.SortFunc(r.chosen, func(a, b *object) int { return a.rank.compare(b.rank) })
	for i, o := range r.chosen {
		o.number = int32(i + 1)
		r.submit(o)
	}
	clear(r.objects)
	clear(r.chosen)
	r.submitParticles()
	r.sortTags()
}

func (r *Renderer) gatherLayer(layer *Layer, index int) {
	shift, hidden := layer.Origin.Sub(r.view.eye), layer.Snapshot.Hidden
	margin, now := r.recall(layer, shift), r.now-float64(layer.Snapshot.Epoch)/world.TickRate
	for _, cluster := range layer.Snapshot.Clusters {
		if !r.matters(cluster, shift, margin) {
			continue
		}
		moved := r.motion.changed(cluster)
		for j := range cluster.Objects {
			if !r.land.estate.shows(layer, index, &cluster.Objects[j], shift) {
				continue
			}
			o := object{Visible: cluster.Objects[j], now: now, rank: rank{cluster.Objects[j].ID, index, j}}
			var velocity mgl64.Vec3
			if moved {
				velocity = r.motion.blend(&o.Visible)
			}
			r.consider(&o, shift, hidden != 0 && o.ID == hidden)
			if o.Effects != nil {
				r.addEmitter(&o, shift, velocity)
			}
		}
	}
	r.motion.forget()
}

// matters reports whether anything within a margin of a cluster may show: an
// object, its text, its light or its shadow.
func (r *Renderer) matters(c *world.Cluster, shift mgl64.Vec3, margin float64) bool {
	var low, high mgl64.Vec3
	for axis, by := range shift {
		low[axis], high[axis] = c.Min[axis]+by-margin, c.Max[axis]+by+margin
	}
	high[1] += tagLift
	return (r.view.frustum.Sees(low, high) || r.casts(&low, &high)) && boxDistance(low, high) < r.view.sight
}

func (r *Renderer) consider(o *object, shift mgl64.Vec3, hidden bool) {
	at := o.Position.Add(shift)
	o.place = o.Rotation.Normalize().Mat4()
	o.place.SetCol(3, at.Vec4(1))
	if o.opacity = 1; o.Effects != nil {
		o.opacity = float32(1 - saturate(float64(o.Effects.Transparency)))
		r.addLamp(&o.Effects.Light, &o.place, 1)
	}
	for i := range 12 {
		o.place[i] *= o.Scale[i/4]
	}

	low, high := at, at
	if o.Model != nil {
		r.addLamps(o)
		from, to := o.Model.Reach()
		low, high = transformBox(&o.place, from, to)
	}
	o.seen, o.casts = !hidden && r.view.frustum.Sees(low, high), o.opacity > shadowCutoff && r.casts(&low, &high)
	tagged := !hidden && (o.Text != "" || o.Effects != nil && o.Effects.Bubble != "")
	if !o.seen && !o.casts && !tagged {
		return
	}
	if o.distance = boxDistance(low, high); !(o.distance < r.view.sight && high.Sub(low).Len() < maxCoordinate) {
		return
	}
	if tagged && o.distance < tagDistance {
		if o.Model != nil {
			low, high = transformBox(&o.place, o.Model.Min, o.Model.Max)
		}
		if r.addTag(o, low, high); len(r.tags) > 4*maxTagsTested {
			r.sortTags()
		}
	}
	if o.Model != nil && o.opacity > 0 && (o.seen || o.casts) {
		r.keep(o)
	}
}

// keep adds an object. No more than maxParts can be drawn, so of a greater crowd
// only those with the best claims are held.
func (r *Renderer) keep(o *object) {
	if len(r.objects) == 2*maxParts {
		slices.SortFunc(r.objects, func(a, b object) int { return byClaim(&a, &b) })
		r.objects, r.crowded = slices.Delete(r.objects, maxParts, len(r.objects)), true
	}
	if !r.crowded || byClaim(o, &r.objects[maxParts-1]) < 0 {
		o.parts = o.Model.Parts
		r.objects = append(r.objects, *o)
	}
}

// fitToLimits drops the farthest objects if the frame has too much in it.
func (r *Renderer) fitToLimits() {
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
		return
	}
	parts, triangles = 0, 0
	slices.SortFunc(r.chosen, byClaim)
	r.chosen = slices.DeleteFunc(r.chosen, tooMuch)
}

// byClaim puts what is seen before what only casts, and then the nearest first.
func byClaim(a, b *object) int {
	if a.seen != b.seen {
		if a.seen {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(a.distance, b.distance), a.rank.compare(b.rank))
}
