package viewer

import (
	"image/color"
	"slices"
	"strings"
	"time"

	"paranode/world/render"
	"paranode/world/ui"
)

// Line is one line of plain text for the chat.
type Line struct {
	Text  string
	Color color.NRGBA
}

type heard struct {
	Line
	at time.Duration
}

// focusing is a ui.Screen.
type focusing interface {
	Typing() bool
	Focused() bool
}

// chat is what has been said lately, and the line that the player is typing.
type chat struct {
	lines []heard
	// back is how many lines the player has paged back.
	back int

	open, lua bool
	draft     draft
	keyboard  keyboard
	// taken are the keys that went down for the chat. They stay its own until they
	// are let go, so that the Esc that closes it does not go on to quit.
	taken []ui.Key
	rest  devices
}

func (c *chat) hear(now time.Duration, lines []Line) {
	for _, line := range lines {
		c.lines = append(c.lines, heard{line, now})
	}
	c.lines = slices.Delete(c.lines, 0, max(0, len(c.lines)-maxBacklog))
	if c.back > 0 {
		c.page(len(lines))
	}
}

func (c *chat) page(lines int) { c.back = max(0, min(c.back+lines, len(c.lines)-pageLines)) }

// read takes the keyboard while the line is open, and gives what is left of the
// devices for the window and the world.
func (c *chat) read(d *devices, screen focusing, command func(string)) *devices {
	mine := c.open
	for _, s := range c.keyboard.read(d).Strokes {
		switch {
		case c.open:
			c.stroke(s, command)
		case screen.Typing():
		case s.Kind == ui.Press && s.Key == "enter" && !screen.Focused():
			c.open, mine = true, true
			// In a slow frame the first letters come with Enter. Those of a key that
			// was held to walk are not wanted.
			if slices.ContainsFunc(d.buttons, func(b button) bool { return b.pressed && !edits(b.name) }) {
				c.draft.insert(string(d.text))
			}
		case s.Kind == ui.Type && strings.Contains(s.Text, "/"): // wherever the layout has it
			c.open, mine = true, true
			_, command, _ := strings.Cut(s.Text, "/")
			c.draft.insert("/" + command)
		}
	}
	c.taken = slices.DeleteFunc(c.taken, func(key ui.Key) bool { return !d.button(key).down || d.button(key).pressed })
	kept := c.rest.buttons[:0]
	for _, b := range d.buttons {
		switch {
		case slices.Contains(c.taken, b.name):
		case mine && !b.name.Mouse() && !strings.HasPrefix(string(b.name), "pad"):
			c.taken = append(c.taken, b.name)
		default:
			kept = append(kept, b)
		}
	}
	c.rest = *d
	if c.rest.buttons = kept; mine {
		c.rest.text = nil
	}
	return &c.rest
}

func (c *chat) stroke(s ui.Stroke, command func(string)) {
	switch {
	case s.Kind == ui.Type:
		c.draft.insert(s.Text)
	case s.Kind == ui.Press && s.Key == "enter":
		c.enter(command)
	case s.Kind == ui.Press && s.Key == "escape":
		c.draft.discard()
		c.open, c.lua, c.back = false, false, 0
	case s.Kind != ui.Press && s.Kind != ui.Repeat:
	case s.Key == "pageup":
		c.page(pageLines)
	case s.Key == "pagedown":
		c.page(-pageLines)
	default:
		c.draft.key(s)
	}
}

// show is the same from frame to frame unless something has changed.
func (c *chat) show(now time.Duration) render.Chat {
	shown := render.Chat{Typing: c.open, Draft: c.mark() + c.draft.text, Caret: len(c.mark()) + c.draft.caret}
	end := len(c.lines) - c.back
	for i, line := range c.lines[max(0, end-render.ChatLines):end] {
		steps := min((line.at+chatTime+fadeTime-now)*fadeSteps/fadeTime, fadeSteps)
		if c.open {
			steps = fadeSteps
		}
		if steps > 0 {
			line.Color.A = uint8(255 * steps / fadeSteps)
			shown.Lines[i] = render.ChatLine(line.Line)
		}
	}
	return shown
}
