package main

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// An icon's side and outline in pixels, and the samples along a pixel.
const iconSide, outline, fine = 64, 2, 4

// A facet is a triangle in a picture's axes: right, down, and towards the eye.
type facet struct {
	corners, colors [3]vec
}

// facets gives a figure's triangles as seen from +X, lit, and fitted to the icon.
func facets(draw func(pen)) (all []facet) {
	var f *figure
	m := build(func(p pen) { f = p.figure; draw(p) })
	light := vec{-0.45, -0.6, 0.66}
	low, high := vec{9, 9}, vec{-9, -9}
	for _, part := range m.Parts {
		for i := 0; i < len(part.Mesh.Indices); i += 3 {
			var t facet
			for c, index := range part.Mesh.Indices[i : i+3] {
				at := widen(part.Mesh.Positions[index]).Add(f.origins[part.Node])
				t.corners[c], t.colors[c] = vec{-at.Z(), -at.Y(), at.X()}, widen(mgl32.Vec4(part.Mesh.Colors[index]).Vec3())
				for axis, value := range t.corners[c].Vec2() {
					low[axis], high[axis] = min(low[axis], value), max(high[axis], value)
				}
			}
			normal := t.corners[2].Sub(t.corners[0]).Cross(t.corners[1].Sub(t.corners[0]))
			if normal.Z() < 1e-9 {
				continue
			}
			for c := range t.colors {
				if !part.Material.Unlit {
					t.colors[c] = t.colors[c].Mul(0.42 + 0.75*max(0, normal.Normalize().Dot(light)))
				}
			}
			all = append(all, t)
		}
	}
	// The odd fractions keep edges off the samples, where rounding would decide.
	zoom := fine * (iconSide - 2*outline - 1.93) / max(high.X()-low.X(), high.Y()-low.Y())
	middle := vec{fine*iconSide/2 + 0.137, fine*iconSide/2 + 0.291}
	for i := range all {
		for c, corner := range all[i].corners {
			all[i].corners[c] = corner.Sub(low.Add(high).Mul(0.5)).Mul(zoom).Add(middle)
		}
	}
	return all
}

func widen(v [3]float32) vec { return vec{float64(v[0]), float64(v[1]), float64(v[2])} }

type sample struct {
	color           vec
	depth           float64
	filled, covered bool // by a facet; by one or by the outline
}

type canvas [fine * iconSide][fine * iconSide]sample

func (c *canvas) fill(t facet) {
	a, b, d := t.corners[0], t.corners[1], t.corners[2]
	area := func(p, q, r vec) float64 { return q.Sub(p).Cross(r.Sub(p)).Z() }
	for y := int(min(a.Y(), b.Y(), d.Y())); y <= int(max(a.Y(), b.Y(), d.Y())); y++ {
		for x := int(min(a.X(), b.X(), d.X())); x <= int(max(a.X(), b.X(), d.X())); x++ {
			at := vec{float64(x), float64(y)}
			w := vec{area(at, b, d), area(a, at, d), area(a, b, at)}.Mul(1 / area(a, b, d))
			depth := w.Dot(vec{a.Z(), b.Z(), d.Z()})
			if s := &c[y][x]; min(w[0], w[1], w[2]) >= 0 && (!s.filled || depth > s.depth+0.01) {
				*s = sample{t.colors[0].Mul(w[0]).Add(t.colors[1].Mul(w[1])).Add(t.colors[2].Mul(w[2])), depth, true, true}
			}
		}
	}
}

func (c *canvas) surround() {
	const reach = outline * fine
	dark := vec{0.03, 0.018, 0.03}
	for y := reach; y < len(c)-reach; y++ {
		for x := reach; x < len(c)-reach; x++ {
			if !c[y][x].filled || c[y-1][x].filled && c[y+1][x].filled && c[y][x-1].filled && c[y][x+1].filled {
				continue
			}
			for dy := -reach; dy <= reach; dy++ {
				for dx := -reach; dx <= reach; dx++ {
					if s := &c[y+dy][x+dx]; !s.covered && dx*dx+dy*dy <= reach*reach {
						s.color, s.covered = dark, true
					}
				}
			}
		}
	}
}

// portrait draws a figure as an icon.
func portrait(draw func(pen)) *image.NRGBA {
	c := new(canvas)
	for _, t := range facets(draw) {
		c.fill(t)
	}
	c.surround()
	img := image.NewNRGBA(image.Rect(0, 0, iconSide, iconSide))
	for i := range iconSide * iconSide {
		x, y := i%iconSide, i/iconSide
		var sum vec
		covered := 0
		for n := range fine * fine {
			if s := c[fine*y+n/fine][fine*x+n%fine]; s.covered {
				sum, covered = sum.Add(s.color), covered+1
			}
		}
		level := func(linear float64) uint8 { return uint8(255 * math.Pow(min(1, linear/float64(covered)), 1/2.2)) }
		if covered > 0 {
			img.SetNRGBA(x, y, color.NRGBA{R: level(sum[0]), G: level(sum[1]), B: level(sum[2]), A: uint8(255 * covered / (fine * fine))})
		}
	}
	return img
}
