package tour

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

// square is a real scene that ticks as the test's clock passes.
type square struct {
	scene        *world.Scene
	player, bell *world.Object
	input        world.Input
	next         time.Time
	deaf         bool
}

func newSquare(t *testing.T) *square {
	s := &square{scene: world.NewScene(world.Options{}), next: time.Now()}
	add := func(kind world.Kind, shape string) *world.Object {
		o, err := s.scene.Create(world.Body{Kind: kind})
		if err != nil {
			t.Fatal(err)
		}
		m, _ := model.Builtin(shape)
		look := &world.Look{}
		s.scene.SetModel(look, m)
		o.SetLook(look)
		s.scene.Enter(o)
		return o
	}
	s.player, s.bell = add(world.Character, "biped"), add(world.Scenery, "sphere")
	s.scene.SetPlayer(s.player)
	s.bell.SetPosition(mgl64.Vec3{9, 0, 4})
	s.bell.SetText("Rung 0 times")
	return s
}

func (s *square) Snapshot() *world.Snapshot {
	for ; !s.next.After(time.Now()); s.next = s.next.Add(world.Tick) {
		for _, event := range s.scene.Step(s.input.Take()) {
			if event.Object == s.bell.ID() && !s.deaf {
				s.bell.SetText("Rung once")
			}
		}
	}
	return s.scene.Snapshot()
}

func (s *square) Steer(in world.Input) { s.input.Add(in) }
func (s *square) Notice() string       { return "the host is away" }

func TestTheTourWalksTurnsAndRings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSquare(t)
		before := s.bell.Position().Len()
		if err := Walk(t.Context(), s); err != nil {
			t.Fatal(err)
		}
		if gain := before - s.bell.Position().Sub(s.player.Position()).Len(); gain < 2 {
			t.Errorf("it came %v m nearer", gain)
		}
		camera := s.Snapshot().Camera
		if turned := math.Atan2(camera.Eye.Z()-camera.LookAt.Z(), camera.LookAt.X()-camera.Eye.X()); math.Abs(turned-turnAngle) > 1e-6 {
			t.Errorf("it turned by %v", turned)
		}
	})
}

func TestATourThatCannotFinishSaysWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSquare(t)
		s.deaf = true
		if err := Walk(t.Context(), s); err == nil || !strings.HasSuffix(err.Error(), "ringing the bell: gave up after 15s: the host is away") {
			t.Errorf("with a silent bell: %v", err)
		}
		s.scene.Delete(s.bell)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := Walk(ctx, s); !errors.Is(err, context.Canceled) {
			t.Errorf("when cancelled: %v", err)
		}
	})
}
