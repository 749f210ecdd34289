package stage

import "paranode/world"

// traits is a set of what can be changed about a thing. Checkpoints keep the bits, so
// new ones go at the end.
type traits uint64

const (
	placeTrait traits = 1 << iota
	turnTrait
	scaleTrait
	colorTrait
	// bodyTrait is the model, the kind and the size, which creation gives.
	bodyTrait
	textureTrait
	textTrait
	colliderTrait
	triggerTrait
	mountTrait
	enteredTrait
	perceptionTrait
	sentienceTrait
	alwaysSentientTrait
	// walkTrait is the waypoints and the velocity.
	walkTrait
	speedTrait
	jumpSpeedTrait
	heightTrait
	stepHeightTrait
	slopeLimitTrait
	flyingTrait
	pathfindingTrait
	controllersTrait
	transparencyTrait
	bubbleTrait
	lightTrait
	particlesTrait
	animationTrait
	behaviorTrait
	portalTrait
	globalTrait
	loanTrait
	homeTrait

	// Fields and sounds are told apart elsewhere: these two only say that one has changed.
	fieldsTrait
	soundsTrait

	// The upper bits are one for each handler, and do not outlast a start.
	firstHandlerTrait traits = 1 << 48
	lastingTraits            = firstHandlerTrait - 1
	allTraits                = ^traits(0)
)

func handlerTrait(kind world.EventKind) traits { return firstHandlerTrait << kind }

// methodTraits says what each method of an object changes. The others only read.
var methodTraits = map[string]traits{
	"SetPosition": placeTrait, "SetFacing": turnTrait, "SetRotation": turnTrait, "SetScale": scaleTrait,
	"SetColor": colorTrait, "SetTexture": textureTrait, "SetHeadOnText": textTrait,
	"SetCollider": colliderTrait, "SetTrigger": triggerTrait, "Keep": homeTrait,
	"AttachTo": mountTrait, "Detach": mountTrait, "Mount": mountTrait, "Dismount": mountTrait,
	"SetPerceptiveRadius": perceptionTrait, "SetSentientRadius": sentienceTrait, "SetAlwaysSentient": alwaysSentientTrait,

	"WalkTo": walkTrait, "MoveTo": walkTrait, "QueueWalk": walkTrait, "QueueFacing": walkTrait, "QueueWait": walkTrait,
	"Stop": walkTrait, "Jump": walkTrait, "SetVelocity": walkTrait,
	"SetSpeed": speedTrait, "SetJumpSpeed": jumpSpeedTrait, "SetHeight": heightTrait, "SetStepHeight": stepHeightTrait,
	"SetSlopeLimit": slopeLimitTrait, "SetFlying": flyingTrait, "SetPathfinding": pathfindingTrait,
	"SetController": controllersTrait, "AddController": controllersTrait,

	"SetTransparency": transparencyTrait, "Say": bubbleTrait, "SetLight": lightTrait, "SetParticles": particlesTrait,
	"PlayAnimation": animationTrait, "StopAnimation": animationTrait, "PlaySound": soundsTrait,

	"SetBehavior": behaviorTrait, "SetPortal": portalTrait, "SetGlobal": globalTrait,
	"Lend": loanTrait, "Reclaim": loanTrait, "Return": loanTrait, "SetField": fieldsTrait, "OpenField": fieldsTrait,
}

// tracing joins tables of objects' methods, and has those that change something say so.
func tracing(tables ...api) api {
	all := api{}
	for _, methods := range tables {
		for name, method := range methods {
			all[name] = method
			if what := methodTraits[name]; what != 0 {
				all[name] = func(c call) (results int) {
					c.change(c.me(), what, func() { results = method(c) })
					return results
				}
			}
		}
	}
	return all
}

// change is the way of every change that a script makes to a thing. It is left out if
// a top level is running again and play has changed the same.
func (c call) change(t *thing, what traits, do func()) {
	if c.refilling(t, what) {
		return
	}
	file, again := c.loading()
	if file == "" {
		do()
		c.played(t, what)
		return
	}
	p := c.planFor(t)
	if p.given |= what; again && c.changed(t)&what&^(fieldsTrait|soundsTrait) != 0 {
		return
	}
	do()
	if p.changed &^= what; what&(placeTrait|turnTrait|mountTrait) != 0 {
		p.notePose(t, what)
	}
	c.touched(t)
}

// played notes that an activation or a behaviour has changed a thing.
func (s *Stage) played(t *thing, what traits) {
	if p := s.plans.of[t]; p != nil {
		p.changed |= what
	}
	s.touched(t)
}

// changed is what activations and the simulation have changed about a thing. Of one that
// an activation made, that is everything.
func (s *Stage) changed(t *thing) traits {
	p := s.plans.of[t]
	if p == nil {
		return allTraits
	}
	return p.changed | p.drift(t)
}
