package stage

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/npl"
)

// A behaviour's self is a second handle of its thing. Its methods are those that
// scripts have, run on the guest's thread and so on the guest's budgets. None that
// is listed may take or give another object, or keep a function.
var (
	plainForBehaviors = strings.Fields(`
		GetPosition GetFacing SetFacing GetRotation SetRotation GetScale SetScale GetColor SetColor
		GetHeadOnText SetHeadOnText IsTrigger SetTrigger GetPerceptiveRadius SetPerceptiveRadius
		GetSentientRadius SetSentientRadius IsAlwaysSentient SetAlwaysSentient IsSentient
		GetTransparency SetTransparency Say SetLight PlayAnimation StopAnimation GetAnimations
		ToCharacter IsWalking IsStanding GetVelocity GetSpeed SetSpeed GetJumpSpeed SetJumpSpeed
		IsFlying SetFlying IsPathfinding SetPathfinding Detach
		IsGlobal IsGhost Lend Reclaim Return GetField GetFields SetField OpenField`)
	// These would reach the vehicle of a character that is driving one.
	steeringForBehaviors = strings.Fields(`SetPosition WalkTo MoveTo QueueWalk QueueFacing QueueWait Stop Jump SetVelocity`)
	// selfProperties are read as scripts read them. The events are not among them,
	// since those hold scripts' functions.
	selfProperties = []string{"name", "id", "owner"}
)

// behaviorGlobals is all that a behaviour has of the stage.
func (s *Stage) behaviorGlobals(t *thing) []npl.Field {
	all := &s.behaviors
	if all.selfType == nil {
		all.selfType = s.group.ObjectType(s.selfMethods(), s.bind(api{
			"__index":    call.getSelfProperty,
			"__newindex": action(func(c call) { c.L.RaiseError("self has no writable field: define a global function for an event") }),
			"__tostring": call.describe,
		}))
		all.worldType = s.group.ObjectType(s.bind(api{"Time": playerCalls["Time"]}), nil)
	}
	return []npl.Field{
		{Name: "self", Value: &lua.LUserData{Value: t, Metatable: all.selfType}},
		{Name: "ParaWorld", Value: &lua.LUserData{Metatable: all.worldType}},
	}
}

func (s *Stage) selfMethods() map[string]lua.LGFunction {
	guarded := api{
		"SetTexture":   func(c call) int { c.confineAsset(2); return c.asScript() },
		"SetParticles": call.sprayForBehavior,
		"PlaySound":    call.playForBehavior,
	}
	for _, name := range plainForBehaviors {
		guarded[name] = call.asScript
	}
	for _, name := range steeringForBehaviors {
		guarded[name] = call.steerForBehavior
	}
	// These are not bound, as the script's method pays.
	methods := s.bind(api{
		"IsMaker": func(c call) int { return c.truth(c.me().madeHere()) },
		"IsOwner": func(c call) int { return c.truth(c.owns(c.me())) },
	})
	for name, method := range guarded {
		methods[name] = func(L *lua.LState) int { return method(call{s, L, name}) }
	}
	return methods
}

// asScript runs the method of the same name that scripts have.
func (c call) asScript() int {
	return c.L.GetField(&c.nothing.handle, c.name).(*lua.LFunction).GFunction(c.L)
}

func (c call) getSelfProperty() int {
	if slices.Contains(selfProperties, lua.LVAsString(c.L.Get(2))) {
		return c.getField()
	}
	return c.results(lua.LNil)
}

func (c call) steerForBehavior() int {
	if t := c.me(); t.object.Driven() != t.object {
		c.fail("%s is driving another object, which its behaviour cannot move", t)
	}
	return c.asScript()
}

// ownAsset spells the path of an asset beside the behaviour's file, so that scripts'
// methods will understand it.
func (a argument) ownAsset() lua.LValue {
	written, isText := a.value.(lua.LString)
	if !isText || written == "" {
		return a.value
	}
	address := a.behaviorOf(a.me())
	home := npl.Link{Path: address}
	if isBehaviorLink(address) {
		home, _ = npl.ParseLink(address) // or it would not be running
	}
	a.group.Charge(a.L, createCost+pathCost*int64(len(address)), 0)
	path, err := gallery.Resolve(home.Path, string(written))
	switch {
	case err != nil:
		a.fail("bad %s: %v", a.label, err)
	case isBehaviorLink(path):
		a.fail("%s is a link: a behaviour has only the assets of its own namespace", a.label)
	case home.Namespace != "" && !strings.HasPrefix(path, "builtin:"):
		path = npl.Link{Namespace: home.Namespace, Path: path}.String()
	}
	return lua.LString(path)
}

func isBehaviorLink(text string) bool {
	const scheme = "para://"
	return len(text) >= len(scheme) && strings.EqualFold(text[:len(scheme)], scheme)
}

func (c call) confineAsset(n int) {
	if given := c.arg(n, "asset"); !given.absent() {
		c.L.Replace(n, given.ownAsset())
	}
}

func (c call) sprayForBehavior() int {
	if given := c.arg(2, "options"); !given.field("texture").absent() {
		options := c.group.NewTable(c.L, 0, 0)
		c.group.Each(c.L, given.table(), func(key, value lua.LValue) { c.group.Set(c.L, options, key, value) })
		c.group.Set(c.L, options, lua.LString("texture"), given.field("texture").ownAsset())
		c.L.Replace(2, options)
	}
	return c.asScript()
}

// playForBehavior ends the oldest of the behaviour's sounds if it has too many.
func (c call) playForBehavior() int {
	b := c.behaviors.of[c.me()]
	c.confineAsset(2)
	results := c.asScript()
	// A host hears nothing, so its voices are all stopped, but players hear its loops.
	b.voices = slices.DeleteFunc(b.voices, func(v *voice) bool { return v.stopped && (c.cfg.Player || !v.Loop) })
	if len(b.voices) == maxBehaviorVoices {
		c.endBehaviorVoice(b.voices[0])
		b.voices = slices.Delete(b.voices, 0, 1)
	}
	b.voices = append(b.voices, c.L.CheckUserData(-1).Value.(*voice))
	return results
}

func (s *Stage) endBehaviorVoice(v *voice) {
	s.retune(v, true)
	v.stop()
}
