package viewer

import (
	"errors"
	"image"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

var (
	size    = image.Pt(200, 100)
	press   = button{down: true, pressed: true}
	hold    = button{down: true}
	release = button{released: true}
	tap     = button{down: true, pressed: true, released: true}
)

func TestATappedKeyIsHeldUntilATickHasSeenIt(t *testing.T) {
	var c controls
	var d devices
	d.walk[ahead], d.walk[left] = tap, tap
	for _, frame := range []struct {
		tick uint64
		want float64
	}{{7, 1}, {7, 1}, {8, 1}, {9, 0}} {
		if in := c.read(d, frame.tick, world.Camera{}, size); in.Forward != frame.want || in.Right != -frame.want {
			t.Errorf("at tick %d: %+v", frame.tick, in)
		}
		d = devices{}
	}
}

func TestTheMouseClicksOrDragsButNotBoth(t *testing.T) {
	view := world.NewScene(world.Options{}).Snapshot().Camera
	at := func(b button, x float64) devices { return devices{mouse: b, cursor: mgl64.Vec2{x, 20}} }
	for name, c := range map[string]struct {
		frames []devices
		clicks int
		yaw    float64
	}{
		"a click within a frame": {[]devices{at(button{}, 0), at(tap, 50), at(button{}, 90)}, 1, 0},
		"two in a row":           {[]devices{at(tap, 50), at(tap, 50)}, 2, 0},
		"an unsteady click":      {[]devices{at(press, 50), at(hold, 52), at(release, 53)}, 1, 0},
		"a drag":                 {[]devices{at(press, 50), at(hold, 53), at(release, 150), at(button{}, 0)}, 0, -100 * turnPerPixel},
		"there and back":         {[]devices{at(press, 50), at(hold, 90), at(release, 50)}, 0, 0},
	} {
		var controls controls
		var sum world.Input
		for _, frame := range c.frames {
			sum.Add(controls.read(frame, 0, view, size))
		}
		if len(sum.Clicks) != c.clicks || sum.Yaw != c.yaw {
			t.Errorf("%s gave %+v", name, sum)
		}
		if want := view.Ray(50.5, 20.5, size.X, size.Y); c.clicks > 0 && sum.Clicks[0] != want {
			t.Errorf("%s aimed %v, want %v", name, sum.Clicks[0], want)
		}
	}
}

func TestAHugeWindowIsDrawnSmaller(t *testing.T) {
	if w, h := new(window).Layout(3840, 2160); w != 1920 || h != 1080 {
		t.Errorf("got %dx%d", w, h)
	}
}

func TestNoDisplayIsAnError(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this system always has a display")
	}
	t.Setenv("DISPLAY", "")
	if err := Run(t.Context(), nil, Config{}); Available() || !errors.Is(err, ErrNoDisplay) {
		t.Errorf("got %v", err)
	}
}
