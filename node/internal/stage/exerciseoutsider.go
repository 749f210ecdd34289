package stage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
	"paranode/world"
)

// disField is the field that says what an object is in an exercise.
const disField = "dis"

// disRole is what a thing has once an exercise knows of it.
type disRole struct {
	// outsider is its ID if it is another simulation's. Such a thing is never saved, and
	// is new until its scripts have had a tick to dress it.
	outsider     pdu.ID
	outside, new bool
	// text and color are what its PDUs last gave an outsider.
	text  string
	color [3]float32
	// field is the value from which identity and hidden were read.
	field    []byte
	identity dis.Identity
	hidden   bool
}

func (t *thing) outside() bool {
	e := t.shared()
	return e != nil && e.dis != nil && e.dis.outside
}

func (t *thing) party() dis.Party {
	if t == nil {
		return dis.Party{}
	} else if t.outside() {
		return dis.Party{ID: t.shared().dis.outsider}
	}
	return dis.Party{Key: dis.Key(t.object.ID())}
}

func (s *Stage) showOutsider(b *bridge, o *dis.Outsider) {
	id := o.Heard.State.ID
	t, known := b.things[id]
	var err error
	switch {
	case o.Gone:
		s.dropOutsider(b, id)
		return
	case !known && o.Fresh:
		if t, err = s.addOutsider(o); err == nil {
			b.things[id] = t
		}
	case !known || !t.valid():
		return
	default:
		err = s.moveOutsider(t, o)
	}
	if err != nil {
		s.noticeOnce(&s.exercises.noticed.room, "some DIS entities are not shown: %v", s.explain(err))
	}
}

func (s *Stage) addOutsider(o *dis.Outsider) (*thing, error) {
	state := o.Heard.State
	t, err := s.add(world.Body{Size: uniform(1)}, "dis:"+state.ID.String())
	if err != nil {
		return nil, err
	}
	model, size := standIn(state.Type)
	e, err := s.share(t)
	if err == nil {
		e.dis = &disRole{outsider: state.ID, outside: true, new: true}
		err = cmp.Or(s.scene.Reserve(stateBytes), s.wear(t, outfit{model: model}))
	}
	if err == nil {
		s.giveBack(stateBytes) // it was only to know that there is room for its touches
		err = s.describeOutsider(t, o.Heard)
	}
	if err != nil {
		s.remove(t)
		return nil, err
	}
	t.object.SetScale(size)
	e.dis.color = t.object.Color()
	s.labelOutsider(t, state)
	t.object.SetTrigger(true)
	t.object.Place(world.Motion{Position: o.Position, Rotation: o.Rotation})
	s.heed(t, world.Collision)
	s.scene.Enter(t.object)
	s.proclaim("onappear", s.ghostNews(t)...)
	return t, nil
}

func (s *Stage) moveOutsider(t *thing, o *dis.Outsider) error {
	if role := t.shared().dis; role.new {
		role.new = false
		if !t.shared().global() {
			s.sharing.lastSerial++
			s.makeGlobal(t, replica.ID{Maker: seat.ID{Group: s.member.Self().Group}, Serial: s.sharing.lastSerial})
		}
	}
	if s.owns(t) && t.object.Mounted() == nil {
		t.object.Place(world.Motion{Position: o.Position, Rotation: o.Rotation})
	}
	if !o.Fresh {
		return nil
	}
	if s.owns(t) {
		s.labelOutsider(t, o.Heard.State)
	}
	return s.describeOutsider(t, o.Heard)
}

// labelOutsider shows its marking and its force, where no script has chosen otherwise.
func (s *Stage) labelOutsider(t *thing, state *pdu.EntityState) {
	role, o := t.shared().dis, t.object
	text, color := o.Text(), o.Color()
	if text == role.text {
		role.text = state.Marking.Text()
		o.SetText(role.text)
	}
	if color == role.color {
		o.SetColor(forceColors[sideOf(state.Force)])
		role.color = o.Color() // as the scene has rounded it
	}
	if text != o.Text() || color != o.Color() {
		s.restyled(t)
	}
}

func (s *Stage) dropOutsider(b *bridge, id pdu.ID) {
	if t := b.things[id]; t != nil && t.valid() {
		s.proclaim("ondisappear", s.ghostNews(t)...)
		s.remove(t)
	}
	delete(b.things, id)
}

// outsiderField is what scripts read of an outsider.
type outsiderField struct {
	ID         string         `json:"id"`
	Type       string         `json:"type"`
	Force      uint8          `json:"force"`
	Marking    string         `json:"marking"`
	Damage     uint8          `json:"damage"`
	Appearance pdu.Appearance `json:"appearance"`
	Parts      []outsiderPart `json:"parts,omitempty"`
}

type outsiderPart struct {
	Type  uint32  `json:"type"`
	Value float32 `json:"value"`
}

func (s *Stage) describeOutsider(t *thing, p *pdu.PDU) error {
	e, state := t.shared(), p.State
	field := outsiderField{state.ID.String(), state.Type.String(), state.Force, state.Marking.Text(), state.Appearance.Damage(), state.Appearance, nil}
	for _, parameter := range p.Parameters {
		if part, value, ok := parameter.Articulation(); ok && len(field.Parts) < maxParts && math.Abs(float64(value)) <= math.MaxFloat32 {
			field.Parts = append(field.Parts, outsiderPart{part, value})
		}
	}
	text, _ := json.Marshal([]outsiderField{field}) // as Pack has it; its numbers are finite
	if bytes.Equal(text, e.dis.field) {
		return nil
	}
	value, err := npl.BodyFromJSON(text)
	if err == nil && e.published {
		err = s.member.Entities.SetField(e.id, disField, value)
	}
	if err == nil {
		err = s.putField(t, disField, sharedField{value: value})
	}
	if err == nil {
		e.dis.field = text
		s.tellField(t, disField)
	}
	return err
}

// forceColors are for other, friendly, opposing and neutral forces.
var forceColors = [][3]float32{{0.9, 0.8, 0.25}, {0.25, 0.5, 0.95}, {0.9, 0.25, 0.2}, {0.3, 0.75, 0.35}}

// sideOf is the place in forceColors. Forces past the third take the sides in turn.
func sideOf(force uint8) int {
	if force == 0 {
		return 0
	}
	return int(force-1)%3 + 1
}

// The kinds and domains of a type that have a look or a default.
const (
	platformKind, munitionKind, lifeKind, featureKind = 1, 2, 3, 5
	landDomain, airDomain, seaDomain, underseaDomain  = 1, 2, 3, 4
)

// standIn is a shape of about the right size, until a script gives a model.
func standIn(t pdu.Type) (model string, scale mgl64.Vec3) {
	switch {
	case t.Kind == lifeKind:
		return "builtin:biped", uniform(1)
	case t.Kind == munitionKind:
		return "builtin:sphere", mgl64.Vec3{2, 0.4, 0.4}
	case t.Kind != platformKind:
		return "builtin:cylinder", uniform(2)
	case t.Domain == airDomain:
		return "builtin:sphere", mgl64.Vec3{12, 2, 7}
	case t.Domain == seaDomain || t.Domain == underseaDomain:
		return "builtin:box", mgl64.Vec3{60, 10, 10}
	}
	return "builtin:box", mgl64.Vec3{6, 2.5, 3}
}
