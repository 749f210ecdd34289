package viewer

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

var walkKeys = [directions][2]ebiten.Key{
	ahead: {ebiten.KeyW, ebiten.KeyArrowUp},
	back:  {ebiten.KeyS, ebiten.KeyArrowDown},
	left:  {ebiten.KeyA, ebiten.KeyArrowLeft},
	right: {ebiten.KeyD, ebiten.KeyArrowRight},
	up:    {ebiten.KeySpace, ebiten.KeyPageUp},
	down:  {ebiten.KeyShiftLeft, ebiten.KeyPageDown},
}

func poll() (d devices) {
	for i, keys := range walkKeys {
		for _, key := range keys {
			d.walk[i].down = d.walk[i].down || ebiten.IsKeyPressed(key)
			d.walk[i].pressed = d.walk[i].pressed || inpututil.IsKeyJustPressed(key)
		}
	}
	for _, b := range [...]ebiten.MouseButton{ebiten.MouseButtonLeft, ebiten.MouseButtonRight} {
		d.mouse.down = d.mouse.down || ebiten.IsMouseButtonPressed(b)
		d.mouse.pressed = d.mouse.pressed || inpututil.IsMouseButtonJustPressed(b)
		// A button with a duration was pressed again after its release.
		d.mouse.released = d.mouse.released ||
			inpututil.IsMouseButtonJustReleased(b) && inpututil.MouseButtonPressDuration(b) == 0
	}
	d.cursor[0], d.cursor[1] = ebiten.CursorPositionF()
	_, d.wheel = ebiten.Wheel()
	return d
}
