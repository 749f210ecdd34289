package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// sceneFile writes a.wrl in a new folder.
func sceneFile(t *testing.T, scene string) (dir, file string) {
	t.Helper()
	dir = t.TempDir()
	file = filepath.Join(dir, "a.wrl")
	if err := saveScript(file, "#VRML V2.0 utf8\n"+scene, false); err != nil {
		t.Fatal(err)
	}
	return dir, file
}

// dataTexture is an ImageTexture whose first so many bytes are noise.
func dataTexture(side, noise int) string {
	img, random := image.NewGray(image.Rect(0, 0, side, side)), rand.New(rand.NewPCG(1, 2))
	for i := range noise {
		img.Pix[i] = uint8(random.Uint32())
	}
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return `ImageTexture { url "data:image/png;base64,` + base64.StdEncoding.EncodeToString(file.Bytes()) + `" }`
}

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestLargeScenesLookTheSameConverted(t *testing.T) {
	const box = "Shape { geometry Box {} } "
	for name, scene := range map[string]string{
		"many numbers": "Shape { geometry IndexedFaceSet { solid FALSE coordIndex [0 70000 99999] coord Coordinate { point [" +
			numbered(99_999, "%[1]d.1 %[1]d.2 %[1]d.3 ") + "0 99999 0] } } }",
		"many lists":  box + numbered(300, "ScalarInterpolator { key [ "+numbered(1000, "%%[1]d.%03d1 ")+"] } "),
		"a long text": box + `WorldInfo { info "` + strings.Repeat("x", 70_000) + `" }`,
		"a picture in many instances": "PROTO P [ field SFVec3f at 0 0 0 ] { Transform { translation IS at children Shape { geometry Box {} appearance Appearance { texture " +
			dataTexture(256, 256*256) + " } } } } " + numbered(60, "P { at %d 0 0 } "),
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := sceneFile(t, scene)
			sameAsLoaded(t, dir, "a.wrl")
		})
	}
}

func TestConvertRefusesALongScriptBeforeWritingIt(t *testing.T) {
	for name, scene := range map[string]string{
		"defaults": "PROTO P [ field MFFloat list [" + strings.Repeat("1 ", 100_000) + "] ] { Group {} } " + numbered(300, "DEF P%d P {} "),
		"urls":     "PROTO P [ field MFString url [" + strings.Repeat(`"" `, 100_000) + "] ] { Group {} } " + numbered(1000, "DEF P%d P {} "),
	} {
		_, file := sceneFile(t, scene)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := convert(t.Context(), file, "")
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "limit of 4 MiB") || used > 100*maxConverted {
			t.Errorf("%s: after %d bytes: %v", name, used, err)
		}
	}
}

func TestConvertFailsIfItsScriptWould(t *testing.T) {
	for why, scene := range map[string]string{
		"more than 1024 pictures": numbered(1025, `Shape { appearance Appearance { texture ImageTexture { url "%d.png" } } } `),
		"pixels in data: URIs":    "Shape { appearance Appearance { texture " + dataTexture(2049, 0) + " } }",
	} {
		_, file := sceneFile(t, scene)
		if _, err := convert(t.Context(), file, ""); err == nil || !strings.Contains(err.Error(), why) || !strings.Contains(err.Error(), "LoadScene") {
			t.Errorf("got %v, want %q", err, why)
		}
	}
}
