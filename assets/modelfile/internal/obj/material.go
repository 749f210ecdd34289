package obj

import (
	"errors"
	"strings"

	"paranode/assets/internal/intake"
	"paranode/assets/model"
)

var white = [4]float32{1, 1, 1, 1}

// material is a library's statements about one material. Nil is not stated.
type material struct {
	folder                                    string
	diffuse, emissive, dissolve, transparency *[3]float64
	diffuseMap, opacityMap, emissiveMap       *textureMap
	unlit                                     bool
	wrong                                     error
}

// plain shows both sides: OBJ has no way to say, and modelling tools show both,
// so artists leave faces turned either way.
func plain() *model.Material { return &model.Material{Color: white, DoubleSided: true} }

func (m *material) read(s statement, notes *intake.Notes) (err error) {
	switch s.keyword {
	case "kd":
		m.diffuse, err = readColor(s.rest)
	case "ke":
		m.emissive, err = readColor(s.rest)
	case "d":
		if word, rest := cutWord(s.rest); word == "-halo" {
			notes.Warn("halos are not supported")
			s.rest = rest
		}
		m.dissolve, err = readColor(s.rest)
	case "tr":
		m.transparency, err = readColor(s.rest)
	case "illum":
		m.unlit = uncommented(s.rest) == "0"
	case "map_kd":
		m.diffuseMap = readMap(s.rest, notes)
	case "map_d", "map_opacity":
		m.opacityMap = readMap(s.rest, notes)
	case "map_ke", "map_emissive":
		m.emissiveMap = readMap(s.rest, notes)
	case "ka", "map_ka", "ks", "ns", "ni", "tf", "km", "sharpness", "pr", "pm", "ps", "pc", "pcr", "aniso", "anisor":
		// Nearly every file has these. Ambient light takes the diffuse colour, and
		// no surface has highlights or bends light.
	case "bump", "map_bump", "norm", "map_kn", "disp", "map_disp":
		notes.Warn("bump, normal and displacement maps are not supported")
	case "map_ks", "map_ns", "map_pr", "map_pm", "refl", "map_refl":
		notes.Warn("specular, roughness and reflection maps are not supported")
	default:
		notes.Warn("the material statement %.40q is not supported", s.keyword)
	}
	return err
}

// readColor reads three numbers, or one that stands for all.
func readColor(text string) (*[3]float64, error) {
	if strings.HasPrefix(text, "spectral") || strings.HasPrefix(text, "xyz") {
		return nil, errors.New("spectral and CIE XYZ colours are not supported")
	}
	var c [3]float64
	switch n, err := numbers(c[:], text); {
	case err != nil:
		return nil, err
	case n == 1:
		c[1], c[2] = c[0], c[0]
	case n != len(c):
		return nil, errors.New("it needs one number or three")
	}
	return &c, nil
}

func (m *material) opacity() float64 {
	switch {
	case m.dissolve != nil && (m.dissolve[0] != 0 || m.opacityMap == nil): // Blender wrote 0 beside a map
		return m.dissolve[0]
	case m.transparency != nil && m.transparency[0] < 1: // some tools write Tr 1 for opaque
		return 1 - m.transparency[0]
	}
	return 1
}

func (m *material) build(files *intake.Files) *model.Material {
	look, c := plain(), [3]float64{1, 1, 1}
	if m.diffuse != nil {
		c = *m.diffuse
	}
	look.Color = intake.Color(c[0], c[1], c[2], m.opacity())
	look.Blend, look.Unlit = look.Color[3] < 1, m.unlit

	base, mask := m.diffuseMap.load(files, m.folder), m.opacityMap.load(files, m.folder)
	switch {
	case m.diffuseMap != nil && base != nil && mask != nil:
		files.Masked(base, mask).Cover(look, m.diffuseMap.wrap)
	case m.diffuseMap != nil:
		base.Cover(look, m.diffuseMap.wrap)
	case mask != nil:
		color := look.Color // a mask does not replace black
		files.Masked(nil, mask).Cover(look, m.opacityMap.wrap)
		look.Color = color
	}

	if e := m.emissive; e != nil {
		glow := intake.Color(e[0], e[1], e[2], 1)
		look.Emissive = [3]float32(glow[:3])
	}
	if glow := m.emissiveMap.load(files, m.folder); glow != nil {
		look.EmissiveTexture = glow.Texture(m.emissiveMap.wrap)
		if look.Emissive == [3]float32{} {
			look.Emissive = [3]float32{1, 1, 1}
		}
	} else if m.emissiveMap != nil {
		look.Emissive = [3]float32{}
	}
	return look
}
