package stage

import (
	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/edits"
	"paranode/node/internal/stage/form"
	"paranode/npl"
	"paranode/world"
)

// aspect is one thing about an object that an edit can set: to a W, which makes it a V.
type aspect[W, V comparable] struct {
	get func(*Stage, *thing) V
	set func(*Stage, *thing, V)
	// make gives what an edit makes of the scripts' value.
	make func(s *Stage, t *thing, want W, under V) V
}

// layer is one aspect of one object.
type layer[W, V comparable] struct {
	// want is the edit that lies on it, under what scripts had made it, and left what the
	// edit did. If it is not left any more, play has changed it.
	want        edits.Maybe[W]
	under, left V
}

// lay lets play's changes stand until the edit itself is another.
func (a aspect[W, V]) lay(s *Stage, t *thing, l *layer[W, V], want edits.Maybe[W]) {
	if want == l.want {
		return
	}
	if !l.want.Set {
		l.under = a.get(s, t)
	}
	next := l.under
	if want.Set {
		next = a.make(s, t, want.V, l.under)
	}
	if next != a.get(s, t) {
		a.set(s, t, next)
	}
	l.want, l.left = want, a.get(s, t)
}

func (a aspect[W, V]) lift(s *Stage, t *thing, l *layer[W, V]) {
	if l.want.Set && a.get(s, t) == l.left {
		a.lay(s, t, l, edits.Maybe[W]{})
	}
}

// plain is an aspect that an edit sets outright.
func plain[V comparable](get func(*world.Object) V, set func(*world.Object, V)) aspect[V, V] {
	return aspect[V, V]{
		func(_ *Stage, t *thing) V { return get(t.object) }, func(_ *Stage, t *thing, v V) { set(t.object, v) },
		func(_ *Stage, _ *thing, want, _ V) V { return want },
	}
}

var (
	positionAspect = plain((*world.Object).Position, (*world.Object).SetPosition)
	scaleAspect    = plain((*world.Object).Scale, (*world.Object).SetScale)
	colorAspect    = plain((*world.Object).Color, (*world.Object).SetColor)

	facingAspect = aspect[float64, mgl64.Quat]{
		func(_ *Stage, t *thing) mgl64.Quat { return t.object.Rotation() },
		func(_ *Stage, t *thing, q mgl64.Quat) { t.object.SetRotation(q) }, faced,
	}

	// A removed object is only taken out of the scene, so scripts that hold it go on working.
	enteredAspect = aspect[bool, bool]{
		func(_ *Stage, t *thing) bool { return t.object.Entered() },
		func(s *Stage, t *thing, in bool) {
			if in {
				s.scene.Enter(t.object)
			} else {
				s.scene.Withdraw(t.object)
			}
		},
		func(_ *Stage, _ *thing, want, _ bool) bool { return want },
	}

	solidAspect = aspect[bool, solidity]{(*Stage).solidityOf, (*Stage).setSolidity, (*Stage).solidified}

	behaviorAspect = aspect[string, string]{
		(*Stage).behaviorOf, (*Stage).setBehavior, func(_ *Stage, _ *thing, want, _ string) string { return want },
	}
)

// faced turns a rotation about Y, so that a tilt stays. The object lends its arithmetic.
func faced(_ *Stage, t *thing, facing float64, under mgl64.Quat) mgl64.Quat {
	o := t.object
	if under.V[0] == 0 && under.V[2] == 0 {
		o.SetFacing(facing)
		return o.Rotation()
	}
	o.SetRotation(under)
	o.SetFacing(facing - o.Facing())
	w, y, v := o.Rotation().W, o.Rotation().V[1], under.V
	sum := func(a, b float64) float64 { return float64(w*a) + float64(y*b) }
	return mgl64.Quat{W: sum(under.W, -v[1]), V: mgl64.Vec3{sum(v[0], v[2]), sum(v[1], under.W), sum(v[2], -v[0])}}
}

// solidity is how an object collides.
type solidity struct {
	kind  world.Kind
	round bool
	shape form.Shape
	mesh  string
}

func (s *Stage) solidityOf(t *thing) solidity {
	body := t.object.Body()
	now := solidity{kind: body.Kind, round: body.Round, shape: t.more.shape}
	if t.more.collider != nil {
		now.mesh = t.more.collider.path
	}
	return now
}

func (s *Stage) setSolidity(t *thing, to solidity) {
	if mesh, err := s.takeCollider(to.mesh); err == nil {
		s.reshape(t, world.Body{Kind: to.kind, Round: to.round, Size: t.object.Body().Size}, to.shape, mesh)
	}
}

// solidified keeps the shape that a script has chosen, and otherwise goes by the model.
func (s *Stage) solidified(t *thing, solid bool, under solidity) solidity {
	switch model := s.outfitOf(t).model; {
	case under.kind == world.Character || solid == (under.kind == world.Solid):
		return under
	case !solid:
		return solidity{kind: world.Scenery}
	case model == "builtin:box" || model == "":
		return solidity{kind: world.Solid}
	case model == "builtin:cylinder":
		return solidity{kind: world.Solid, round: true, shape: form.CylinderShape}
	default:
		return solidity{kind: world.Solid, shape: form.OwnMeshShape, mesh: model}
	}
}

// clickLayer is apart from the others, since handlers must be released.
type clickLayer struct {
	want        edits.Maybe[string]
	under, left *npl.Handler
}

func (l *clickLayer) lay(s *Stage, t *thing, want edits.Maybe[string]) {
	if want == l.want {
		return
	}
	place := &t.more.handlers[world.Click]
	if l.want.Set {
		(*place).Release()
	} else {
		l.under = *place
	}
	if *place = nil; !want.Set {
		if l.under.Value() != lua.LNil {
			*place = l.under
		}
		l.under = nil
	} else if want.V != "" {
		*place, _ = s.group.RestoreHandler(npl.SavedHandler{Neuron: npl.EditsFile, Address: want.V}) // the file's call has tried it
	}
	l.want, l.left = want, *place
	s.heed(t, world.Click)
}

func (l *clickLayer) lift(s *Stage, t *thing) {
	if t.more.handlers[world.Click] == l.left {
		l.lay(s, t, edits.Maybe[string]{})
	}
}
