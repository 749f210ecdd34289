package viewer

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"paranode/world"
	"paranode/world/render"
	"paranode/world/ui"
)

func TestNoDisplayIsAnError(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this system always has a display")
	}
	t.Setenv("DISPLAY", "")
	if err := Run(t.Context(), nil, Config{}); Available() || !errors.Is(err, ErrNoDisplay) {
		t.Errorf("got %v", err)
	}
}

func TestThePictureHasTheScreensPixelsUnlessTheyAreTooMany(t *testing.T) {
	if got := displayFor(1280, 720, 1.5); got != (ui.Display{Width: 1920, Height: 1080, Scale: 1.5}) {
		t.Errorf("got %+v", got)
	}
	if got := displayFor(5120, 2880, 2); got != (ui.Display{Width: 5120, Height: 2880, Scale: 1}) {
		t.Errorf("got %+v", got)
	}
}

func TestEveryKeyHasTheNameThatScriptsKnow(t *testing.T) {
	want := strings.Fields(`space enter escape tab backspace delete insert home end pageup pagedown up down left right
		shift ctrl alt minus equal comma period slash backslash semicolon quote backquote leftbracket rightbracket`)
	want = append(want, strings.Split("abcdefghijklmnopqrstuvwxyz0123456789", "")...)
	for i := range 12 {
		want = append(want, "f"+strconv.Itoa(i+1))
	}
	var got []string
	for _, name := range newPoller().keyNames {
		if name != "" {
			got = append(got, string(name))
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(slices.Compact(got), want) {
		t.Errorf("got %v", got)
	}
}

func TestAPictureNeverReplacesAnother(t *testing.T) {
	dir, taken := t.TempDir(), time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	picture, missing := image.NewRGBA(image.Rect(0, 0, 2, 2)), filepath.Join(dir, "missing")
	for _, want := range []string{"paranode-20300102-030405.png", "paranode-20300102-030405-2.png"} {
		if path, err := savePicture(picture, taken, missing, dir); path != filepath.Join(dir, want) {
			t.Errorf("got %q, %v", path, err)
		}
	}
	if _, err := savePicture(picture, taken, missing); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestAPictureStaysOutOfThePublishedFolder(t *testing.T) {
	above, _ := filepath.EvalSymlinks(t.TempDir())
	art := filepath.Join(above, "world", "art")
	if err := os.MkdirAll(art, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Chdir(art)
	for published, want := range map[string]string{"": ".", t.TempDir(): ".", "..": above, ".": filepath.Dir(art)} {
		if got := outside(published, "."); got != want {
			t.Errorf("with %q published it goes to %q, and not %q", published, got, want)
		}
	}
}

func TestOnlyAPictureThatCanHaveChangedIsDrawn(t *testing.T) {
	p, size := painter{renderer: render.New()}, image.Pt(32, 18)
	at := func(tick uint64, x float64, lively bool) *world.Snapshot {
		s := walking(tick, x)
		s.Lively = lively
		return s
	}
	first, same, moved, stopped, lively := at(1, 0, false), at(2, 0, false), at(3, 1, false), at(4, 1, false), at(5, 1, true)
	for i, c := range []struct {
		moment  moment
		caption string
		want    bool
	}{
		{moment{first, first, 1}, "", true},
		{moment{first, same, 1.5}, "", false},
		{moment{first, same, 1.6}, "new", true},
		{moment{same, moved, 2.2}, "new", true},
		{moment{same, moved, 2.8}, "new", true},
		{moment{moved, stopped, 3.1}, "new", true},
		{moment{moved, stopped, 3.7}, "new", false},
		{moment{stopped, lively, 4.3}, "new", true},
		{moment{stopped, lively, 4.9}, "new", true},
		{moment{lively, lively, 5}, "new", true},
		{moment{lively, lively, 5}, "new", false},
	} {
		if got := p.paint(time.Duration(i)*frameTime, size, c.moment, notes{caption: c.caption}); got != c.want {
			t.Errorf("frame %d: drawn is %v", i, got)
		}
	}
	p.governor.level = 2
	still := moment{first, first, 1}
	if p.paint(time.Second, size, still, notes{}); p.resolution == 1 {
		t.Error("a moving scene ignores the governor")
	}
	if !p.paint(time.Second+restTime, size, still, notes{}) || p.resolution != 1 || p.paint(time.Minute, size, still, notes{}) {
		t.Error("a still scene is not drawn in full, once")
	}
}

func TestTheOverlay(t *testing.T) {
	m := meter{frames: 30}
	m.drew(10*time.Millisecond, image.Pt(1280, 720), 0.5, render.Stats{})
	m.drew(20*time.Millisecond, image.Pt(1280, 720), 0.5, render.Stats{Triangles: 1234, Objects: 5})
	want := "60 frames/s, 15.0 ms to draw (worst 20.0)\n3D at 640×360 (50%)\n1234 triangles, 5 objects\npeers 2, in 1.5 MiB/s, out 900 B/s"
	if got := m.report(time.Second/2, Network{2, 3 << 19, 900}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestTheSoundDeviceIsNeededOnlyForSomethingToHear(t *testing.T) {
	var s speaker
	sounding := &world.Snapshot{Voices: make([]world.Voice, 1)}
	if s.hear(&world.Snapshot{}, false) || s.toggle() && s.hear(sounding, false) || s.toggle() || !s.hear(sounding, false) {
		t.Error("wrong for silence, when muted, or for a voice")
	}
}
