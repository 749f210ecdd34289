package stage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
	"paranode/npl"
	"paranode/world"
)

// reportEntities tells each exercise of the world's avatars and global objects. It goes
// by the table, which knows the velocity of what scripts move too.
func (s *Stage) reportEntities() {
	for id, t := range s.sharing.things {
		entity, known := s.member.Entities.Get(id)
		if !known || t.outside() {
			continue
		}
		role := s.roleOf(t)
		if role.hidden {
			continue
		}
		lasting := func() string { return fmt.Sprint(id.Maker.Node, id.Maker.Group, id.Serial) }
		pose := dis.Pose{Position: entity.Motion.Position, Velocity: entity.Motion.Velocity, Rotation: entity.Motion.Rotation}
		for _, b := range s.exercises.bridges {
			b.Report(dis.Key(t.object.ID()), lasting, role.identity, pose)
		}
	}
}

// roleOf reads a thing's field when that has changed.
func (s *Stage) roleOf(t *thing) *disRole {
	e, field := t.shared(), s.fieldOf(t, disField)
	if e.dis != nil && bytes.Equal(field, e.dis.field) {
		return e.dis
	}
	e.dis = &disRole{field: field, identity: s.plainIdentity(t)}
	if err := e.dis.read(field); err != nil {
		s.noticeOnce(&s.exercises.noticed.field, "the field dis of %s is ignored: %v", t, err)
	}
	return e.dis
}

func (s *Stage) plainIdentity(t *thing) dis.Identity {
	name, kind := t.name(), uint8(featureKind)
	if player, known := s.member.Commons.Player(s.playerOf(t)); known {
		name = player.Nick
	}
	if t.object.Kind() == world.Character {
		kind = lifeKind
	}
	return dis.Identity{Type: pdu.Type{Kind: kind, Domain: landDomain}, Marking: pdu.NewMarking(name)}
}

func (r *disRole) read(field []byte) error {
	if field == nil {
		return nil
	}
	text, _ := npl.BodyToJSON(field) // or else the decoder fails
	var packed [1]struct {
		Type, Marking string
		Force, Damage uint8
		Hidden        bool
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&packed); err != nil {
		return fmt.Errorf("it may have type and marking (texts), force and damage (small whole numbers) and hidden: %.100s", strings.TrimPrefix(err.Error(), "json: "))
	}
	given := packed[0]
	kind, err := pdu.ParseType(cmp.Or(given.Type, r.identity.Type.String()))
	if err != nil {
		return err
	}
	if given.Marking != "" {
		r.identity.Marking = pdu.NewMarking(given.Marking)
	}
	r.identity.Type, r.identity.Force, r.identity.Damage, r.hidden = kind, given.Force, given.Damage, given.Hidden
	return nil
}
