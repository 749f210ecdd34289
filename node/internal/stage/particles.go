package stage

import (
	"math"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// setParticles takes (self, options).
func (c call) setParticles(e *world.Effects) {
	t, a, now := c.me(), c.arg(2, "options"), c.scene.Time()
	if a.absent() {
		// Those in the air live out their time.
		e.Emitter.Stop = min(e.Emitter.Stop, now)
		return
	}
	a = a.options("rate", "burst", "seconds", "life", "offset", "radius", "velocity", "spread", "acceleration",
		"size", "endsize", "color", "endcolor", "alpha", "endalpha", "texture", "glow")
	p := world.Emitter{
		Start: now, Stop: now + a.field("seconds").numberOr(math.MaxFloat32, valid.Durations),
		Life:   a.field("life").numberOr(1, valid.Span{1.0 / world.TickRate, valid.MaxParticleLife}),
		Offset: a.field("offset").nearby(), Velocity: a.field("velocity").nearby(), Acceleration: a.field("acceleration").nearby(),
		Radius: a.field("radius").numberOr(0, valid.Sizes), Spread: a.field("spread").numberOr(1, valid.Sizes), Glow: a.field("glow").flag(false),
	}
	if burst := a.field("burst"); burst.absent() {
		p.Rate = 20
	} else {
		p.Burst = int(burst.whole(valid.Span{0, valid.MaxBurst}))
	}
	p.Rate = a.field("rate").numberOr(p.Rate, valid.Span{0, valid.MaxParticleRate})
	p.Size[0] = a.field("size").numberOr(0.3, valid.Sizes)
	p.Size[1] = a.field("endsize").numberOr(p.Size[0], valid.Sizes)
	born, share := a.field("color").color(white), valid.Span{0, 1}
	dying := a.field("endcolor").color(born)
	p.Color[0] = [4]float32{born[0], born[1], born[2], float32(a.field("alpha").numberOr(1, share))}
	p.Color[1] = [4]float32{dying[0], dying[1], dying[2], float32(a.field("endalpha").numberOr(0, share))}
	path := a.field("texture").asset(gallery.Texture)
	picture, err := c.hold(gallery.Texture, path)
	c.must(err)
	c.spray(t, spray{path, picture})
	p.Texture = textureOf(picture)
	e.Emitter = p
}

// spray is the picture of a thing's particles. A host keeps only its path.
type spray struct {
	path    string
	picture *gallery.Asset
}

// spray has a thing hold its particles' picture, or none.
func (s *Stage) spray(t *thing, held spray) {
	s.sprays[t].picture.Release()
	if delete(s.sprays, t); held.path != "" {
		s.sprays[t] = held
	}
}

// dropSpentSprays lets go of the pictures of emitters that the scene has dropped.
func (s *Stage) dropSpentSprays() {
	for t := range s.sprays {
		if t.object.Effects().Emitter.Life == 0 {
			s.spray(t, spray{})
		}
	}
}

func (s *Stage) refreshSprays() {
	for t, held := range s.sprays {
		e := t.object.Effects()
		e.Emitter.Texture = textureOf(held.picture)
		t.object.SetEffects(e)
	}
}
