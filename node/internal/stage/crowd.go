package stage

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/stage/form"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// crowdFigures stand in for characters that are too far away to be sent singly. They
// have no things, so no script can come by one.
type crowdFigures struct {
	figures []*world.Object
	look    lookID
}

func (c call) getCrowds() int {
	return c.results(listOf(c, c.member.Entities.Crowds(), func(crowd replica.Crowd) lua.LValue {
		c.group.Charge(c.L, resultCost, 0)
		return c.record(withPoint(crowd.Centre, numberField("radius", crowd.Radius), numberField("count", float64(crowd.Count)))...)
	}))
}

func (s *Stage) showCrowds() {
	if s.cfg.Player {
		s.standIn(s.member.Entities.Crowds())
	}
}

// standIn has as many figures as the crowds need and the scene has room for.
func (s *Stage) standIn(crowds []replica.Crowd) {
	f, used := &s.sharing.crowds, 0
	each := min(figuresInCrowd, max(1, maxFigures/max(1, len(crowds))))
	for _, crowd := range crowds {
		if !valid.Coordinates.Holds(reckon.Length(crowd.Centre)) || !valid.Sizes.Holds(crowd.Radius) {
			continue
		}
		for i := 0; i < min(crowd.Count, each) && used < maxFigures && (used < len(f.figures) || s.addFigure()); i++ {
			s.poseFigure(f.figures[used], crowd, i)
			used++
		}
	}
	for _, o := range f.figures[used:] {
		s.scene.Delete(o)
	}
	clear(f.figures[used:])
	if f.figures = f.figures[:used]; used == 0 {
		s.dropLook(f.look)
		f.look = noLook
	}
}

func (s *Stage) addFigure() bool {
	f := &s.sharing.crowds
	if f.look == noLook {
		if f.look, _ = s.takeLook(outfit{model: form.AvatarModel}); f.look == noLook {
			return false
		}
	}
	o, err := s.scene.Create(world.Body{})
	if err != nil {
		return false
	}
	o.SetRole(world.Figure)
	o.SetLook(&s.wardrobe.looks[f.look].Look)
	o.SetColor([3]float32{0.45, 0.5, 0.6})
	s.scene.Enter(o)
	f.figures = append(f.figures, o)
	return true
}

// poseFigure puts the nth of a crowd's figures in the square within its circle.
func (s *Stage) poseFigure(o *world.Object, crowd replica.Crowd, n int) {
	// Steps by the powers of the plastic number's inverse cover a square evenly.
	const stepX, stepZ, diagonal = 0.7548776662466927, 0.5698402909980532, math.Sqrt2
	side := float64(max(crowd.Radius, 1) * diagonal)
	along := func(step float64) float64 {
		at := float64(step*float64(n)) + 0.5
		return float64((at - math.Floor(at) - 0.5) * side)
	}
	p := crowd.Centre.Add(mgl64.Vec3{along(stepX), 0, along(stepZ)})
	// On a slope they follow the ground, and on an upper floor they do not.
	if ground, known := s.scene.GroundAt(p[0], p[2]); known {
		if middle, _ := s.scene.GroundAt(crowd.Centre[0], crowd.Centre[2]); crowd.Centre[1] < middle+2 || p[1] < ground {
			p[1] = ground
		}
	}
	o.SetPosition(p)
	o.SetFacing(float64(n) * 2.4)
}
