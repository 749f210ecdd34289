package node_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"paranode/world"
)

// sampler uses a picture as a texture, a height map and an image, and loops a sound.
const sampler = `NPL.this(function()
  local grey = tostring("grey.png") -- computed, since the first release lacks it
  local box = ParaScene.CreateMeshPhysicsObject("box", "builtin:box", 1, 1, 1, false, "")
  box:SetTexture(grey)
  box:SetHeadOnText("box")
  ParaScene.Attach(box)
  box:PlaySound("hum.wav", {loop = true})
  ParaTerrain.SetTile(0, 0, grey, {high = 255, texture = grey})
  local panel = ParaUI.CreateUIObject("container", "panel", "_lt", 0, 0, 50, 50)
  panel.background = grey
  panel:AttachToRoot()
end)`

// levels is what a snapshot shows of the sampler's files.
type levels struct{ texture, height, ground, panel, sound int }

func levelsOf(s *world.Snapshot) (l levels) {
	for object := range s.Objects() {
		if object.Text == "box" && object.Model != nil && object.Model.Parts[0].Material.Texture != nil {
			l.texture = int(object.Model.Parts[0].Material.Texture.Image.Pix[0])
		}
	}
	for _, tile := range s.Ground.Tiles {
		if l.height = int(tile.High + 0.5); tile.Texture != nil {
			l.ground = int(tile.Texture.Image.Pix[0])
		}
	}
	for _, shape := range s.UI.Shapes(image.Pt(640, 480)) {
		if shape.Picture.Image != nil {
			l.panel = int(shape.Picture.Image.Pix[0])
		}
	}
	for _, voice := range s.Voices {
		l.sound = int(voice.Sound.Samples[0])
	}
	return l
}

func hum(level int) []byte {
	wav := []byte("RIFF\x26\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\x02\x00\x00\x00")
	return binary.LittleEndian.AppendUint16(wav, uint16(level))
}

func grey(level int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, &image.Gray{Pix: bytes.Repeat([]byte{byte(level)}, 4), Stride: 2, Rect: image.Rect(0, 0, 2, 2)})
	return file.Bytes()
}

func TestEveryKindOfAssetAppearsAndRefreshesInPlace(t *testing.T) {
	m := newMesh(t)
	author, dir := m.add(), folder(t, sampler)
	if err := os.WriteFile(filepath.Join(dir, "hum.wav"), hum(1), 0o644); err != nil {
		t.Fatal(err)
	}
	player := m.visit(author.publish(dir))
	player.log.awaitText("grey.png")
	for _, level := range []int{3, 7} {
		if err := errors.Join(os.WriteFile(filepath.Join(dir, "grey.png"), grey(level), 0o644), os.WriteFile(filepath.Join(dir, "hum.wav"), hum(level), 0o644)); err != nil {
			t.Fatal(err)
		}
		author.publish(dir)
		seen := func() any { return levelsOf(player.session.Loaded(t.Context())) }
		eventually(t, func() bool { return seen() == levels{level, level, level, level, level} }, seen)
	}
}
