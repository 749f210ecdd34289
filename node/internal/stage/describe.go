package stage

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/stage/form"
	"paranode/world"
)

func (s *Stage) essenceOf(t *thing) form.Essence {
	o, body := t.object, t.object.Body()
	e := form.Essence{
		Name: t.name(), Model: s.outfitOf(t).model, Kind: body.Kind, Size: body.Size, Radius: body.Radius,
		Trigger: o.Trigger(), Scale: o.Scale(), Portal: s.portalOf(t), Behavior: s.behaviorOf(t),
		Clicks: !s.cfg.Player && t.handler(world.Click) != nil,
	}
	if body.Round {
		e.Shape = form.CylinderShape // it may have had no details to note that in
	} else if t.more != nil {
		if e.Shape = t.more.shape; t.more.collider != nil {
			e.Collider = t.more.collider.path
		}
	}
	if body.Kind == world.Character {
		e.Gait = form.Gait(o.Gait())
	}
	return e
}

// descriptionOf is for a thing that has a shared record.
func (s *Stage) descriptionOf(t *thing) form.Description {
	d := form.Description{Essence: s.essenceOf(t), Trim: s.trimOf(t), Seat: t.shared().seat}
	if t.shared().foreign {
		d.Essence = t.shared().essence // what a borrower changes of it is for itself alone
	} else if t == s.player {
		// Others name and label it themselves.
		player, _ := s.member.Commons.Player(s.member.Self().Node)
		if d.Essence.Name = ""; d.Trim.Text == s.cfg.Nick || d.Trim.Text == player.Nick {
			d.Trim.Text = ""
		}
	}
	return d
}

// seatingOf is zero for a thing whose mount is not global.
func (s *Stage) seatingOf(t *thing) form.Seating {
	at := t.object.Seat()
	if at.Mount == nil {
		return form.Seating{}
	}
	mount := s.byID.get(at.Mount.ID()).shared()
	if !mount.global() {
		return form.Seating{}
	}
	return form.Seating{Node: mount.id.Maker.Node, Group: mount.id.Maker.Group, Serial: mount.id.Serial, Offset: at.Offset, Rotation: partsOf(at.Rotation)}
}

// takeEssence makes a thing what a description says, but for its model.
func (s *Stage) takeEssence(t *thing, e form.Essence) error {
	mesh, err := s.takeCollider(e.Collider)
	if err != nil {
		return err
	}
	o := t.object
	s.reshape(t, world.Body{Kind: e.Kind, Size: e.Size, Radius: e.Radius}, e.Shape, mesh)
	o.SetTrigger(e.Trigger)
	if o.SetScale(e.Scale); e.Kind == world.Character {
		o.SetGait(world.Gait(e.Gait))
	}
	if !t.madeHere() {
		t.shared().essence = e
		s.unsaved(t, objectDue)
	}
	if s.portalOf(t) != e.Portal {
		s.setPortal(t, e.Portal)
	}
	if s.behaviorOf(t) != e.Behavior {
		s.setBehavior(t, e.Behavior)
	}
	return nil
}

// wear changes a thing's outfit if it differs.
func (s *Stage) wear(t *thing, worn outfit) error {
	if worn == s.outfitOf(t) {
		return nil
	}
	look, err := s.takeLook(worn)
	if err == nil {
		s.dress(t, look)
	}
	return err
}

// partsOf is a rotation as descriptions and records have it: x, y, z and w.
func partsOf(q mgl64.Quat) [4]float64 { return [4]float64{q.V[0], q.V[1], q.V[2], q.W} }

func rotationOf(parts [4]float64) mgl64.Quat {
	return mgl64.Quat{V: mgl64.Vec3(parts[:3]), W: parts[3]}
}
