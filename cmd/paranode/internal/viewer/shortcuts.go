package viewer

import "time"

const hint = "WASD: walk    Space: jump    drag: look    wheel: zoom    click: use    Esc: quit\n" +
	"Enter: talk    /help: commands    F1: keys    F2: mute    F3: figures    F11: full screen    F12: picture"

// wishes are what the player asks of the window in one frame.
type wishes struct{ quit, hint, mute, overlay, fullscreen, picture bool }

// shortcuts reads the keys that are the player's own, whatever the world does.
type shortcuts struct{ escapeSince time.Duration }

func (s *shortcuts) read(d *devices, focused bool) wishes {
	escape := d.button("escape")
	if !escape.down || escape.pressed {
		s.escapeSince = d.now
	}
	return wishes{
		quit:       escape.pressed && !focused || d.now-s.escapeSince >= escapeTime,
		hint:       d.button("f1").pressed,
		mute:       d.button("f2").pressed,
		overlay:    d.button("f3").pressed,
		fullscreen: d.button("f11").pressed || d.button("enter").pressed && d.held("alt"),
		picture:    d.button("f12").pressed,
	}
}
