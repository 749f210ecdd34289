package viewer

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/ui"
)

func TestTheDecksKeys(t *testing.T) {
	k := deck{projector: &Projector{}, last: 60 * world.TickRate, speed: 1}
	for i, step := range []struct {
		key  ui.Key
		want string
	}{
		{"", "0:01 / 1:00"}, {"right", "0:07 / 1:00"}, {"up", "0:08 / 1:00    2×"}, {"space", "0:10.000 / 1:00    paused    2×"},
		{"down", "0:10.000 / 1:00    paused"}, {"comma", "0:09.975 / 1:00    paused"}, {"mouseleft", "0:15.000 / 1:00    paused"},
		{"d", "0:15.000 / 1:00    paused    camera at 0.0,0.0,2.0"}, {"c", "0:15.000 / 1:00    paused"},
		{"end", "1:00.000 / 1:00    paused"}, {"space", "0:00 / 1:00"}, {"left", "0:00 / 1:00"},
	} {
		d := &devices{now: time.Duration(i+1) * time.Second, buttons: []button{{step.key, true, true}}, cursor: ui.Point{X: 100, Y: 298}}
		k.read(d, ui.Display{Width: 401, Height: 300, Scale: 1}, world.Camera{LookAt: mgl64.Vec3{1}})
		if got := k.status(); got != step.want {
			t.Fatalf("after %q: %q, want %q", step.key, got, step.want)
		}
	}
}
