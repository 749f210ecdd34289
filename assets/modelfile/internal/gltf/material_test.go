package gltf

import (
	"math"
	"testing"

	"paranode/assets/model"
)

func TestBlendGlowAndDiffuse(t *testing.T) {
	m := mustDecode(t, square(props{"materials": `[{"alphaMode": "BLEND", "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 0},
		"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4},
		"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.5, 7, 0, 0.25], "diffuseTexture": {"index": 0}}}}]`}))
	got := *m.Parts[0].Material
	want := model.Material{
		Color: [4]float32{0.5, 1, 0, 0.25}, Texture: got.Texture, Blend: true, Emissive: [3]float32{4, 2, 0}, EmissiveTexture: got.Texture,
	}
	if got != want || got.Texture == nil || len(m.Warnings) > 0 {
		t.Errorf("material is %+v, with warnings %q", got, m.Warnings)
	}
}

func TestAMaterialMayRefuseATint(t *testing.T) {
	for extras, want := range map[string]bool{
		`{"tint": false}`: true, `{"tint": true}`: false, `{"tint": "red"}`: false, `{}`: false, `[7]`: false, `null`: false,
	} {
		m := mustDecode(t, square(props{
			"meshes":    `[{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}]`,
			"materials": `[{"extras": ` + extras + `}]`,
		}))
		if got := m.Parts[0].Material.Untinted; got != want {
			t.Errorf("with the extras %s, Untinted is %v", extras, got)
		}
	}
}

func TestATextureChoosesAndTurnsItsCoordinates(t *testing.T) {
	m := mustDecode(t, square(props{
		"meshes": `[{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_2": 1}, "material": 0}]}]`,
		"materials": `[{"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0, "texCoord": 1,
			"extensions": {"KHR_texture_transform": {"texCoord": 2, "rotation": 1.5707963267948966}}}}]`,
	}))
	if got := m.Parts[0].Mesh.UVs[3]; got != [2]float32{0, -1} {
		t.Errorf("(1, 0) became %v", got)
	}
}

func TestAMissingFileIsOnePlaceholderAndOneWarning(t *testing.T) {
	m := mustDecode(t, manyTextures(3, func(int) string { return "wood.png" }))
	if want := `a placeholder is shown: image "wood.png": file does not exist`; len(m.Warnings) != 1 || m.Warnings[0] != want {
		t.Errorf("warnings are %q", m.Warnings)
	}
	if m.Parts[2].Material.Texture != model.Placeholder().Parts[0].Material.Texture {
		t.Error("there is no placeholder")
	}
}

func lit(light string) props {
	return props{
		"extensions": `{"KHR_lights_punctual": {"lights": [` + light + `]}}`,
		"nodes": `[{"mesh": 0, "children": [1], "scale": [2, 2, 2]},
			{"translation": [0, 3, 0], "rotation": [-1, 0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}}]`,
	}
}

func TestLights(t *testing.T) {
	at := [3]float64{0, 6, 0}
	for light, want := range map[string]model.Light{
		`{"type": "point", "intensity": 0.4}`:   {Position: at, Color: [3]float32{0.4, 0.4, 0.4}, Range: 2},
		`{"type": "point", "intensity": 54351}`: {Position: at, Color: [3]float32{2, 2, 2}, Range: 30},
		`{"type": "spot", "color": [1, 0.5, 0], "range": 9}`: {
			Position: at, Color: [3]float32{1, 0.5, 0}, Range: 9, Direction: [3]float64{0, -1, 0}, Cone: math.Pi / 4,
		},
	} {
		if m := mustDecode(t, square(lit(light))); len(m.Lights) != 1 || m.Lights[0] != want {
			t.Errorf("%s gives %+v", light, m.Lights)
		}
	}
}

func TestAMissingTextureShowsWithoutCoordinatesButDoesNotGlow(t *testing.T) {
	m := mustDecode(t, square(props{
		"meshes": `[{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}]`, "images": uriList("lost.png"),
		"materials": `[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}]`,
	}))
	part, want := m.Parts[0], model.Material{Color: white, Texture: placeholder()}
	if *part.Material != want || len(part.Mesh.UVs) != len(part.Mesh.Positions) || len(m.Warnings) != 2 {
		t.Errorf("got %+v with %d UVs and the warnings %q", part.Material, len(part.Mesh.UVs), m.Warnings)
	}
}

func TestAWebPSourceIsPreferredAndOtherScenesAreWarnedOf(t *testing.T) {
	m := mustDecode(t, square(props{
		"extensionsRequired": `["EXT_texture_webp"]`, "scenes": `[{"nodes": [0]}, {}]`,
		"images": uriList(dataURI(blankPNG(4096, 2))), "textures": `[{"source": 9, "extensions": {"EXT_texture_webp": {"source": 0}}}]`,
		"materials": `[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]`,
	}))
	if width := m.Parts[0].Material.Texture.Image.Rect.Dx(); width != 2048 || len(m.Warnings) != 1 || m.Warnings[0] != "only the default scene is shown, of 2" {
		t.Errorf("the texture is %d wide, with the warnings %q", width, m.Warnings)
	}
}
