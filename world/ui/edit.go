package ui

import (
	"image"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
)

// edit changes the focused edit box, and reports a change of its text.
func (t *Tree) edit(change func(*Object)) {
	o := t.focus.on
	before := o.text
	if change(o); o.text != before {
		t.emit(Changed, o)
	}
	t.focus.since, t.stale = t.ticks, true
}

func (w *widget) selection() (from, to int) { return min(w.mark, w.caret), max(w.mark, w.caret) }

// insert replaces the selection with as much of a text as there is room for.
func (w *widget) insert(text string) {
	from, to := w.selection()
	before, after := w.text[:from], w.text[to:]
	text = typeset.Cut(typeset.Clean(typeset.Cut(text, MaxText), true), MaxLine-len(before)-len(after))
	room := w.MaxLength - utf8.RuneCountInString(before) - utf8.RuneCountInString(after)
	for i := range text {
		if room--; room < 0 {
			text = text[:i]
			break
		}
	}
	w.text = strings.Clone(before + text + after)
	w.moveCaret(from+len(text), false)
}

func (w *widget) moveCaret(to int, selecting bool) {
	if w.caret = to; !selecting {
		w.mark = to
	}
}

func inWord(r rune) bool    { return r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) }
func notInWord(r rune) bool { return !inWord(r) }

// beside is the place a character or a word before the caret, or after it.
func (w *widget) beside(forward, word bool) int {
	before, after := w.text[:w.caret], w.text[w.caret:]
	switch {
	case forward && word:
		return len(w.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(after, notInWord), inWord))
	case word:
		return len(strings.TrimRightFunc(strings.TrimRightFunc(before, notInWord), inWord))
	case forward:
		_, size := utf8.DecodeRuneInString(after)
		return w.caret + size
	}
	_, size := utf8.DecodeLastRuneInString(before)
	return w.caret - size
}

func (w *widget) selectWord() {
	w.mark = len(strings.TrimRightFunc(w.text[:w.caret], inWord))
	w.caret = len(w.text) - len(strings.TrimLeftFunc(w.text[w.caret:], inWord))
}

func (w *widget) editKey(s Stroke, clipboard *string) {
	from, to := w.selection()
	switch s.Key {
	case "left", "right":
		if forward := s.Key == "right"; from == to || s.Shift || s.Ctrl {
			w.moveCaret(w.beside(forward, s.Ctrl), s.Shift)
		} else if forward {
			w.moveCaret(to, false)
		} else {
			w.moveCaret(from, false)
		}
	case "home":
		w.moveCaret(0, s.Shift)
	case "end":
		w.moveCaret(len(w.text), s.Shift)
	case "backspace", "delete":
		if from == to {
			w.caret = w.beside(s.Key == "delete", s.Ctrl)
		}
		w.insert("")
	}
	switch {
	case !s.Ctrl:
	case s.Key == "a":
		w.mark, w.caret = 0, len(w.text)
	case (s.Key == "c" || s.Key == "x") && from < to:
		if *clipboard = w.text[from:to]; s.Key == "x" {
			w.insert("")
		}
	case s.Key == "v" && *clipboard != "":
		w.insert(*clipboard)
	}
}

// caretAt is the place between characters that is nearest to a point.
func (t *Tree) caretAt(o *Object, box image.Rectangle, at image.Point) int {
	face, x := o.face(t.font), fixed.I(at.X-o.textBox(box).Min.X)+o.shift
	i := face.Fit(o.text, x)
	_, size := utf8.DecodeRuneInString(o.text[i:])
	if 2*x > face.Width(o.text[:i])+face.Width(o.text[:i+size]) {
		return i + size
	}
	return i
}

// shiftFor is the nearest shift to the present one that keeps the caret within a width.
func (w *widget) shiftFor(face typeset.Face, width int) fixed.Int26_6 {
	caret, room := face.Width(w.text[:w.caret]), fixed.I(max(width, 0))
	return max(0, min(max(w.shift, caret-room), caret, face.Width(w.text)-room))
}
