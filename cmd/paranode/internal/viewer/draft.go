package viewer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"paranode/world/ui"
)

// draft is a line being typed, and those typed before it.
type draft struct {
	text  string
	caret int // in bytes

	history []string
	// recalled counts back through history. At zero the text is the new line, which
	// is otherwise kept in fresh.
	recalled int
	fresh    string
}

func (d *draft) insert(text string) {
	for _, r := range text {
		if letter := string(r); !unicode.IsControl(r) && len(d.text)+len(letter) <= maxDraft {
			d.text, d.caret = d.text[:d.caret]+letter+d.text[d.caret:], d.caret+len(letter)
		}
	}
}

func (d *draft) key(s ui.Stroke) {
	switch key := s.Key; {
	case key == "left", key == "right":
		d.caret = d.beside(key == "right", s.Ctrl)
	case key == "backspace", key == "delete":
		d.eraseTo(d.beside(key == "delete", s.Ctrl))
	case key == "home":
		d.caret = 0
	case key == "end":
		d.caret = len(d.text)
	case key == "up":
		d.recall(d.recalled + 1)
	case key == "down":
		d.recall(d.recalled - 1)
	case key == "u" && s.Ctrl:
		d.eraseTo(0)
	}
}

// beside is the place a character or a word before the caret, or after it.
func (d *draft) beside(forward, word bool) int {
	before, after := d.text[:d.caret], d.text[d.caret:]
	inWord := func(r rune) bool { return r != ' ' }
	switch {
	case forward && word:
		return len(d.text) - len(strings.TrimLeftFunc(strings.TrimLeft(after, " "), inWord))
	case word:
		return len(strings.TrimRightFunc(strings.TrimRight(before, " "), inWord))
	case forward:
		_, size := utf8.DecodeRuneInString(after)
		return d.caret + size
	}
	_, size := utf8.DecodeLastRuneInString(before)
	return d.caret - size
}

func (d *draft) eraseTo(place int) {
	from, to := min(place, d.caret), max(place, d.caret)
	d.text, d.caret = d.text[:from]+d.text[to:], from
}

func (d *draft) recall(back int) {
	if back < 0 || back > len(d.history) {
		return
	}
	if d.recalled == 0 {
		d.fresh = d.text
	}
	if d.recalled, d.text = back, d.fresh; back > 0 {
		d.text = d.history[len(d.history)-back]
	}
	d.caret = len(d.text)
}

// submit gives the line, and starts another.
func (d *draft) submit() string {
	line := strings.TrimSpace(d.text)
	if line != "" {
		d.history = slices.Compact(append(d.history, line))
		d.history = slices.Delete(d.history, 0, max(0, len(d.history)-maxHistory))
	}
	d.discard()
	return line
}

func (d *draft) discard() { *d = draft{history: d.history} }
