package stage

import (
	"paranode/npl"
	"paranode/world"
)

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

	actionTrait
	// modelTrait is the avatar's, which no call creates.
	modelTrait

	// The upper bits are one for each handler, and do not outlast a start.
	firstHandlerTrait traits = 1 << 48
	lastingTraits            = firstHandlerTrait - 1
	allTraits                = ^traits(0)
)

func handlerTrait(kind world.EventKind) traits { return firstHandlerTrait << kind }

const (
	onFieldTrait = firstHandlerTrait << len(eventNames)
	onOwnerTrait = onFieldTrait << 1
)

// handlerPlaces gives where a thing keeps each of its handlers.
func (t *thing) handlerPlaces(yield func(traits, **npl.Handler) bool) {
	if t.more == nil {
		return
	}
	for kind := range t.more.handlers {
		if !yield(firstHandlerTrait<<kind, &t.more.handlers[kind]) {
			return
		}
	}
	if e := t.shared(); e != nil && yield(onFieldTrait, &e.onField) {
		yield(onOwnerTrait, &e.onOwner)
	}
}

// handled is the events for which a thing has handlers.
func (t *thing) handled() (what traits) {
	for trait, place := range t.handlerPlaces {
		if *place != nil {
			what |= trait
		}
	}
	return what
}

// methodTraits says what each method of an object changes. The others only read.
var methodTraits = map[string]traits{
	"SetPosition": placeTrait, "SetFacing": turnTrait, "SetRotation": turnTrait, "SetScale": scaleTrait,
	"SetColor": colorTrait, "SetTexture": textureTrait, "SetModel": modelTrait, "SetHeadOnText": textTrait,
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
