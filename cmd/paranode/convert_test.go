package main

import (
	"bytes"
	"image"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/assets/vrml"
	"paranode/node"
)

// pictureOf runs a script in a folder, and fails if it reports more than warnings.
func pictureOf(t *testing.T, dir, script string, ticks int64) *image.RGBA {
	t.Helper()
	main := filepath.Join(dir, "main.npl")
	if err := saveScript(main, script, true); err != nil {
		t.Fatal(err)
	}
	var logged bytes.Buffer
	result, err := node.Run(t.Context(), main, node.RunOptions{Ticks: ticks, Print: func(line string) { t.Errorf("it printed %q", line) },
		Log: slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelError}))})
	if err != nil || result.Failed || logged.Len() > 0 {
		t.Fatalf("%v\n%s", err, &logged)
	}
	return (&screenshot{size: size{width: 160, height: 120}}).draw(result.Scene)
}

// sameAsLoaded checks a converted script against LoadScene, at the start and later.
func sameAsLoaded(t *testing.T, dir, name string) {
	t.Helper()
	converted, err := convert(t.Context(), filepath.Join(dir, name), "")
	if err != nil {
		t.Fatal(err)
	}
	for _, ticks := range []int64{4, 33} {
		loaded := pictureOf(t, dir, "ParaScene.LoadScene('', "+vrml.LuaString(name)+", {world = true})", ticks)
		if !bytes.Equal(loaded.Pix, pictureOf(t, dir, converted.Script, ticks).Pix) {
			t.Errorf("the pictures differ after %d ticks", ticks)
		}
	}
}

func TestEveryPublicSceneLooksTheSameConverted(t *testing.T) {
	for _, folder := range []string{"vrml", "x3d"} {
		corpus, err := filepath.Abs("../../../shared/corpus/" + folder)
		table, readErr := os.ReadFile(filepath.Join(corpus, "EXPECTED.tsv"))
		if err != nil || readErr != nil {
			t.Skipf("no public scenes to test with: %v", readErr)
		}
		dir := t.TempDir() // a script must be in the same world as its files
		if err := os.CopyFS(dir, os.DirFS(corpus)); err != nil {
			t.Fatal(err)
		}
		_, rows, _ := strings.Cut(string(table), "\n")
		for row := range strings.Lines(rows) {
			name, _, _ := strings.Cut(row, "\t")
			t.Run(name, func(t *testing.T) { sameAsLoaded(t, dir, name) })
		}
	}
}

func TestAwkwardScenesLookTheSameConverted(t *testing.T) {
	const box = "Shape { geometry Box {} } "
	for name, scene := range map[string]string{
		"deep and wide": strings.Repeat("Transform { translation 0.1 0.1 0 children [ "+strings.Repeat("Group {} ", 45)+box, 150) + strings.Repeat("] }", 150),
		"text like Lua": `DEF print('x')-- Shape { geometry Text { string ["\"}, print(1), {\"" "]] \\" "a
			print(2)"] } } USE print('x')--`,
		"instances": `PROTO Spin [ exposedField SFTime end 2 field MFNode of [] eventOut SFFloat at ] { DEF T Transform { children IS of }
			DEF C TimeSensor { loop TRUE cycleInterval IS end fraction_changed IS at } DEF O OrientationInterpolator { key [0 1] keyValue [0 0 1 0, 0 0 1 3] }
			ROUTE C.fraction_changed TO O.set_fraction ROUTE O.value_changed TO T.rotation }
			DEF T Spin { of DEF B Collision { proxy Shape { geometry Cone {} } children ` + box + ` } } Transform { translation 3 0 0 children Spin { end 5 of USE B } }
			Shape { geometry Sphere { radius 1.3 } appearance Appearance { material DEF M Material {} } } ROUTE T.at TO M.transparency`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := saveScript(filepath.Join(dir, "a.wrl"), "#VRML V2.0 utf8\n"+scene, false); err != nil {
				t.Fatal(err)
			}
			sameAsLoaded(t, dir, "a.wrl")
		})
	}
}
