package viewer

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/ui"
)

const replayHint = "Space: pause    Left, Right: 5 s    comma, period: a tick    Up, Down: speed    H: hide text    Esc: quit\n" +
	"WASD, Q, E, drag: free camera    C: recorded camera    F1: keys    F2: mute    F11: full screen    F12: picture"

const (
	// A key skips skipTicks, or with Shift hurry times that. Shift hurries the camera too.
	skipTicks, hurry = 5 * world.TickRate, 6
	// The speed doubles and halves between these.
	leastSpeed, mostSpeed = 1.0 / 8, 16
	// flySpeed is in metres a second, and steepest short of straight down.
	flySpeed, steepest = 8.0, 1.5
	// barHeight and barReach, which takes clicks, are in the desktop's units.
	barHeight, barReach = 6, 24
)

var barTrack, barPlayed = color.RGBA{40, 40, 52, 255}, color.RGBA{92, 160, 255, 255}

// deck is the controls of a replay. Its times are the recording's ticks.
type deck struct {
	projector         *Projector
	first, last, tick float64
	speed             float64
	paused            bool
	// jumps counts seeks, after which sounds must start again.
	jumps uint64

	now    time.Duration
	cursor ui.Point
	// scrubbing says that the button went down on the bar.
	scrubbing bool
}

// read takes a frame's input. camera is the one on show, in the projector's coordinates.
func (k *deck) read(d *devices, display ui.Display, camera world.Camera) {
	passed := min(d.now-k.now, maxTurnTime).Seconds()
	if !k.paused {
		k.tick += (d.now - k.now).Seconds() * k.speed * world.TickRate
	}
	k.press(d)
	mouse := d.button("mouseleft")
	if mouse.pressed {
		k.scrubbing, k.cursor = d.cursor.Y >= float64(display.Height)-barReach*display.Scale, d.cursor
	}
	if k.scrubbing = k.scrubbing && d.held("mouseleft"); k.scrubbing {
		k.seek(k.first + (k.last-k.first)*d.cursor.X/float64(max(1, display.Width-1)))
	}
	var drag ui.Point
	if !k.scrubbing && (mouse.down || d.button("mouseright").down) {
		drag = ui.Point{X: (d.cursor.X - k.cursor.X) / display.Scale, Y: (d.cursor.Y - k.cursor.Y) / display.Scale}
	}
	k.fly(d, camera, drag, passed)
	if k.tick >= k.last {
		k.tick, k.paused = k.last, true
	}
	k.now, k.cursor = d.now, d.cursor
}

func (k *deck) seek(tick float64) {
	k.tick = min(max(math.Round(tick), k.first), k.last)
	k.jumps++
}

func (k *deck) press(d *devices) {
	skip := float64(skipTicks)
	if d.held("shift") {
		skip *= hurry
	}
	for _, b := range d.buttons {
		if !b.pressed {
			continue
		}
		switch b.name {
		case "space":
			if k.seek(k.tick); k.paused && k.tick == k.last {
				k.seek(k.first)
			}
			k.paused = !k.paused
		case "left":
			k.seek(k.tick - skip)
		case "right":
			k.seek(k.tick + skip)
		case "comma":
			k.seek(k.tick - 1)
			k.paused = true
		case "period":
			k.seek(k.tick + 1)
			k.paused = true
		case "home":
			k.seek(k.first)
		case "end":
			k.seek(k.last)
		case "up":
			k.speed = min(k.speed*2, mostSpeed)
		case "down":
			k.speed = max(k.speed/2, leastSpeed)
		case "c":
			k.projector.Eye, k.projector.LookAt = nil, nil
		case "h":
			k.projector.Bare = !k.projector.Bare
		}
	}
}

// fly frees the camera, from where it is, as soon as it is asked to move.
func (k *deck) fly(d *devices, from world.Camera, drag ui.Point, seconds float64) {
	axis := func(more, less ui.Key) (sum float64) {
		if d.held(more) {
			sum++
		}
		if d.held(less) {
			sum--
		}
		return sum * flySpeed * seconds
	}
	move := mgl64.Vec3{axis("w", "s") + d.wheel, axis("e", "q"), axis("d", "a")}
	if move == (mgl64.Vec3{}) && drag == (ui.Point{}) {
		return
	}
	if d.held("shift") {
		move = move.Mul(hurry)
	}
	gaze := from.LookAt.Sub(from.Eye)
	heading := math.Atan2(gaze[2], gaze[0]) + drag.X*turnPerPixel
	rise := mgl64.Clamp(math.Atan2(gaze[1], math.Hypot(gaze[0], gaze[2]))-drag.Y*turnPerPixel, -steepest, steepest)
	ahead := mgl64.Vec3{math.Cos(heading) * math.Cos(rise), math.Sin(rise), math.Sin(heading) * math.Cos(rise)}
	right := mgl64.Vec3{-math.Sin(heading), 0, math.Cos(heading)}
	eye := from.Eye.Add(ahead.Mul(move[0])).Add(mgl64.Vec3{0, move[1], 0}).Add(right.Mul(move[2]))
	lookAt := eye.Add(ahead)
	k.projector.Eye, k.projector.LookAt = &eye, &lookAt
}

// audible reports whether time passes as the sounds do.
func (k *deck) audible() bool { return !k.paused && !k.scrubbing && k.speed == 1 }

func (k *deck) status() string {
	clock := func(ticks float64) string {
		seconds := int(ticks / world.TickRate)
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	text := clock(k.tick)
	if k.paused {
		text += fmt.Sprintf(".%03d", timeOf(k.tick).Milliseconds()%1000)
	}
	if text += " / " + clock(k.last); k.paused {
		text += "    paused"
	}
	if k.speed != 1 {
		text += fmt.Sprintf("    %g×", k.speed)
	}
	if eye := k.projector.Eye; eye != nil {
		text += fmt.Sprintf("    camera at %.1f,%.1f,%.1f", eye[0], eye[1], eye[2])
	}
	return text
}

func (k *deck) drawBar(picture *image.RGBA, scale float64) {
	bar := picture.Rect
	bar.Min.Y = bar.Max.Y - int(math.Ceil(barHeight*scale))
	draw.Draw(picture, bar, image.NewUniform(barTrack), image.Point{}, draw.Src)
	bar.Max.X = int(float64(bar.Dx()) * (k.tick - k.first) / max(1, k.last-k.first))
	draw.Draw(picture, bar, image.NewUniform(barPlayed), image.Point{}, draw.Src)
}
