package stage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/form"
	"paranode/npl"
	"paranode/world"
)

// thing is an object as scripts know it. All that most lack is in details,
// which keeps this at thingBytes.
type thing struct {
	// handle is the same every time, so scripts can compare objects and use
	// them as keys.
	handle lua.LUserData
	object *world.Object // nil for the invalid object
	more   *details
	look   lookID
	// home is the serial of the visit whose tile it belongs to, or zero.
	home uint32
}

// details is what only some things have.
type details struct {
	neuron, name string
	handlers     [len(eventNames)]*npl.Handler
	// shape is what SetCollider chose, and collider its mesh if it has one.
	collider *collider
	shared   *shared
	shape    form.Shape
	// framed says that an onframemove has been fired and has not yet run.
	framed bool
}

func (t *thing) valid() bool { return t.object != nil && !t.object.Deleted() }

func (t *thing) name() string {
	if t.more == nil {
		return ""
	}
	return t.more.name
}

func (t *thing) String() string {
	switch {
	case t.object == nil:
		return "invalid object"
	case t.name() == "":
		return fmt.Sprintf("object %d", t.object.ID())
	default:
		return fmt.Sprintf("object %q", t.name())
	}
}

// weigh is the stage's memory for a new thing of that name.
func weigh(name string) int64 {
	if name == "" {
		return thingBytes
	}
	return thingBytes + detailBytes + nameBytes + int64(len(name))
}

func (s *Stage) newThing(o *world.Object) *thing {
	t := &thing{object: o}
	t.handle = lua.LUserData{Value: t, Metatable: s.objectType}
	return t
}

// add makes an object of no neuron's and its thing, or neither.
func (s *Stage) add(body world.Body, name string) (*thing, error) {
	return s.addAs(s.scene.LastID()+1, body, "", name)
}

func (s *Stage) addAs(id world.ID, body world.Body, neuron, name string) (*thing, error) {
	o, err := s.scene.CreateAs(id, body)
	if err != nil {
		return nil, err
	}
	if err := s.scene.Reserve(weigh(name) + s.byID.cost(o.ID())); err != nil {
		s.scene.Delete(o)
		return nil, err
	}
	t := s.newThing(o)
	s.byID.add(o.ID(), t)
	if name != "" {
		// A name may be a slice of a huge string, which must not be kept alive.
		name = strings.Clone(name)
		t.more = &details{neuron: neuron, name: name}
		s.byName[name] = append(s.byName[name], t)
		s.edits.due = s.edits.due || s.edits.wanted[t.key()]
	}
	return t, nil
}

// detail gives a thing its details if it has none.
func (s *Stage) detail(t *thing) error {
	if t.more != nil {
		return nil
	}
	err := s.scene.Reserve(detailBytes)
	if err == nil {
		t.more = &details{}
	}
	return err
}

func (s *Stage) remove(t *thing) {
	s.stopAction(t, "stopped")
	s.setBehavior(t, "")
	s.setPortal(t, "")
	s.unshare(t)
	s.dropPlan(t)
	s.scene.Delete(t.object)
	s.unsave(t)
	s.dress(t, noLook)
	s.spray(t, spray{})
	name := t.name()
	s.giveBack(weigh(name) + s.byID.remove(t.object.ID()))
	if t.more == nil {
		return
	}
	for _, handler := range t.more.handlers {
		handler.Release()
	}
	s.dropCollider(t.more.collider)
	if *t.more = (details{name: name}); name == "" {
		s.giveBack(detailBytes)
	} else if rest := slices.DeleteFunc(s.byName[name], func(other *thing) bool { return other == t }); len(rest) > 0 {
		s.byName[name] = slices.Clone(rest) // with no room for those that have gone
	} else {
		delete(s.byName, name)
	}
}

// own is the running neuron's object of that name, or nil.
func (c call) own(name string) *thing {
	namesakes, neuron := c.byName[name], c.group.Current()
	c.group.Charge(c.L, int64(len(namesakes)), 0)
	for _, t := range namesakes {
		if t.more.neuron == neuron {
			return t
		}
	}
	return nil
}

// valueOf is an object's handle, or nil for none and for one that was deleted.
func (s *Stage) valueOf(o *world.Object) lua.LValue {
	if o == nil || o.Deleted() {
		return lua.LNil
	}
	return &s.byID.get(o.ID()).handle
}

// anyThing reads an object, valid or not.
func (a argument) anyThing() *thing {
	t, ok := a.userdata().(*thing)
	if !ok && a.label == "self" {
		a.fail("self is not an object: call it with a colon, as in obj:%s(...)", a.name)
	} else if !ok {
		a.fail("%s must be an object, not %s", a.label, a.value.Type())
	}
	return t
}

// thing reads an object that is in being.
func (a argument) thing() *thing {
	t := a.anyThing()
	if t.object == nil {
		a.fail("%s is an invalid object: check it with IsValid first", a.label)
	} else if !t.valid() {
		a.fail("%s is %s, which was deleted", a.label, t)
	}
	return t
}

func (a argument) object() *world.Object { return a.thing().object }

func (c call) me() *thing { return c.arg(1, "self").thing() }

func (c call) self() *world.Object { return c.me().object }

func olderThing(a, b *thing) int { return cmp.Compare(a.object.ID(), b.object.ID()) }
