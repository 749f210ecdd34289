package viewer

import (
	"math"
	"runtime"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"paranode/world/ui"
)

var (
	mouseNames = [...]ui.Key{ebiten.MouseButtonLeft: "mouseleft", ebiten.MouseButtonRight: "mouseright", ebiten.MouseButtonMiddle: "mousemiddle"}
	padNames   = [...]ui.Key{
		ebiten.StandardGamepadButtonRightBottom: "pada", ebiten.StandardGamepadButtonRightRight: "padb",
		ebiten.StandardGamepadButtonRightLeft: "padx", ebiten.StandardGamepadButtonRightTop: "pady",
		ebiten.StandardGamepadButtonLeftTop: "padup", ebiten.StandardGamepadButtonLeftBottom: "paddown",
		ebiten.StandardGamepadButtonLeftLeft: "padleft", ebiten.StandardGamepadButtonLeftRight: "padright",
		ebiten.StandardGamepadButtonFrontTopLeft: "padl", ebiten.StandardGamepadButtonFrontTopRight: "padr",
		ebiten.StandardGamepadButtonCenterLeft: "padback", ebiten.StandardGamepadButtonCenterRight: "padstart",
		ebiten.StandardGamepadButtonLeftStick: "padlstick", ebiten.StandardGamepadButtonRightStick: "padrstick",
	}
)

// keyName is "" for a key that scripts have no name for.
func keyName(key ebiten.Key) ui.Key {
	switch name := strings.ToLower(key.String()); {
	case key == ebiten.KeyShiftLeft, key == ebiten.KeyShiftRight:
		return "shift"
	case key == ebiten.KeyAltLeft, key == ebiten.KeyAltRight:
		return "alt"
	case key == ebiten.KeyControlLeft, key == ebiten.KeyControlRight,
		runtime.GOOS == "darwin" && (key == ebiten.KeyMetaLeft || key == ebiten.KeyMetaRight):
		return "ctrl"
	case key == ebiten.KeyNumpadEnter:
		return "enter"
	case key == ebiten.KeyBracketLeft:
		return "leftbracket"
	case key == ebiten.KeyBracketRight:
		return "rightbracket"
	case len(name) == 1, key >= ebiten.KeyF1 && key <= ebiten.KeyF12, strings.Contains(namedAlike, " "+name+" "):
		return ui.Key(name)
	case strings.HasPrefix(name, "digit"), strings.HasPrefix(name, "arrow"):
		return ui.Key(name[len("digit"):])
	}
	return ""
}

// namedAlike are the keys for which Ebitengine's word is ours.
const namedAlike = " space enter escape tab backspace delete insert home end pageup pagedown" +
	" minus equal comma period slash backslash semicolon quote backquote "

// poller reads the devices from Ebitengine, into buffers that it keeps.
type poller struct {
	devices
	keyNames [ebiten.KeyMax + 1]ui.Key
	pads     []ebiten.GamepadID
	// With no window manager a window may get keys and never the focus.
	focused, everFocused bool
}

func newPoller() *poller {
	p := &poller{}
	for key := range p.keyNames {
		p.keyNames[key] = keyName(ebiten.Key(key))
	}
	return p
}

func (p *poller) poll(now time.Duration) *devices {
	focused := ebiten.IsFocused()
	p.devices = devices{now: now, buttons: p.buttons[:0], text: ebiten.AppendInputChars(p.text[:0]), blurred: p.focused && !focused}
	p.focused, p.everFocused = focused, p.everFocused || focused

	// A button that has a duration is still down; IsPressed is true of a tap too.
	for i, name := range mouseNames {
		b := ebiten.MouseButton(i)
		p.note(button{name, inpututil.MouseButtonPressDuration(b) > 0, inpututil.IsMouseButtonJustPressed(b)})
	}
	for i, name := range p.keyNames {
		if key := ebiten.Key(i); name != "" && ebiten.IsKeyPressed(key) {
			p.note(button{name, inpututil.KeyPressDuration(key) > 0, inpututil.IsKeyJustPressed(key)})
		}
	}
	p.cursor.X, p.cursor.Y = ebiten.CursorPositionF()
	_, p.wheel = ebiten.Wheel()

	// Gamepads speak to every window, so only the one in front listens.
	if focused || !p.everFocused {
		p.pads = ebiten.AppendGamepadIDs(p.pads[:0])
		for _, id := range p.pads {
			p.pollPad(id)
		}
	}
	return &p.devices
}

// pollPad reads nothing from a gamepad whose layout is not known.
func (p *poller) pollPad(id ebiten.GamepadID) {
	for i, name := range padNames {
		if b := ebiten.StandardGamepadButton(i); name != "" {
			p.note(button{name, ebiten.IsStandardGamepadButtonPressed(id, b), inpututil.IsStandardGamepadButtonJustPressed(id, b)})
		}
	}
	for axis, value := range [ui.Axes]float64{
		ui.LeftX:        ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal),
		ui.LeftY:        ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical),
		ui.RightX:       ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisRightStickHorizontal),
		ui.RightY:       ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisRightStickVertical),
		ui.LeftTrigger:  ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButtonFrontBottomLeft),
		ui.RightTrigger: ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButtonFrontBottomRight),
	} {
		if math.Abs(value) > math.Abs(p.axes[axis]) {
			p.axes[axis] = value
		}
	}
}
