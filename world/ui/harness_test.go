package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// desk is a tree with named objects, and a player at it.
type desk struct {
	*Tree
	t       *testing.T
	objects map[string]*Object
	names   map[*Object]string
	in      Input
}

func newDesk(t *testing.T) *desk {
	d := &desk{Tree: NewTree(), t: t, objects: map[string]*Object{}, names: map[*Object]string{}}
	d.objects[""] = d.Root()
	return d
}

func (d *desk) add(kind Kind, name, parent string, x, y, width, height int) *Object {
	d.t.Helper()
	o, err := d.Create(kind)
	if err == nil {
		err = d.Attach(o, d.objects[parent])
	}
	if err != nil {
		d.t.Fatal(err)
	}
	o.Place = Place{X: x, Y: y, Width: width, Height: height}
	d.objects[name], d.names[o] = o, name
	return o
}

func restyle(o *Object, change func(*Style)) {
	s := o.Style
	change(&s)
	o.Restyle(s)
}

// form has one of each control in a panel, with rows 26 high in the list.
func form(t *testing.T) *desk {
	d := newDesk(t)
	d.add(Container, "panel", "", 100, 100, 400, 300)
	d.add(EditBox, "edit", "panel", 10, 10, 198, 30).Font = BuiltinFont("mono") // 20 characters of 9 units
	list := d.add(List, "list", "panel", 10, 50, 200, 112)
	d.add(Button, "ok", "panel", 10, 200, 100, 30)
	d.add(Button, "no", "panel", 120, 200, 100, 30)
	for i := range 1000 {
		list.AddItem(fmt.Sprint("row", i))
	}
	return d
}

// strokes reads an action: "click X Y", "down X Y", "up X Y", "move X Y",
// "wheel N", "type TEXT", "wait", or keys such as "ctrl+shift+left".
func (d *desk) strokes(action string) (strokes []Stroke) {
	verb, rest, _ := strings.Cut(action, " ")
	mouse := map[string][]StrokeKind{"click": {Press, Release}, "down": {Press}, "up": {Release}, "move": nil}
	if kinds, ok := mouse[verb]; ok && strings.Contains(rest, " ") && rest[0] <= '9' {
		_, _ = fmt.Sscan(rest, &d.in.Pointer.X, &d.in.Pointer.Y)
		for _, kind := range kinds {
			strokes = append(strokes, Stroke{Kind: kind, Key: "mouseleft", At: d.in.Pointer})
		}
		return strokes
	}
	switch verb {
	case "wait":
		for range doubleClickTicks {
			d.Step(d.in)
		}
		return nil
	case "type":
		return []Stroke{{Kind: Type, Text: rest}}
	case "wheel":
		s := Stroke{Kind: Scroll, At: d.in.Pointer}
		_, _ = fmt.Sscan(rest, &s.Notches)
		return []Stroke{s}
	}
	for _, chord := range strings.Fields(action) {
		keys := strings.Split(chord, "+")
		s := Stroke{Kind: Press, Key: Key(keys[len(keys)-1]), Shift: slices.Contains(keys, "shift"), Ctrl: slices.Contains(keys, "ctrl")}
		strokes = append(strokes, s, Stroke{Kind: Release, Key: s.Key})
	}
	return strokes
}

// do takes an action as one tick, and words the events, what passed, and the focus.
func (d *desk) do(action string) string {
	in := d.in
	in.Strokes = d.strokes(action)
	in.Pointer = d.in.Pointer
	result := d.Step(in)
	var words []string
	for _, e := range result.Events {
		words = append(words, strings.TrimSpace([...]string{"click", "change", "submit", "cancel", "select"}[e.Kind]+" "+d.names[e.Object]))
	}
	for _, s := range result.Passed {
		words = append(words, map[StrokeKind]string{Press: "+", Release: "-", Scroll: "wheel"}[s.Kind]+string(s.Key))
	}
	d.Screen()
	switch o := d.Focused(); {
	case o == nil:
	case o.kind == EditBox:
		from, to := o.selection()
		words = append(words, "@"+d.names[o]+" "+o.text[:from]+"["+o.text[from:to]+"]"+o.text[to:])
	case o.kind == List:
		words = append(words, fmt.Sprintf("@%s %d at %d", d.names[o], o.selected, o.scroll))
	default:
		words = append(words, "@"+d.names[o])
	}
	return strings.Join(words, ", ")
}

// play checks lines of "action -> what comes of it".
func (d *desk) play(transcript string) {
	d.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(transcript)) {
		action, want, _ := strings.Cut(line, "->")
		if got := d.do(strings.TrimSpace(action)); got != strings.TrimSpace(want) {
			d.t.Fatalf("%s gives %q", strings.TrimSpace(line), got)
		}
	}
}
