package craft

import (
	"image"
	"math"
	"slices"

	"paranode/assets/model"
)

// rounding allows for processors that round differently.
const rounding = 2e-3

// Alike reports whether two models look the same, at rest and in each clip.
func Alike(a, b *model.Model) bool {
	if a.Rig == nil || b.Rig == nil {
		return a.Rig == b.Rig && slices.EqualFunc(a.Parts, b.Parts, alikeParts)
	}
	if !slices.EqualFunc(a.Parts, b.Parts, alikeParts) || !slices.EqualFunc(a.Rig.Clips, b.Rig.Clips, func(a, b model.Clip) bool {
		return a.Name == b.Name && math.Abs(a.Duration-b.Duration) < rounding
	}) {
		return false
	}
	var poser model.Poser
	for i, clip := range a.Rig.Clips {
		for _, share := range []float64{0, 0.2, 0.45, 0.7, 1} {
			playing := []model.Playing{{Clip: i, Time: share * clip.Duration, Weight: 1}}
			if !slices.EqualFunc(poser.Pose(a, playing), poser.Pose(b, playing), alikeParts) {
				return false
			}
			poser.Reset()
		}
	}
	return true
}

// alikeParts goes by the triangles' corners, since rounding may change which
// of them share a vertex.
func alikeParts(a, b model.Part) bool {
	m, n := a.Mesh, b.Mesh
	return near(a.Transform[:], b.Transform[:], rounding) && alikeMaterials(*a.Material, *b.Material) &&
		(len(m.Normals) == 0) == (len(n.Normals) == 0) && (len(m.UVs) == 0) == (len(n.UVs) == 0) &&
		slices.EqualFunc(m.Indices, n.Indices, func(i, j uint32) bool {
			return near(m.Positions[i][:], n.Positions[j][:], rounding) &&
				near(m.Colors[i][:], n.Colors[j][:], 5*rounding) &&
				(len(m.Normals) == 0 || near(m.Normals[i][:], n.Normals[j][:], rounding)) &&
				(len(m.UVs) == 0 || near(m.UVs[i][:], n.UVs[j][:], rounding))
		})
}

func near[T float32 | float64](a, b []T, within T) bool {
	return slices.EqualFunc(a, b, func(a, b T) bool { return max(a-b, b-a) < within })
}

func alikeMaterials(a, b model.Material) bool {
	if s, t := a.Texture, b.Texture; s != nil && t != nil && s.WrapU == t.WrapU && s.WrapV == t.WrapV && AlikePictures(s.Image, t.Image) {
		a.Texture = t
	}
	return a == b
}

// AlikePictures reports whether two pictures differ by no more than rounding.
func AlikePictures(a, b *image.NRGBA) bool {
	if a.Rect != b.Rect {
		return false
	}
	different := 0
	for i, value := range a.Pix {
		if other := b.Pix[i]; max(value, other)-min(value, other) > 1 {
			different++
		}
	}
	return different <= len(a.Pix)/1000
}
