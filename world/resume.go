package world

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

// LastID is the highest that Create has given or must not give.
func (s *Scene) LastID() ID { return s.lastID }

// SkipIDs has Create give only higher ones than last.
func (s *Scene) SkipIDs(last ID) { s.lastID = max(s.lastID, last) }

// SetEditing says that objects are being put in place, and not moved, so that solids neither
// carry nor push characters.
func (s *Scene) SetEditing(on bool) { s.editing = on }

// Departed stands for an object that an earlier scene has deleted.
func (s *Scene) Departed(id ID) *Object { return &Object{scene: s, id: id, flags: deleted} }

// Course is what an object is in the middle of, from which another scene can go on.
type Course struct {
	// Waypoints leaves out detours, and what controllers gave.
	Waypoints []Waypoint
	// Flight is its speed upwards, and the level speed that Launch gave.
	Flight mgl64.Vec3
	// Habits has one for each controller.
	Habits []HabitCourse
	// Driver says that it took its seat by Mount, as the first to.
	Driver bool
	// Shifted says that it is no wall, having moved.
	Shifted bool
}

// HabitCourse is where a controller has got to.
type HabitCourse struct {
	// Home is a wanderer's, and Next a patrol's next point.
	Home mgl64.Vec3
	Next int
	// Wait is the seconds until its next attack or departure.
	Wait float64
}

// Course is the object's own, and not that of a vehicle that it drives.
func (o *Object) Course() Course {
	c := Course{Driver: o.seat() != nil && o.seat().driver, Shifted: o.is(shifted)}
	if a := o.actor(); a != nil && o.kind == Character {
		for _, next := range a.orders {
			if next.by == nil {
				c.Waypoints = append(c.Waypoints, next.waypoint())
			}
		}
		if c.Flight = a.flung.At(a.rise).Array(); a.jumping && o.Standing() {
			c.Flight[1] = o.gait().JumpSpeed
		}
	}
	if m := o.has().mind; m != nil {
		c.Habits = make([]HabitCourse, len(m.habits))
		for i := range m.habits {
			h := &m.habits[i]
			switch c.Habits[i].Wait = float64(h.due-min(h.due, o.scene.tick)) / TickRate; h.Kind {
			case Wander:
				c.Habits[i].Home = h.aim.Array()
			case Patrol:
				c.Habits[i].Next = h.next
			}
		}
	}
	return c
}

// Resume has an object go on from a course, once it has its seat and its controllers.
// What does not suit the object is left out.
func (o *Object) Resume(c Course) {
	o.set(shifted, c.Shifted)
	if at := o.seat(); at != nil && c.Driver && !at.mount.hasDriver(o) {
		at.driver = true
	}
	if o.kind != Character {
		return
	}
	if count := min(len(c.Waypoints), MaxWaypoints); count > 0 {
		a := o.act()
		a.orders = make([]order, count)
		for i := range a.orders {
			a.orders[i] = orderFor(c.Waypoints[i])
		}
		o.tidy()
	}
	if c.Flight != (mgl64.Vec3{}) && o.free() {
		a, flight := o.act(), geom.From(c.Flight)
		a.rise, a.flung, a.standing = flight.Y, flight.Flat(), false
	}
	if m := o.has().mind; m != nil {
		for i, was := range c.Habits[:min(len(c.Habits), len(m.habits))] {
			h := &m.habits[i]
			if h.due = o.scene.tick + ticks(was.Wait); h.Kind == Wander {
				h.aim = geom.From(was.Home)
			} else if was.Next > 0 && was.Next < len(h.Points) {
				h.next = was.Next
			}
		}
	}
}
