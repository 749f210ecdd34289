package stage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"paranode/node/internal/gallery"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/stage/form"
	"paranode/node/internal/stage/saved"
	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world"
)

func (b *rebuilder) makeObject(id world.ID, r *saved.Object, m *saved.Motion) error {
	name, from := r.Essence.Name, origin{file: b.intern(r.File), ordinal: r.Ordinal}
	t, err := b.addAs(id, world.Body{}, b.intern(r.Neuron), name)
	if err != nil {
		return err
	}
	o := t.object
	page := b.saving.page(id / pageSize)
	page.marks[id%pageSize], *page.sumsOf(id) = stored, recordSums{sumOf(b.Objects[id]), sumOf(b.Motions[id])}
	o.Place(world.Motion{Position: m.Position, Rotation: rotationOf(m.Rotation)})
	if o.Track(true); r.Foreign() {
		err = b.awaitGhost(t, r)
	} else {
		err = b.makeOwn(t, r)
		l := linkedThing{t, r.Controllers, m}
		b.linked, b.besides = append(b.linked, l), b.besides+l.weigh()
	}
	if err = cmp.Or(err, b.recall(t, from, traits(m.Changed)), b.resumeAction(t, r.Action, m.Progress)); err != nil {
		return err
	}
	if p := b.plans.of[t]; p != nil && r.Calls != nil {
		p.calls = new([len(restartingCalls)]uint64)
		copy(p.calls[:], r.Calls)
	}
	if r.Perception > 0 {
		o.SetPerceptiveRadius(r.Perception)
	}
	return b.giveHandlers(t, r.Handlers)
}

func (b *rebuilder) makeOwn(t *thing, r *saved.Object) (err error) {
	if r.Essence.Shape != form.AsCreated && r.Essence.Shape != form.CylinderShape {
		err = b.detail(t)
	}
	if err == nil && (r.Serial != 0 || len(r.Trim.Sounds) > 0) {
		_, err = b.share(t)
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(b.takeEssence(t, r.Essence), b.takeTrim(t, r.Essence.Model, r.Trim)); err != nil {
		return err
	}
	if len(r.Trim.Sounds) > 0 {
		b.sharing.sounding[t] = struct{}{}
	}
	if r.Sentience != nil {
		t.object.SetSentientRadius(r.Sentience.Radius)
		t.object.SetAlwaysSentient(r.Sentience.Always)
	}
	if r.Tile != nil {
		b.restored.addStray(t, *r.Tile)
	}
	if r.Serial != 0 {
		id := replica.ID{Maker: seat.ID{Group: b.member.Self().Group}, Serial: r.Serial}
		if b.sharing.things[id] != nil {
			return errors.New("another has its serial")
		}
		b.makeGlobal(t, id)
		b.restored.owned = append(b.restored.owned, formerOwner{t, cmp.Or(r.Owner.Node, b.Header.Node), r.Owner != saved.Seat{}})
	}
	if r.Scene != nil {
		return b.reloadScene(t, r)
	}
	return nil
}

// reloadScene starts a VRML scene from its beginning.
func (b *rebuilder) reloadScene(root *thing, r *saved.Object) error {
	if len(b.live.all) == maxLiveScenes {
		return errors.New("there are too many scenes")
	}
	if err := b.scene.Reserve(liveSceneBytes); err != nil {
		return err
	}
	l := b.addLiveScene(root)
	if l.whole = r.Scene.Whole; r.Scene.Path == "" {
		if r.File == "" && r.Tile == nil {
			b.drop(root, "the nodes", "CreateScene built them")
		}
		return nil
	}
	file, err := b.hold(gallery.Scene, r.Scene.Path)
	if err == nil {
		l.next = &liveSource{path: r.Scene.Path, file: file}
	}
	return err
}

func (b *rebuilder) giveHandlers(t *thing, list []saved.Handler) error {
	for _, r := range list {
		h, err := b.group.RestoreHandler(npl.SavedHandler{Neuron: r.Neuron, Address: r.Address, Function: r.Function})
		if err != nil && !r.Cleared {
			b.drop(t, r.Event, err.Error())
		} else if err := b.giveHandler(t, r.Event, h); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stage) giveHandler(t *thing, event string, h *npl.Handler) error {
	trait := firstHandlerTrait << slices.Index(handlerEvents, event)
	if p := s.plans.of[t]; p != nil {
		p.changed |= trait
	}
	kind, inScene := eventNamed(event)
	err := s.detail(t)
	if err == nil && !inScene {
		_, err = s.share(t)
	}
	for has, place := range t.handlerPlaces {
		if has == trait {
			(*place).Release()
			*place = h
		}
	}
	if inScene {
		s.heed(t, kind)
	}
	return err
}

// drop reports a part of a thing that cannot be restored, which its record then loses.
func (b *rebuilder) drop(t *thing, part, why string) {
	if b.droppedCount++; b.droppedCount <= maxDroppedNames {
		b.dropped = append(b.dropped, fmt.Sprintf("%s of %s (%.200s)", part, t, why))
	}
	b.mark(t.object.ID(), objectDue)
}

func (b *rebuilder) makeFields() error {
	for _, record := range b.Fields {
		if err := b.makeField(record); err != nil {
			return saved.ErrorIn(saved.FieldKeyOf(record.ID, record.Name), err)
		}
	}
	return nil
}

func (b *rebuilder) makeField(record saved.FieldRecord) error {
	var r saved.Field
	t, c := b.byID.get(record.ID), valid.Check{Err: saved.Decode(record.Data, &r)}
	saved.CheckField(&c, record.Name, r.Value)
	if c.That("field", t != nil && t.madeHere() && (len(r.Value) > 0 || r.Open)); c.Err != nil {
		return c.Err
	}
	e, err := b.share(t)
	if err != nil {
		return err
	}
	if len(e.fields) == replica.MaxFields {
		return errors.New("its object has too many")
	}
	f := sharedField{open: r.Open, saved: true, recorded: true}
	if len(r.Value) > 0 {
		f.value = r.Value
	}
	return b.holdField(e, strings.Clone(record.Name), f)
}

// link gives things their seats, puts them in the scene, and has them carry on.
func (b *rebuilder) link() error {
	for _, l := range b.linked {
		if at := l.motion.Ride; at != nil && b.byID.get(at.Mount) != nil {
			err := l.object.Sit(world.Seat{Mount: b.byID.get(at.Mount).object, Offset: at.Offset, Rotation: rotationOf(at.Rotation)})
			if err = cmp.Or(err, b.overflow()); err != nil {
				return saved.ErrorIn(saved.KeyOf(saved.MotionKey, l.object.ID()), err)
			}
		}
	}
	// Each solid that enters looks for the characters round it.
	slices.SortStableFunc(b.linked, func(x, y linkedThing) int { return cmp.Compare(x.object.Kind(), y.object.Kind()) })
	for _, l := range b.linked {
		if b.besides -= l.weigh(); l.motion.Entered {
			b.scene.Enter(l.object)
		}
		if p := b.plans.of[l.thing]; p != nil {
			p.notePose(l.thing, mountTrait)
		}
		b.giveControllers(l.thing, l.controllers)
		l.object.Resume(b.courseOf(l.motion))
		if l.motion.UnderWay() {
			b.saving.busy[l.object.ID()] = struct{}{}
		}
		if err := b.overflow(); err != nil {
			return saved.ErrorIn(saved.KeyOf(saved.MotionKey, l.object.ID()), err)
		}
	}
	b.scene.Stirred(func(*world.Object) {}) // their records say where they are
	return nil
}

func (s *Stage) giveControllers(t *thing, records []saved.Controller) {
	var list []world.Controller
	for _, r := range records {
		c := world.Controller{Kind: r.Kind, Sight: r.Sight, Distance: r.Distance, Retreat: r.Retreat, Interval: r.Interval, Points: r.Points}
		if target := s.byID.get(r.Target); target != nil {
			c.Target = target.object
		}
		list = append(list, c)
	}
	if list != nil {
		t.object.SetControllers(list)
	}
}

func (s *Stage) courseOf(m *saved.Motion) world.Course {
	c := world.Course{Flight: m.Flight, Driver: m.Ride != nil && m.Ride.Driver, Shifted: m.Shifted}
	for _, next := range m.Waypoints {
		c.Waypoints = append(c.Waypoints, world.Waypoint(next))
	}
	for _, h := range m.Habits {
		habit := world.HabitCourse{Home: h.Home, Next: h.Next}
		if h.Due != 0 {
			habit.Wait = max(0, s.onSceneClock(h.Due, world.MaxSeconds)-s.scene.Time())
		}
		c.Habits = append(c.Habits, habit)
	}
	return c
}
