package ui

import (
	"slices"
	"strconv"
	"strings"
)

var (
	namedKeys = strings.Fields(`space enter escape tab backspace delete insert home end pageup pagedown up down left right
		shift ctrl alt minus equal comma period slash backslash semicolon quote backquote leftbracket rightbracket
		mouseleft mouseright mousemiddle pada padb padx pady padup paddown padleft padright padl padr padback padstart
		padlstick padrstick`)
	// aliases are what keycaps, browsers and DirectInput call keys.
	aliases = map[string]Key{
		" ": "space", "-": "minus", "=": "equal", ",": "comma", ".": "period", "/": "slash", `\`: "backslash",
		";": "semicolon", "'": "quote", "`": "backquote", "[": "leftbracket", "]": "rightbracket",
		"spacebar": "space", "return": "enter", "esc": "escape", "back": "backspace", "del": "delete", "ins": "insert",
		"pgup": "pageup", "prior": "pageup", "pgdn": "pagedown", "next": "pagedown", "control": "ctrl", "menu": "alt",
		"equals": "equal", "apostrophe": "quote", "grave": "backquote", "lbracket": "leftbracket", "rbracket": "rightbracket",
		"bracketleft": "leftbracket", "bracketright": "rightbracket", "lbutton": "mouseleft", "rbutton": "mouseright", "mbutton": "mousemiddle",
	}
)

// KeyNamed finds a key by any usual name, in any case: "W", "KeyW", "DIK_W",
// "Page Up", "ArrowLeft", "LShift".
func KeyNamed(name string) (Key, bool) {
	if name = strings.ToLower(name); len(name) > 1 {
		name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == '_' || r == '-' }), "")
	}
	for _, prefix := range [...]string{"dik", "key", "digit", "arrow", "game"} {
		name = strings.TrimPrefix(name, prefix)
	}
	if k, ok := plainKey(name); ok {
		return k, true
	}
	for _, side := range [...]string{"left", "right", "l", "r"} {
		for _, bare := range [...]string{strings.TrimPrefix(name, side), strings.TrimSuffix(name, side)} {
			if k, _ := plainKey(bare); k == "shift" || k == "ctrl" || k == "alt" {
				return k, true
			}
		}
	}
	return "", false
}

func plainKey(name string) (Key, bool) {
	if k, ok := aliases[name]; ok {
		return k, true
	}
	if len(name) == 1 {
		return Key(name), name >= "a" && name <= "z" || name >= "0" && name <= "9"
	}
	if digits, ok := strings.CutPrefix(name, "f"); ok {
		n, _ := strconv.Atoi(digits)
		return Key("f" + strconv.Itoa(n)), n >= 1 && n <= 12
	}
	return Key(name), slices.Contains(namedKeys, name)
}

// Mouse reports whether it is one of the mouse's buttons.
func (k Key) Mouse() bool { return strings.HasPrefix(string(k), "mouse") }

func (k Key) keyboard() bool { return !k.Mouse() && !strings.HasPrefix(string(k), "pad") }
