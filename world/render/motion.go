package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// motion is what a layer's previous snapshot had near the view.
type motion struct {
	// share is the layer's Blend, and seconds the time between its snapshots.
	share, seconds float64
	// clusters says of each of the two snapshots' whether both have it.
	clusters map[*world.Cluster]bool
	before   map[world.ID]*world.Visible
}

// recall lists the objects that may have moved, and gives how far outside its
// cluster one may be drawn.
func (r *Renderer) recall(layer *Layer, shift mgl64.Vec3) (margin float64) {
	m := &r.motion
	if layer.Previous == nil || layer.Previous == layer.Snapshot {
		return 0
	}
	if m.clusters == nil {
		m.clusters, m.before = map[*world.Cluster]bool{}, map[world.ID]*world.Visible{}
	}
	m.share, m.seconds = saturate(layer.Blend), (float64(layer.Snapshot.Tick)-float64(layer.Previous.Tick))/world.TickRate
	for _, c := range layer.Snapshot.Clusters {
		if r.matters(c, shift, maxJump) {
			m.clusters[c] = false
		}
	}
	for _, c := range layer.Previous.Clusters {
		if !r.matters(c, shift, maxJump) {
			continue
		}
		if _, shared := m.clusters[c]; shared {
			m.clusters[c] = true
			continue
		}
		for i := range c.Objects {
			m.before[c.Objects[i].ID] = &c.Objects[i]
		}
	}
	return maxJump
}

func (m *motion) changed(c *world.Cluster) bool { return len(m.before) > 0 && !m.clusters[c] }

func (m *motion) forget() {
	clear(m.clusters)
	clear(m.before)
}

// blend takes an object back towards how it was, and gives its velocity.
func (m *motion) blend(v *world.Visible) (velocity mgl64.Vec3) {
	was := m.before[v.ID]
	if was == nil || v.ID == 0 {
		return velocity
	}
	step, back := v.Position.Sub(was.Position), 1-m.share
	if !(step.Len() <= maxJump) {
		return velocity
	}
	v.Position, v.Scale = v.Position.Sub(step.Mul(back)), v.Scale.Add(was.Scale.Sub(v.Scale).Mul(back))
	v.Rotation = turnTowards(v.Rotation, was.Rotation, back)
	mix := func(now, before float32) float32 { return now + (before-now)*float32(back) }
	t := &v.Tread
	if t.Pace, t.Aloft = mix(t.Pace, was.Tread.Pace), mix(t.Aloft, was.Tread.Aloft); was.Tread.Walked <= t.Walked {
		t.Walked = mix(t.Walked, was.Tread.Walked)
	}
	if m.seconds > 0 {
		velocity = step.Mul(1 / m.seconds)
	}
	return velocity
}

// turnTowards goes the short way round. Its result is not of unit length.
func turnTowards(from, to mgl64.Quat, share float64) mgl64.Quat {
	if from.Dot(to) < 0 {
		to = to.Scale(-1)
	}
	return mgl64.QuatLerp(from, to, share)
}

// pose bends the models of the chosen objects that can move.
func (r *Renderer) pose() {
	for _, o := range r.chosen {
		if o.Model.Rig != nil {
			r.posed = append(r.posed, o)
		}
	}
	slices.SortFunc(r.posed, byClaim)
	room := maxPoseCost
	r.posed = slices.DeleteFunc(r.posed, func(o *object) bool {
		if room >= 0 {
			room -= o.Model.PoseCost()
		}
		return room < 0
	})
	for _, w := range r.crew.workers {
		w.poser.Reset()
	}
	r.crew.run(len(r.posed), func(w *worker, i int) {
		o := w.r.posed[i]
		w.playing = o.Pose(w.playing[:0], o.now)
		o.parts = w.poser.Pose(o.Model, w.playing)
	})
	clear(r.posed)
	r.posed = r.posed[:0]
}
