package stage

import (
	"cmp"

	"paranode/node/internal/stage/form"
	"paranode/world"
)

// getterTraits are what a top level may read and build on, as in x + 1. Until it has set
// one again it reads the default, as it did the first time.
var getterTraits = map[string]traits{
	"GetPosition": placeTrait, "GetFacing": turnTrait, "GetRotation": turnTrait, "GetScale": scaleTrait, "GetColor": colorTrait,
	"GetHeadOnText": textTrait, "IsTrigger": triggerTrait, "GetTransparency": transparencyTrait,
	"GetSpeed": speedTrait, "GetJumpSpeed": jumpSpeedTrait, "GetHeight": heightTrait, "GetStepHeight": stepHeightTrait,
	"GetSlopeLimit": slopeLimitTrait, "IsFlying": flyingTrait, "IsPathfinding": pathfindingTrait,
}

const (
	gaitTraits   = speedTrait | jumpSpeedTrait | heightTrait | stepHeightTrait | slopeLimitTrait | flyingTrait | pathfindingTrait
	effectTraits = transparencyTrait | bubbleTrait | lightTrait | particlesTrait | animationTrait
)

// resetDropped gives those of some traits their defaults that top levels have stopped setting.
func (s *Stage) resetDropped(t *thing, among traits) {
	p := s.plans.of[t]
	if p == nil || p.dropped()&among == 0 {
		return
	}
	what := p.dropped() & among &^ s.withheld(t, p)
	p.former &^= what
	for i, restarting := range restartingCalls {
		if p.calls != nil && what&restarting.trait != 0 {
			p.calls[i] = 0
		}
	}
	s.resetHandlers(t, what)
	if what &= lastingTraits; what != 0 {
		if what&actionTrait != 0 {
			s.stopAction(t, "stopped")
		}
		s.resetPose(t, p, what)
		s.resetLooks(t, what)
		s.resetBody(t, p, what)
		s.resetHabits(t, p, what)
		s.resetEffects(t, what)
		s.restyled(t)
		s.touched(t)
	}
}

func (s *Stage) resetPose(t *thing, p *plan, what traits) {
	o := t.object
	if seat := o.Seat(); what&mountTrait != 0 && seat.Mount != nil {
		if o.Detach(); t != s.player {
			o.SetRotation(seat.Rotation)
			what |= (placeTrait | enteredTrait) &^ p.given &^ p.changed
			p.former |= enteredTrait // in case it is not seated again
		}
		p.notePose(t, mountTrait)
	}
	if t == s.player || o.Mounted() != nil {
		return
	}
	if what&placeTrait != 0 {
		o.SetPosition([3]float64{})
	}
	if what&turnTrait != 0 {
		o.SetFacing(0)
	}
	p.notePose(t, what&^mountTrait)
	// One that play has put down entered with its mount.
	if what&enteredTrait != 0 && !s.plans.reloading && s.changed(t)&mountTrait == 0 {
		s.scene.Withdraw(o)
	}
}

func (s *Stage) resetLooks(t *thing, what traits) {
	o, color, text := t.object, white, ""
	if t == s.player {
		color, text = avatarColor, cmp.Or(s.company.label, s.cfg.Nick)
	}
	if what&scaleTrait != 0 {
		o.SetScale(uniform(1))
	}
	if what&colorTrait != 0 {
		o.SetColor(color)
	}
	if what&textTrait != 0 {
		o.SetText(text)
	}
	if what&modelTrait != 0 && t == s.player {
		_ = s.wear(t, outfit{model: form.AvatarModel}) // with no room it keeps what it has
	}
	if worn := s.outfitOf(t); what&textureTrait != 0 && worn.texture != "" {
		if plain, err := s.takeLook(outfit{model: worn.model}); err == nil {
			s.dress(t, plain)
		}
	}
}

func (s *Stage) resetBody(t *thing, p *plan, what traits) {
	o := t.object
	if what&colliderTrait != 0 && o.Kind() != world.Character {
		body := world.Body{Size: o.Body().Size}
		if p.solid {
			body.Kind = world.Solid
		}
		s.reshape(t, body, form.AsCreated, nil)
	}
	if what&triggerTrait != 0 && o.Trigger() {
		o.SetTrigger(false)
	}
	if what&portalTrait != 0 {
		s.setPortal(t, "")
	}
	if what&behaviorTrait != 0 {
		s.setBehavior(t, "")
	}
	if what&globalTrait != 0 && t != s.player && t.shared().global() {
		s.makeLocal(t)
	}
}

func (s *Stage) resetHabits(t *thing, p *plan, what traits) {
	o, kept := t.object, p.given|p.changed
	if what&perceptionTrait != 0 && o.PerceptiveRadius() > 0 {
		o.SetPerceptiveRadius(0)
	}
	switch _, dozes := o.SentientRadius(); {
	case !dozes || what&(sentienceTrait|alwaysSentientTrait) == 0:
	case kept&sentienceTrait != 0:
		o.SetAlwaysSentient(false)
	case kept&alwaysSentientTrait != 0:
		o.SetSentientRadius(world.DefaultSentientRadius)
	default:
		o.DropSentientRadius()
	}
	if o.Kind() != world.Character {
		return
	}
	if what&controllersTrait != 0 {
		o.SetControllers(nil)
	}
	if what&walkTrait != 0 {
		o.Stop()
	}
	if g, usual := o.Gait(), world.DefaultGait(); what&gaitTraits != 0 {
		takeIf(what&speedTrait, &g.Speed, usual.Speed)
		takeIf(what&jumpSpeedTrait, &g.JumpSpeed, usual.JumpSpeed)
		takeIf(what&heightTrait, &g.Height, usual.Height)
		takeIf(what&stepHeightTrait, &g.StepHeight, usual.StepHeight)
		takeIf(what&slopeLimitTrait, &g.SlopeLimit, usual.SlopeLimit)
		takeIf(what&flyingTrait, &g.Flying, usual.Flying)
		takeIf(what&pathfindingTrait, &g.Straight, usual.Straight)
		o.SetGait(g)
	}
}

func takeIf[T any](what traits, field *T, value T) {
	if what != 0 {
		*field = value
	}
}

func (s *Stage) resetEffects(t *thing, what traits) {
	e, none := t.object.Effects(), world.Effects{}
	if what&effectTraits == 0 || e == none {
		return
	}
	takeIf(what&transparencyTrait, &e.Transparency, 0)
	takeIf(what&lightTrait, &e.Light, none.Light)
	if what&bubbleTrait != 0 {
		e.Bubble, e.Hushed = "", 0
	}
	if what&particlesTrait != 0 {
		e.Emitter = none.Emitter
		s.spray(t, spray{})
	}
	if what&animationTrait != 0 {
		e.Animation, e.Former, e.Changed, e.Fade = none.Animation, none.Former, 0, 0
	}
	t.object.SetEffects(e)
}

func (s *Stage) resetHandlers(t *thing, what traits) {
	for trait, place := range t.handlerPlaces {
		if what&trait != 0 {
			(*place).Release()
			*place = nil
		}
	}
	for kind := world.Click; int(kind) < len(eventNames); kind++ {
		if what&handlerTrait(kind) != 0 {
			s.heed(t, kind)
			s.restyled(t)
		}
	}
}
