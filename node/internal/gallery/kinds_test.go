package gallery

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"paranode/assets"
)

// beep is a WAV file of the samples 1 and 2.
const beep = "RIFF\x00\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x00\x00\x00\x00\x02\x00\x10\x00" +
	"data\x04\x00\x00\x00\x01\x00\x02\x00"

func TestSoundsFontsAndScenesLoadAndAreWeighed(t *testing.T) {
	g, reports := open(t, Config{Files: &shelf{files: map[string]string{
		"a.wav": beep, "a.ttf": string(goregular.TTF), "a.wrl": "#VRML V2.0 utf8\nShape { geometry Box {} }",
	}}})
	s, _ := load(t, g, Sound, "a.wav").Sound()
	font, _ := load(t, g, Font, "a.ttf").Font()
	scene, _ := load(t, g, Scene, "a.wrl").Scene()
	if len(reports) != 0 {
		t.Fatal(<-reports)
	}
	if s.Rate != 8000 || s.Samples[1] != 2 || len(font) != len(goregular.TTF) {
		t.Errorf("got %+v and a font of %d bytes", s, len(font))
	}
	expectStats(t, g, Stats{Assets: 3, MeshBytes: scene.Bytes(), PictureBytes: int64(len(font)), SoundBytes: 4})
}

func TestAnUnusedSoundMakesRoomAndAHeldOneDoesNot(t *testing.T) {
	g, reports := open(t, Config{Files: &shelf{files: map[string]string{"a": beep, "b": beep, "c": beep}}})
	g.budget.sounds = 7
	first := load(t, g, Sound, "a")
	if s, arrived := load(t, g, Sound, "b").Sound(); s != nil || !arrived || !errors.Is(<-reports, errNoRoom) {
		t.Errorf("with no room: %v, %v", s, arrived)
	}
	first.Release()
	if s, _ := load(t, g, Sound, "c").Sound(); s == nil {
		t.Error("the unused sound was kept instead")
	}
	expectStats(t, g, Stats{Assets: 2, SoundBytes: 4})
}

func TestEveryKindThatIsMissingOrBrokenArrivesWithOneReport(t *testing.T) {
	for kind, broken := range map[Kind]string{
		Model: "not a model", Collider: "not a model", Texture: "not a PNG", Heights: "not a PNG",
		Sound: "not a WAV", Font: "not a usable TTF", Scene: "VRML",
	} {
		for path, cause := range map[string]string{"missing": "no such file", "broken": broken} {
			g, reports := open(t, Config{Files: &shelf{files: map[string]string{"broken": "\x01rubbish"}}})
			load(t, g, kind, path)
			a := load(t, g, kind, path)
			if c := a.content(); !c.arrived() || !showsStandIn(a) || c.sound != nil || c.font != nil || c.scene != nil || len(reports) != 1 {
				t.Fatalf("a %s %s shows %+v, with %d reports", path, kind, c, len(reports))
			}
			if got := (<-reports).Error(); !strings.Contains(got, `"`+path+`"`) || !strings.Contains(got, cause) {
				t.Errorf("a %s %s gave %q, want %q", path, kind, got, cause)
			}
		}
	}
}

func TestThePlaceholderOfAMissingPictureIsNeverShrunk(t *testing.T) {
	before := placeholderTexture().Image.Rect
	g, _ := open(t, Config{Files: newShelf(t)})
	g.budget.pictures = 4 * pictureShare
	if a := load(t, g, Model, "models/bare.gltf"); showsStandIn(a) || placeholderTexture().Image.Rect != before {
		t.Errorf("it went from %v to %v", before, placeholderTexture().Image.Rect)
	}
}

func TestReferencesResolveInAFolderAndNeverLeaveIt(t *testing.T) {
	top, stock := t.TempDir(), newShelf(t).files
	write := func(path, text string) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(top, path)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(top, path), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{"secret.png", "world/top.png", "world/m/Tex/My Skin.png", "world/m/Textures/t.png", "world/m/caf\u00e9.png"} {
		write(path, stock["skin.png"])
	}
	write("world/m/shape.bin", stock["models/shape.bin"])
	for written, found := range map[string]bool{
		`C:\art\tex\MY SKIN.PNG`: true, "file:///C:/tex/my%20skin.png": true, `..\TOP.png`: true, "../../../far/t.png": true,
		"cafe\u0301.png": true, "caf%E9.png": true,
		"../../secret.png": false, "%2E%2E/%2E%2E/secret.png": false, filepath.Join(top, "secret.png"): false,
	} {
		write("world/m/a.gltf", triangle("shape.bin", written))
		files, err := assets.OpenFolder(filepath.Join(top, "world"))
		if err != nil {
			t.Fatal(err)
		}
		g, reports := open(t, Config{Files: files})
		if a := load(t, g, Model, "m/a.gltf"); showsStandIn(a) || textured(a) != found || (len(reports) == 0) != found {
			t.Errorf("%s: textured is %v, with %d reports", written, textured(a), len(reports))
		}
	}
}
