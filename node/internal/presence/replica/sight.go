package replica

import "paranode/node/internal/presence/replica/reckon"

const (
	// headHeight is above a focus, in metres.
	headHeight = 1.6
	// sightMargin is how far either end may step aside before word could arrive.
	sightMargin = 1.5
	// vagueMargin is for a player whose avatar another does not hold, and whose focus that
	// one therefore knows only roughly.
	vagueMargin = 3.5
	// An entity that goes fast is given sightLead seconds of its travel instead.
	sightLead, maxSightMargin = 0.35, 8.0
)

func (t *Table) clear(from, to vec) bool {
	t.interest.rays--
	return !t.cfg.Terrain.Blocked(from, to)
}

// sight is how well a player sees an entity.
type sight uint8

const (
	hidden sight = iota
	// imminent would be seen after a step aside by either.
	imminent
	plain
)

func (t *Table) sight(l *link, e *entity) sight {
	focus := l.focus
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
		return plain
	}
	if reckon.Distance(focus.Eye, head) > 0.5 && (t.clear(focus.Eye, top) || t.clear(focus.Eye, middle)) {
		return plain
	}
	margin := min(max(sightMargin, sightLead*reckon.Length(e.motion.Velocity)), maxSightMargin)
	vague := !t.cfg.Self.Hosted() && l.avatar() == nil
	for _, sign := range [...]float64{1, -1} {
		aside := reckon.Scale(vec{-way[2], 0, way[0]}, sign/distance)
		// A step aside counts only if it does not itself go through a wall.
		there := middle.Add(reckon.Scale(aside, margin+e.form.Radius))
		steps := func(length float64) bool {
			here := head.Add(reckon.Scale(aside, length))
			return t.clear(here, middle) && t.clear(head, here)
		}
		if t.clear(head, there) && t.clear(there, middle) || steps(sightMargin) || vague && steps(vagueMargin) {
			return imminent
		}
	}
	return hidden
}

// exposed reports whether a player would see a ghost at a place. With no rays to
// spare it says so.
func (t *Table) exposed(v *view, p vec) bool {
	if t.interest.rays < raysPerTick/2 {
		return true
	}
	focus, middle := v.link.focus, p.Add(vec{0, float64(v.entity.form.Height / 2), 0})
	head := focus.Position.Add(vec{0, headHeight, 0})
	return t.clear(head, middle) || reckon.Distance(focus.Eye, head) > 0.5 && t.clear(focus.Eye, middle)
}

// findFloor looks for what a falling entity is about to land on, so that its ghosts
// stop there and do not sink while the word is on its way.
func (t *Table) findFloor(e *entity) {
	const clearance, precision = 0.05, 0.02
	c := &e.watch.Course
	if !c.Falling || c.Velocity[1] >= 0 || t.cfg.Terrain == nil || !e.owned || t.interest.rays < raysPerTick/2 {
		return
	}
	above, below := c.Position.Add(vec{0, clearance, 0}), c.After(2*lookAhead).Position.Add(vec{0, clearance, 0})
	// Straight down from where it will be, so that a wall is not taken for a floor.
	above[0], above[2] = below[0], below[2]
	if t.clear(above, below) {
		return
	}
	for top := above; above[1]-below[1] > precision && t.interest.rays > 0; {
		if middle := (vec{top[0], (above[1] + below[1]) / 2, top[2]}); t.clear(top, middle) {
			above = middle
		} else {
			below = middle
		}
	}
	if above[1] < c.Position[1] {
		c.Floored, c.Floor = true, above[1]
	}
}
