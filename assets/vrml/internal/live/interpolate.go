package live

import (
	"math"
	"slices"
	"sort"

	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/affine"
	"paranode/assets/vrml/internal/graph"
)

// interpolate gives nil for a node with no keys.
func interpolate(n *graph.Node, fraction float64) []float64 {
	keys, values, kind := n.Numbers("key"), n.Numbers("keyValue"), n.Type.Field("value_changed").Kind
	width := kind.Width
	if kind.Many && len(keys) > 0 {
		width *= len(values) / kind.Width / len(keys)
	}
	if len(keys) == 0 || width == 0 || len(values) < width {
		return nil
	}
	keys = keys[:min(len(keys), len(values)/width)]
	next := sort.Search(len(keys), func(i int) bool { return keys[i] > fraction })
	from := values[max(next-1, 0)*width:][:width:width]
	if next == 0 || next == len(keys) || keys[next-1] == fraction || n.Is("BooleanSequencer") || n.Is("IntegerSequencer") {
		return from
	}
	to, t := values[next*width:][:width], (fraction-keys[next-1])/(keys[next]-keys[next-1])
	switch n.Type.Name {
	case "OrientationInterpolator":
		q, end := affine.Quaternion(from), affine.Quaternion(to)
		q.Slerp(&end, t)
		return affine.AxisAngle(q)
	case "ColorInterpolator":
		return mixHues(from, to, t)
	case "NormalInterpolator":
		return mixNormals(from, to, t)
	}
	return mix(from, to, t)
}

func mix(from, to []float64, t float64) []float64 {
	mixed := slices.Clone(from)
	for i := range mixed {
		mixed[i] += float64((to[i] - from[i]) * t)
	}
	return mixed
}

// mixNormals goes along great circles.
func mixNormals(from, to []float64, t float64) (mixed []float64) {
	for i := 0; i < len(from); i += 3 {
		a, b := affine.UnitOr(spatial.Vector(from[i:]), spatial.Vector{1: 1}), affine.UnitOr(spatial.Vector(to[i:]), spatial.Vector{1: 1})
		axis := a.Cross(b)
		q, whole := spatial.Quaternion{3: 1}, spatial.Quaternion{axis[0], axis[1], axis[2], 1 + a.Dot(b)}
		whole.Normalize()
		q.Slerp(&whole, t)
		normal := affine.Direction(spatial.Rotation(q), a)
		mixed = append(mixed, normal[:]...)
	}
	return mixed
}

// mixHues goes the short way round the hues, as the standard asks.
func mixHues(from, to []float64, t float64) []float64 {
	const round = 6
	a, b := hsvOf(from), hsvOf(to)
	if a[1] == 0 {
		a[0] = b[0] // grey has no hue
	} else if b[1] == 0 {
		b[0] = a[0]
	}
	b[0] = a[0] + math.Remainder(b[0]-a[0], round)
	hsv, rgb := mix(a, b, t), make([]float64, 3)
	for i := range rgb {
		away := math.Abs(math.Remainder(hsv[0]-float64(2*i), round))
		rgb[i] = hsv[2] * (1 - float64(hsv[1]*min(max(away-1, 0), 1)))
	}
	return rgb
}

// hsvOf has its hue in sixths of a turn.
func hsvOf(color []float64) []float64 {
	rgb := make([]float64, 3)
	for i := range rgb {
		rgb[i] = min(max(color[i], 0), 1)
	}
	most, least := slices.Max(rgb), slices.Min(rgb)
	if most == least {
		return []float64{0, 0, most}
	}
	top := slices.Index(rgb, most)
	return []float64{float64(2*top) + (rgb[(top+1)%3]-rgb[(top+2)%3])/(most-least), (most - least) / most, most}
}
