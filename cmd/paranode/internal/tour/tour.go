package tour

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

const (
	bellText = "Rung" // how the text above the bell starts

	walkTicks = 30
	turnTicks = 30
	turnAngle = 0.25
	// armsLength is as near to the bell as the tour goes.
	armsLength = 4.0
	// lagTicks is how long input may take to show in a snapshot.
	lagTicks = 2

	// patience bounds each wait. It is longer than a script waits for a reply.
	patience = 15 * time.Second
)

// Game is a world being played.
type Game interface {
	// Snapshot is the latest, or nil before the first.
	Snapshot() *world.Snapshot
	Steer(world.Input)
	// Notice is the latest error or state of loading, or "".
	Notice() string
}

// Walk goes a few steps towards the bell, turns the camera, clicks the bell
// and waits for the count above it to change.
func Walk(ctx context.Context, game Game) error {
	t := &tourist{game: game}
	defer game.Steer(world.Input{})
	for _, leg := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"looking for the bell", t.find},
		{"walking to the bell", t.approach},
		{"turning the camera", t.turn},
		{"ringing the bell", t.ring},
	} {
		if err := leg.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", leg.name, err)
		}
	}
	return nil
}

type tourist struct {
	game Game
	seen *world.Snapshot
	bell world.Visible
}

// until waits for a snapshot that has the bell in it and meets a condition.
func (t *tourist) until(ctx context.Context, done func() bool) error {
	poll, deadline := time.NewTicker(world.Tick/4), time.After(patience)
	defer poll.Stop()
	for !t.look() || !done() {
		select {
		case <-poll.C:
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline:
			if notice := t.game.Notice(); notice != "" {
				return fmt.Errorf("gave up after %v: %s", patience, notice)
			}
			return fmt.Errorf("gave up after %v", patience)
		}
	}
	return nil
}

func (t *tourist) look() (found bool) {
	if t.seen = t.game.Snapshot(); t.seen == nil {
		return false
	}
	for object := range t.seen.Objects() {
		if strings.HasPrefix(object.Text, bellText) && object.Model != nil {
			t.bell = *object
			return true
		}
	}
	return false
}

// steer gives an input, and waits for that many ticks.
func (t *tourist) steer(ctx context.Context, in world.Input, ticks uint64) error {
	end := t.seen.Tick + ticks
	t.game.Steer(in)
	return t.until(ctx, func() bool { return t.seen.Tick >= end })
}

func (t *tourist) find(ctx context.Context) error {
	return t.until(ctx, func() bool { return true })
}

func (t *tourist) approach(ctx context.Context) error {
	for end := t.seen.Tick + walkTicks; t.seen.Tick < end; {
		camera := t.seen.Camera
		way := t.bell.Position.Sub(camera.LookAt)
		if way.Len() < armsLength {
			break
		}
		gaze := camera.LookAt.Sub(camera.Eye)
		sin, cos := math.Sincos(math.Atan2(way.Z(), way.X()) - math.Atan2(gaze.Z(), gaze.X()))
		if err := t.steer(ctx, world.Input{Forward: cos, Right: sin}, 1); err != nil {
			return err
		}
	}
	return nil
}

func (t *tourist) turn(ctx context.Context) error {
	for range turnTicks {
		if err := t.steer(ctx, world.Input{Yaw: turnAngle / turnTicks}, 1); err != nil {
			return err
		}
	}
	return t.steer(ctx, world.Input{}, lagTicks)
}

func (t *tourist) ring(ctx context.Context) error {
	before := t.bell.Text
	var ray world.Ray
	inSight := func() (ok bool) {
		ray, ok = aim(t.seen, t.bell)
		return ok
	}
	if err := t.until(ctx, inSight); err != nil {
		return fmt.Errorf("something hides it: %w", err)
	}
	t.game.Steer(world.Input{Clicks: []world.Ray{ray}})
	return t.until(ctx, func() bool { return t.bell.Text != before })
}

// aim finds a line of sight to some part of an object, trying the points of
// its upright axis from the top down: the top is least likely to be hidden.
func aim(seen *world.Snapshot, target world.Visible) (world.Ray, bool) {
	const tries = 16
	low, high := target.Model.Min[1], target.Model.Max[1]
	for i := tries - 1; i > 0; i-- {
		height := (low + (high-low)*float64(i)/tries) * target.Scale.Y()
		point := target.Position.Add(mgl64.Vec3{0, height, 0})
		ray := world.Ray{Origin: seen.Camera.Eye, Direction: point.Sub(seen.Camera.Eye).Normalize()}
		if seen.Pick(ray) == target.ID {
			return ray, true
		}
	}
	return world.Ray{}, false
}
