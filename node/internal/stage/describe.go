package stage

import (
	"github.com/fxamacker/cbor/v2"
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
	"paranode/world"
)

// description is an entity's Look: all that another scene needs to make a ghost of
// it. Its keys, and those of its parts, are for ever.
type description struct {
	Essence essence `cbor:"1,keyasint"`
	Trim    trim    `cbor:"2,keyasint"`
	Seat    seating `cbor:"3,keyasint,omitzero"`
}

// essence is what only the maker decides.
type essence struct {
	Name     string     `cbor:"1,keyasint,omitzero"`
	Model    string     `cbor:"2,keyasint,omitzero"`
	Kind     world.Kind `cbor:"3,keyasint,omitzero"`
	Size     mgl64.Vec3 `cbor:"4,keyasint,omitzero"`
	Radius   float64    `cbor:"5,keyasint,omitzero"`
	Shape    shape      `cbor:"6,keyasint,omitzero"`
	Collider string     `cbor:"7,keyasint,omitzero"`
	Trigger  bool       `cbor:"8,keyasint,omitzero"`
	Scale    mgl64.Vec3 `cbor:"9,keyasint"`
	Gait     sharedGait `cbor:"10,keyasint,omitzero"`
	Portal   string     `cbor:"11,keyasint,omitzero"`
	Behavior string     `cbor:"12,keyasint,omitzero"`
	// Clicks says that the maker wants to hear of them.
	Clicks bool `cbor:"13,keyasint,omitzero"`
}

// sharedGait is a world.Gait.
type sharedGait struct {
	Speed      float64 `cbor:"1,keyasint"`
	JumpSpeed  float64 `cbor:"2,keyasint"`
	Height     float64 `cbor:"3,keyasint"`
	StepHeight float64 `cbor:"4,keyasint"`
	SlopeLimit float64 `cbor:"5,keyasint"`
	Flying     bool    `cbor:"6,keyasint,omitzero"`
	Straight   bool    `cbor:"7,keyasint,omitzero"`
}

// seating is where a thing rides on another entity. The zero value is nowhere.
type seating struct {
	Node     string     `cbor:"1,keyasint,omitzero"`
	Group    string     `cbor:"2,keyasint,omitzero"`
	Serial   uint64     `cbor:"3,keyasint,omitzero"`
	Offset   mgl64.Vec3 `cbor:"4,keyasint,omitzero"`
	Rotation [4]float64 `cbor:"5,keyasint"` // x, y, z and w
}

func (at seating) mount() replica.ID {
	return replica.ID{Maker: seat.ID{Node: at.Node, Group: at.Group}, Serial: at.Serial}
}

// Names, paths and texts need not be UTF-8. The options are valid.
var (
	lookEncoding, _ = cbor.EncOptions{ShortestFloat: cbor.ShortestFloat16, Sort: cbor.SortCoreDeterministic}.EncMode()
	lookDecoding, _ = cbor.DecOptions{
		MaxNestedLevels: 8, MaxArrayElements: 64, MaxMapPairs: 64,
		IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden, UTF8: cbor.UTF8DecodeInvalid,
	}.DecMode()
)

func (d *description) encode() []byte {
	look, _ := lookEncoding.Marshal(d) // every description can be encoded
	return look
}

func (s *Stage) essenceOf(t *thing) essence {
	o, body := t.object, t.object.Body()
	e := essence{
		Name: t.name(), Model: s.outfitOf(t).model, Kind: body.Kind, Size: body.Size, Radius: body.Radius,
		Trigger: o.Trigger(), Scale: o.Scale(), Portal: s.portalOf(t), Behavior: s.behaviorOf(t),
		Clicks: !s.cfg.Player && t.handler(world.Click) != nil,
	}
	if body.Round {
		e.Shape = cylinderShape // it may have had no details to note that in
	} else if t.more != nil {
		if e.Shape = t.more.shape; t.more.collider != nil {
			e.Collider = t.more.collider.path
		}
	}
	if body.Kind == world.Character {
		e.Gait = sharedGait(o.Gait())
	}
	return e
}

// descriptionOf is for a thing that has a shared record.
func (s *Stage) descriptionOf(t *thing) description {
	d := description{s.essenceOf(t), s.trimOf(t), t.shared().seat}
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
func (s *Stage) seatingOf(t *thing) seating {
	at := t.object.Seat()
	if at.Mount == nil {
		return seating{}
	}
	mount := s.byID.get(at.Mount.ID()).shared()
	if !mount.global() {
		return seating{}
	}
	return seating{mount.id.Maker.Node, mount.id.Maker.Group, mount.id.Serial, at.Offset, partsOf(at.Rotation)}
}

// takeEssence makes a thing what a description says, but for its model.
func (s *Stage) takeEssence(t *thing, e essence) error {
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
