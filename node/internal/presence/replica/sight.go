package replica

import "paranode/node/internal/presence/replica/reckon"

const (
	// headHeight is above a focus, in metres.
	headHeight = 1.6
	// sightMargin is how far either end may step aside before word could arrive.
	sightMargin = 1.5
	// An entity that goes fast is given sightLead seconds of its travel instead.
	sightLead, maxSightMargin = 0.35, 8.0
)

func (t *Table) clear(from, to vec) bool {
	t.interest.rays--
	return !t.cfg.Terrain.Blocked(from, to)
}

// inSight reports whether a player can see an entity, or soon might.
func (t *Table) inSight(focus Focus, e *entity) bool {
	head := focus.Position.Add(vec{0, headHeight, 0})
	middle := e.motion.Position.Add(vec{0, max(float64(e.form.Height/2), 0.1), 0})
	way := middle.Sub(head)
	way[1] = 0
	distance := reckon.Length(way)
	if distance <= e.form.Radius {
		way, distance = vec{1, 0, 0}, 1
	} else {
		// Its own body must not hide it.
		middle = middle.Sub(reckon.Scale(way, e.form.Radius/distance))
	}
	top := vec{middle[0], e.motion.Position[1] + e.form.Height + 0.1, middle[2]}
	if t.clear(head, top) || t.clear(head, middle) {
		return true
	}
	if reckon.Distance(focus.Eye, head) > 0.5 && (t.clear(focus.Eye, top) || t.clear(focus.Eye, middle)) {
		return true
	}
	margin := min(max(sightMargin, sightLead*reckon.Length(e.motion.Velocity)), maxSightMargin)
	for _, sign := range [...]float64{1, -1} {
		aside := reckon.Scale(vec{-way[2], 0, way[0]}, sign/distance)
		// A step aside counts only if it does not itself go through a wall.
		there, here := middle.Add(reckon.Scale(aside, margin+e.form.Radius)), head.Add(reckon.Scale(aside, sightMargin))
		if t.clear(head, there) && t.clear(there, middle) || t.clear(here, middle) && t.clear(head, here) {
			return true
		}
	}
	return false
}
