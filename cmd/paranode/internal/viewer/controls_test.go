package viewer

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/world"
	"paranode/world/ui"
)

const frameTime = time.Second / 50

// panel covers the picture's left edge.
type panel struct{ typing bool }

func (panel) Covers(p ui.Point) bool { return p.X < 10 }
func (p panel) Typing() bool         { return p.typing }

// frame reads "+w" as pressed, "w" as held, "!w" as tapped, "'hi" as typed and
// "@50" as the pointer's x.
func frame(now time.Duration, words string) *devices {
	d := &devices{now: now, cursor: ui.Point{X: 50, Y: 20}}
	for word := range strings.FieldsSeq(words) {
		switch rest := word[1:]; {
		case word == "blur":
			d.blurred = true
		case word == "wheel":
			d.wheel = 1
		case word[0] == '@':
			_, _ = fmt.Sscan(rest, &d.cursor.X)
		case word[0] == '\'':
			d.text = []rune(rest)
		case word[0] == '+' || word[0] == '!':
			d.note(button{ui.Key(rest), word[0] == '+', true})
		default:
			d.note(button{name: ui.Key(word), down: true})
		}
	}
	return d
}

// player has a frame for each tick.
type player struct {
	controls
	view
}

func newPlayer() *player {
	camera := world.NewScene(world.Options{}).Snapshot().Camera
	return &player{view: view{camera: camera, screen: panel{}, display: ui.Display{Width: 200, Height: 100, Scale: 1}}}
}

func (p *player) do(words string) world.Input { return p.use(frame(0, words)) }

func (p *player) use(d *devices) world.Input {
	p.tick++
	d.now = time.Duration(p.tick) * frameTime
	return p.read(d, p.view)
}

// play sums frames that are parted by commas.
func (p *player) play(frames string) (sum world.Input) {
	for words := range strings.SplitSeq(frames, ",") {
		sum.Add(p.do(words))
	}
	return sum
}

func spell(strokes []ui.Stroke) string {
	var words []string
	for _, s := range strokes {
		word := string(" +*-'~"[s.Kind]) + string(s.Key) + s.Text
		if s.Ctrl {
			word += "^"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestStrokes(t *testing.T) {
	for frames, want := range map[string]string{
		"+a, a, ":                   "+a -a",
		"!a, !a":                    "+a -a +a -a",
		"+a, +a, ":                  "+a -a +a -a",
		"!enter !h 'hé":             "+h -h 'hé +enter -enter",
		"+ctrl, ctrl !a, , !a":      "+ctrl^ +a^ -a^ -ctrl +a -a",
		"+a +mouseleft, a blur, a":  "+a +mouseleft -a -mouseleft",
		"+alt, alt +enter, enter, ": "+alt -alt",
		"wheel":                     "~",
		"+left" + strings.Repeat(", left", 25) + ", ": "+left *left *left *left -left",
		"+shift" + strings.Repeat(", shift", 30):      "+shift",
	} {
		if got := spell(newPlayer().play(frames).Devices.Strokes); got != want {
			t.Errorf("%s gave %s, want %s", frames, got, want)
		}
	}
}

func TestWhatTheWorldKeepsIsNotChanged(t *testing.T) {
	p := newPlayer()
	first, second := p.do("+a +b +c").Devices, p.do("b +d").Devices
	if !slices.Equal(first.Held, []ui.Key{"a", "b", "c"}) || !slices.Equal(second.Held, []ui.Key{"b", "d"}) {
		t.Errorf("held %v, then %v", first.Held, second.Held)
	}
	if first.Display != p.view.display || second.Display != (ui.Display{}) {
		t.Errorf("the display was %v, then %v", first.Display, second.Display)
	}
}

func TestATappedKeyIsHeldUntilATickHasSeenIt(t *testing.T) {
	p, words := newPlayer(), "!w !left !pada"
	for _, frame := range []struct {
		tick uint64
		want float64
	}{{7, 1}, {7, 1}, {8, 1}, {9, 0}} {
		p.tick = frame.tick
		if in := p.do(words); in.Forward != frame.want || in.Right != -frame.want || in.Up != frame.want {
			t.Errorf("at tick %d: %+v", frame.tick, in)
		}
		words = ""
	}
}

func TestTypingDoesNotWalk(t *testing.T) {
	p := newPlayer()
	p.play("+w, w")
	p.screen = panel{typing: true}
	if in := p.do("w +d +space"); in.Forward != 0 || in.Right != 0 || in.Up != 0 || len(in.Devices.Strokes) != 2 {
		t.Errorf("while typing: %+v", in)
	}
	if in := p.do("w d +pada"); in.Up != 1 {
		t.Errorf("a gamepad while typing: %+v", in)
	}
	p.screen = panel{}
	if in := p.do("d"); in.Right != 0 {
		t.Errorf("a key that was typed, afterwards: %+v", in)
	}
}

func TestTheMouseClicksOrDragsTheSceneButNotThroughTheInterface(t *testing.T) {
	for frames, want := range map[string]struct {
		clicks    int
		yaw, zoom float64
	}{
		"@0, !mouseleft, @90":                 {clicks: 1},
		"!mouseleft, !mouseright":             {clicks: 2},
		"+mouseleft, mouseleft @52, @53":      {clicks: 1},
		"+mouseleft, mouseleft @53, @150, @0": {yaw: -100 * turnPerPixel},
		"+mouseleft, mouseleft @90, @50":      {},
		"+mouseleft, mouseleft @0":            {yaw: 50 * turnPerPixel},
		"+mouseleft, mouseleft blur":          {},
		"!mouseleft @5":                       {},
		"+mouseleft @5, mouseleft @90, @100":  {},
		"wheel, wheel @5":                     {zoom: 1},
	} {
		p := newPlayer()
		sum := p.play(frames)
		if len(sum.Clicks) != want.clicks || sum.Yaw != want.yaw || sum.Zoom != want.zoom {
			t.Errorf("%s gave %+v", frames, sum)
		} else if ray := p.camera.Ray(50.5, 20.5, 200, 100); want.clicks > 0 && sum.Clicks[0] != ray {
			t.Errorf("%s aimed %v, want %v", frames, sum.Clicks[0], ray)
		}
	}
	p := newPlayer()
	p.view.display.Scale = 2
	if sum := p.play("+mouseleft, @150"); sum.Yaw != -50*turnPerPixel {
		t.Errorf("on a fine screen a drag turned %v", sum.Yaw)
	}
}

func TestSticksWalkAndLookBeyondTheirSlack(t *testing.T) {
	p := newPlayer()
	if in := p.use(&devices{axes: [ui.Axes]float64{0.1, -0.1, 0.15, 0, 0.05, 0}}); in.Devices.Axes != [ui.Axes]float64{} || in.Forward != 0 || in.Yaw != 0 {
		t.Errorf("at rest: %+v", in)
	}
	in := p.use(&devices{axes: [ui.Axes]float64{ui.LeftX: 0.36, ui.LeftY: -0.48, ui.RightX: 1, ui.RightTrigger: 1}})
	if math.Abs(in.Right-0.3)+math.Abs(in.Forward-0.4)+math.Abs(in.Yaw+turnPerSecond*frameTime.Seconds()) > 1e-9 || in.Devices.Axes[ui.RightTrigger] != 1 {
		t.Errorf("pushed: %+v", in)
	}
}

func TestHeldKeysAllocateNothing(t *testing.T) {
	p, d := newPlayer(), frame(0, "w mouseleft @90")
	p.do("+w +mouseleft")
	if n := testing.AllocsPerRun(100, func() { p.use(d) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestThePlayersOwnKeys(t *testing.T) {
	for _, c := range []struct {
		frames string
		typing bool
		want   wishes
	}{
		{"!escape", false, wishes{quit: true}},
		{"+escape" + strings.Repeat(", escape", 49), true, wishes{}},
		{"+escape" + strings.Repeat(", escape", 50), true, wishes{quit: true}},
		{"!f1 !f2 !f3 !f11 !f12", true, wishes{false, true, true, true, true, true}},
		{"+f3, f3", false, wishes{}},
		{"alt !enter", false, wishes{fullscreen: true}},
		{"!enter", false, wishes{}},
	} {
		var s shortcuts
		var got wishes
		for i, words := range strings.Split(c.frames, ",") {
			got = s.read(frame(time.Minute+time.Duration(i)*frameTime, words), c.typing)
		}
		if got != c.want {
			t.Errorf("%.30s gave %+v", c.frames, got)
		}
	}
}
