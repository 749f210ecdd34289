package edits

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/text/encoding/unicode"
)

const mark = "-- Paranode edits, format 1\n"

func parse(t testing.TB, text string) Document {
	t.Helper()
	d, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func fixture(t testing.TB) string {
	text, err := os.ReadFile("testdata/format1.npl")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func sameLayout(a, b Layout) bool {
	return slices.Equal(a.Items, b.Items) && slices.EqualFunc(a.Strokes, b.Strokes, Stroke.Equal)
}

func want(t *testing.T, d Document, text string) {
	t.Helper()
	if got := string(d.Bytes()); got != text {
		t.Errorf("the file is\n%s\nand not\n%s", got, text)
	}
}

func placed(name string) Item { return Item{Key: Key{Name: name}, Model: "builtin:box"} }

func TestFormat1IsReadAndWrittenAsItWas(t *testing.T) {
	layout := Layout{
		Items: []Item{
			{
				Key: Key{Name: "box1"}, Model: "builtin:box", Position: Some(mgl64.Vec3{3, 0, -2.5}), Facing: Some(Radians(45)),
				Scale: Some(mgl64.Vec3{1, 2, 1}), Color: Some(mgl64.Vec3{0.9, 0.2, 0.2}), Solid: Some(true), Click: Some("door.npl"), Behavior: Some("spin.lua"),
			},
			{Key: Key{"main.npl", "ящик \"1\"\n"}, Scale: Some(mgl64.Vec3{2, 2, 2}), Solid: Some(false)},
			{Key: Key{"main.npl", "ball"}, Removed: true},
		},
		Strokes: []Stroke{
			{Raise, 4, 0.24, []Dab{{10, 0}, {11, 0.5}}}, {Lower, 2, 0.12, []Dab{{-1, -1}}},
			{Flatten, 4, 1.5, []Dab{{10, 0}}}, {Smooth, 4, 0, []Dab{{10, 0, 1.4, 0.1, -0.2}}},
		},
	}
	if got := parse(t, fixture(t)).Layout(); !sameLayout(got, layout) {
		t.Errorf("read %+v", got)
	}
	var d Document
	for _, s := range layout.Strokes {
		d = d.Brushed(s)
	}
	for _, it := range layout.Items {
		d = d.With(it)
	}
	want(t, d, fixture(t))
}

func TestFilesAsPeopleSaveThemReadAlikeAndKeepTheirForm(t *testing.T) {
	clean := fixture(t)
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, c := range [][2]string{
		{crlf, crlf}, {"\ufeff" + clean, "\ufeff" + clean}, {wide, crlf}, {strings.ReplaceAll(clean, "\n", "\r"), clean}, {strings.TrimSpace(clean), clean},
	} {
		d := parse(t, c[0])
		if want(t, d, c[1]); !sameLayout(d.Layout(), parse(t, clean).Layout()) {
			t.Errorf("%.40q reads as %+v", c[0], d.Layout())
		}
	}
}

func TestWhatIsNotUnderstoodIsKept(t *testing.T) {
	const line = `ParaEdit.Place{name = "a", model = "builtin:box"}`
	for _, foreign := range []string{
		"--[==[\n" + line + "\n]==]", "local s = [[\n" + line + "\n]]", "if false then\n" + line + "\nend", "local x =\n" + line,
		"-- " + line, line + " print(1)", "print(1) " + line, line + " --[[ and\n on ]]", "repeat\n" + line + "\nuntil true",
		`ParaEdit.Place{name = "a" .. 1, model = "builtin:box"}`, `ParaEdit.Place{name = "a", model = "builtin:box", scale = 2 * 3}`,
		`ParaEdit.Place{name = "a", model = "builtin:box", colour = {1, 1, 1}}`, `ParaEdit.Raise{radius = 1e9, amount = 1, at = {{0, 0}}}`,
	} {
		d := parse(t, mark+foreign+"\n")
		if got := d.Layout(); len(got.Items)+len(got.Strokes) > 0 {
			t.Errorf("%q reads as %+v", foreign, got)
		}
		want(t, d.With(placed("b")), mark+foreign+"\n"+placed("b").String()+"\n")
	}
}

func TestCommentsOutliveTheirLines(t *testing.T) {
	d := parse(t, mark+"-- above\n  ParaEdit.Place({ name = 'a', -- within\n    model = 'builtin:cone'; });  -- after\n-- below\n")
	want(t, d.With(placed("a")), mark+"-- above\n-- within\n"+placed("a").String()+"  -- after\n-- below\n")
	want(t, d.Without(Key{Name: "a"}), mark+"-- above\n-- within\n-- after\n-- below\n")
}

func TestAFileThatCannotBeAddedToIsRefusedWithItsLine(t *testing.T) {
	a := placed("a").String() + "\n"
	for text, why := range map[string]string{
		"print(1)":                     "1: the editor did not make this file",
		"-- Paranode edits, format 2":  "1: this format is newer",
		mark + "\nx = 'open":           "3: a string or a comment is not closed",
		mark + "--[[ open":             "2: a string or a comment is not closed",
		mark + "if x then\n" + a:       "2: this is not finished",
		mark + "x =":                   "2: this is not finished",
		mark + "repeat until":          "2: this is not finished",
		mark + a + "end":               `3: "end" closes nothing`,
		mark + "return {}":             "2: nothing can be added",
		mark + a + a:                   `3: there is another line for "a"`,
		strings.Repeat(" ", MaxFile+1): "1: the file is larger",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), why) {
			t.Errorf("%.60q gives %v, not %s", text, err, why)
		}
	}
}

func TestFollowKeepsWhatWasDoneSince(t *testing.T) {
	stroke := Stroke{Raise, 4, 1, []Dab{{}}}
	before := parse(t, mark).With(placed("a"))
	after := before.With(placed("b")).Brushed(stroke)
	undone, ok := parse(t, string(after.Bytes())+"-- mine\n").Follow(after, before)
	if want(t, undone, string(before.Bytes())+"-- mine\n"); !ok {
		t.Error("it was refused")
	}
	changed := placed("b")
	changed.Solid = Some(true)
	if _, ok := after.With(changed).Follow(after, before); ok {
		t.Error("a line that was changed since has been dropped")
	}
}

// FuzzParse has any file that is taken keep its edits, and gain just the one that is added.
func FuzzParse(f *testing.F) {
	f.Add([]byte(fixture(f)), "a\"\\\x00\xff]]\u202e1")
	f.Add([]byte(mark+"for i = 1, 2 do --[=[ ]=] x = '\\065' end\r\nParaEdit.Remove({neuron='a',name='b'});--c"), "b")
	f.Fuzz(func(t *testing.T, file []byte, name string) {
		d, err := Parse(file)
		if err != nil || placed(name).Check() != nil {
			return
		}
		d = d.With(placed(name)).Brushed(Stroke{Lower, 1, 1, []Dab{{}}})
		again, err := Parse(d.Bytes())
		if err != nil || !sameLayout(again.Layout(), d.Layout()) || !bytes.Equal(again.Bytes(), d.Bytes()) {
			t.Fatalf("%q reads back as %q: %v", d.Bytes(), again.Bytes(), err)
		}
	})
}
