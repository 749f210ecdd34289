package ui

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAClickIsAPressAndAReleaseOnOneButton(t *testing.T) {
	form(t).play(`
		click 150 310 -> click ok, @ok
		space enter   -> +space, -space, +enter, -enter, @ok
		down 150 310  -> @ok
		up 250 310    -> @ok
		click 400 150 ->
		down 50 50    -> +mouseleft
		up 150 310    -> -mouseleft
		wheel 1       ->
		move 50 50    ->
		wheel 1       -> wheel`)
}

func TestTabGoesRoundTheControlsThatCanBeUsed(t *testing.T) {
	d := form(t)
	d.play(`
		tab           -> @edit []
		tab tab       -> @ok
		space enter   -> click ok, click ok, @ok
		w             -> +w, -w, @ok
		tab tab       -> @edit []
		shift+tab     -> @no
		escape        -> cancel no
		escape        -> +escape, -escape
		shift+tab     -> @no`)
	restyle(d.objects["no"], func(s *Style) { s.Disabled = true })
	restyle(d.objects["edit"], func(s *Style) { s.Hidden = true })
	restyle(d.objects["list"], func(s *Style) { s.Skipped = true })
	d.play(`
		enter         -> +enter, -enter
		click 250 310 ->
		tab           -> @ok
		tab           -> @ok`)
	restyle(d.objects["panel"], func(s *Style) { s.Disabled = true })
	d.play(`tab -> +tab, -tab`)
}

func TestAGamepadReachesEveryControl(t *testing.T) {
	d := form(t)
	d.objects["list"].SetItems([]string{"a", "b"})
	d.play(`
		pada            -> +pada, -pada
		paddown         -> @edit []
		paddown         -> @list -1 at 0
		paddown paddown -> select list, select list, @list 1 at 0
		pada            -> submit list, @list 1 at 0
		paddown         -> @ok
		padright pada   -> click no, @no
		padright padx   -> +padx, -padx, @no
		padb            -> cancel no`)
}

func TestEditing(t *testing.T) {
	form(t).play(`
		click 150 120          -> @edit []
		type один, δύο three   -> change edit, @edit один, δύο three[]
		w space                -> @edit один, δύο three[]
		ctrl+left left         -> @edit один, δύο[] three
		ctrl+shift+left        -> @edit один, [δύο] three
		ctrl+x                 -> change edit, @edit один, [] three
		home ctrl+right ctrl+v -> change edit, @edit одинδύο[],  three
		backspace delete       -> change edit, change edit, @edit одинδύ[]  three
		ctrl+delete            -> change edit, @edit одинδύ[]
		delete right           -> @edit одинδύ[]
		shift+home right       -> @edit одинδύ[]
		ctrl+a                 -> @edit [одинδύ]
		type ab cd ef          -> change edit, @edit ab cd ef[]
		click 132 120          -> @edit a[]b cd ef
		down 151 120           -> @edit ab c[]d ef
		up 900 600             -> @edit ab c[d ef]
		wait                   -> @edit ab c[d ef]
		click 151 120          -> @edit ab c[]d ef
		click 151 120          -> @edit ab [cd] ef
		enter                  -> submit edit, @edit ab [cd] ef
		escape                 -> cancel edit
		type x                 ->`)
}

func TestAnEditBoxKeepsToItsLengthAndToPlainText(t *testing.T) {
	d := form(t)
	edit := d.objects["edit"]
	if edit.SetText(strings.Repeat("é", MaxLine)); len(edit.Text()) != MaxLine {
		t.Errorf("it holds %d bytes", len(edit.Text()))
	}
	edit.MaxLength = 4
	edit.SetText("a\u202e\x00\nb")
	d.Focus(edit)
	d.play(`
		type жз -> change edit, @edit a bж[]
		type x  -> @edit a bж[]`)
}

func TestALongLineScrollsToItsCaret(t *testing.T) {
	d := form(t)
	d.play(`
		tab                                 -> @edit []
		type 0123456789abcdefghijklmnopqrst -> change edit, @edit 0123456789abcdefghijklmnopqrst[]
		click 120 120                       -> @edit 0123456789[]abcdefghijklmnopqrst
		left left                           -> @edit 01234567[]89abcdefghijklmnopqrst
		click 129 120                       -> @edit 012345678[]9abcdefghijklmnopqrst`)
}

func TestAListByMouseAndKeys(t *testing.T) {
	form(t).play(`
		click 150 190 -> select list, @list 1 at 0
		click 150 190 -> submit list, @list 1 at 0
		wheel -2      -> @list 1 at 156
		down          -> select list, @list 2 at 52
		pagedown      -> select list, @list 6 at 78
		end           -> select list, @list 999 at 25896
		down w        -> +w, -w, @list 999 at 25896
		home          -> select list, @list 0 at 0
		wheel 5       -> @list 0 at 0
		down 303 160  -> @list 0 at 0
		move 600 200  -> @list 0 at 12948
		up 600 700    -> @list 0 at 25896
		click 303 186 -> @list 0 at 6474
		enter         -> submit list, @list 0 at 6474`)
}

func TestKeysHeldWhileTypingAreNotTheScripts(t *testing.T) {
	d := form(t)
	step := func(held []Key, strokes ...Stroke) Result { return d.Step(Input{Held: held, Strokes: strokes}) }
	if r := step(nil, Stroke{Kind: Press, Key: "e"}, Stroke{Kind: Release, Key: "e"}); !slices.Equal(r.Held, []Key{"e"}) {
		t.Errorf("a tap within a tick is held as %v", r.Held)
	}
	step([]Key{"w"}, Stroke{Kind: Press, Key: "w"})
	d.Focus(d.objects["edit"])
	if r := step([]Key{"w", "a", "padx"}, Stroke{Kind: Press, Key: "a"}); !slices.Equal(r.Held, []Key{"padx"}) || !d.Screen().Typing() {
		t.Errorf("while typing %v are held", r.Held)
	}
	d.Focus(nil)
	if r := step([]Key{"a"}, Stroke{Kind: Release, Key: "w"}); len(r.Held) != 0 || len(r.Passed) != 1 || d.Screen().Typing() {
		t.Errorf("afterwards %v are held, and %v pass", r.Held, r.Passed)
	}
}

func TestKeyNames(t *testing.T) {
	for name, want := range map[string]Key{
		"W": "w", "KeyW": "w", "DIK_W": "w", "Digit1": "1", " ": "space", "DIK_RETURN": "enter", "Page Up": "pageup", "ArrowLeft": "left",
		"LShift": "shift", "DIK_RCONTROL": "ctrl", "AltLeft": "alt", "-": "minus", "F12": "f12", "mouse_left": "mouseleft", "gamepad a": "pada",
		"r": "r", "f": "f", "": "", "f13": "", "key": "", "lw": "", "ж": "",
	} {
		if got, ok := KeyNamed(name); ok != (want != "") || ok && got != want {
			t.Errorf("%q is %q, %v", name, got, ok)
		}
	}
}

func TestAnyInputLeavesTheTreeSound(t *testing.T) {
	random, d := rand.New(rand.NewPCG(1, 2)), form(t)
	keys := append(strings.Fields("a c v x mouseleft mouseleft mouseleft tab"), namedKeys...)
	number := func() float64 {
		return [...]float64{100 + 200*random.Float64(), 100 + 200*random.Float64(), 100 + 200*random.Float64(), math.NaN(), math.Inf(-1), 1e300}[random.IntN(6)]
	}
	for i := range 20000 {
		in := Input{Pointer: Point{number(), number()}}
		for range random.IntN(4) {
			in.Strokes = append(in.Strokes, Stroke{
				StrokeKind(random.IntN(6)), Key(keys[random.IntN(len(keys))]), "я\xff w", number() - 200,
				Point{number(), number()}, random.IntN(2) == 0, random.IntN(4) == 0,
			})
		}
		name := [...]string{"edit", "list", "ok", "no"}[random.IntN(4)]
		switch o := d.objects[name]; random.IntN(40) {
		case 0:
			restyle(o, func(s *Style) { s.Width, s.Height = random.IntN(200)-20, random.IntN(120)-20 })
		case 1:
			restyle(o, func(s *Style) { s.Hidden, s.Disabled = random.IntN(4) == 0, random.IntN(4) == 0 })
		case 2:
			kind, at := o.kind, o.Place
			d.Destroy(o, func(*Object) {})
			d.add(kind, name, "panel", at.X, at.Y, 150, 80)
		case 3:
			d.objects["list"].SetItems(make([]string, random.IntN(9)))
		case 4:
			in.Display = Display{random.IntN(900), 600, [...]float64{1, 1, 0.7, math.NaN(), 1e9}[random.IntN(5)]}
		case 5:
			d.Focus(o)
		}
		d.Step(in)
		d.Screen().Shapes(image.Pt(800, 600))
		if e := d.objects["edit"]; !utf8.ValidString(e.text[:e.caret]) || !utf8.ValidString(e.text[e.mark:]) || len(e.text) > MaxLine {
			t.Fatalf("after %d ticks it has %q from %d to %d", i, e.text, e.mark, e.caret)
		}
	}
}
