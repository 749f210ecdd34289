package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/examples/internal/craft"
)

type vec = mgl64.Vec3

// A pen draws on a figure. Its methods that return a pen give a changed copy.
// Angles are in degrees.
type pen struct {
	*figure
	place     mgl64.Mat4
	finish    finish
	low, high uint32  // a shape's colours at its foot and at its top
	mottle    float64 // how much its faces differ in brightness
}

// A finish is what the triangles of one part have in common.
type finish struct {
	node         int
	glows, tints bool
}

func (p pen) then(m mgl64.Mat4) pen {
	p.place = p.place.Mul4(m)
	return p
}

func (p pen) at(x, y, z float64) pen    { return p.then(mgl64.Translate3D(x, y, z)) }
func (p pen) up(y float64) pen          { return p.at(0, y, 0) }
func (p pen) scale(x, y, z float64) pen { return p.then(mgl64.Scale3D(x, y, z)) }
func (p pen) sized(s float64) pen       { return p.scale(s, s, s) }

// turn is about Y, to the left. pitch is about Z, and raises the front. roll is
// about X, and leans the top towards +Z.
func (p pen) turn(angle float64) pen  { return p.then(mgl64.HomogRotate3DY(mgl64.DegToRad(angle))) }
func (p pen) pitch(angle float64) pen { return p.then(mgl64.HomogRotate3DZ(mgl64.DegToRad(angle))) }
func (p pen) roll(angle float64) pen  { return p.then(mgl64.HomogRotate3DX(mgl64.DegToRad(angle))) }

// in picks a colour, which is shaded towards the foot of each shape.
func (p pen) in(rgb uint32) pen {
	const shadow = 0x46304a
	return p.fading(craft.Blend(rgb, shadow, 0.16), rgb)
}

func (p pen) fading(low, high uint32) pen {
	p.low, p.high = low, high
	return p
}

func (p pen) flat(rgb uint32) pen { return p.fading(rgb, rgb) }

func (p pen) mottled(amount float64) pen {
	p.mottle = amount
	return p
}

func (p pen) glowing(low, high uint32) pen {
	p.finish.glows = true
	return p.fading(low, high)
}

// tinted marks what SetColor changes. In a figure with no such mark, that is all of it.
func (p pen) tinted() pen {
	p.finish.tints = true
	return p
}

// mirrored is the pen and its reflection in Z.
func (p pen) mirrored() []pen { return []pen{p, p.scale(1, 1, -1)} }

// around is the pen turned to face each of n ways.
func (p pen) around(n int) []pen {
	pens := make([]pen, n)
	for i := range pens {
		pens[i] = p.turn(360 * float64(i) / float64(n))
	}
	return pens
}

// strewn is n pens spread evenly, but in no rows, over a disc.
func (p pen) strewn(n int, radius float64) []pen {
	const goldenAngle = 137.5
	pens := make([]pen, n)
	for i := range pens {
		pens[i] = p.turn(goldenAngle*float64(i)).at(radius*math.Sqrt((float64(i)+0.3)/float64(n)), 0, 0).turn(p.between(0, 360))
	}
	return pens
}

// row is n pens a step apart along Z, centred on this one.
func (p pen) row(n int, step float64) []pen {
	pens := make([]pen, n)
	for i := range pens {
		pens[i] = p.at(0, 0, step*(float64(i)-float64(n-1)/2))
	}
	return pens
}

func (p pen) point(v vec) vec { return p.place.Mul4x1(v.Vec4(1)).Vec3() }

// shape adds convex faces, with corners counter-clockwise from outside.
func (p pen) shape(faces ...[]vec) {
	foot, top := math.Inf(1), math.Inf(-1)
	for _, face := range faces {
		for _, corner := range face {
			y := p.point(corner).Y()
			foot, top = min(foot, y), max(top, y)
		}
	}
	low, high := model.Hex(p.low), model.Hex(p.high)
	for _, face := range faces {
		brightness := float32(1 - p.between(0, p.mottle))
		corners := make([]vertex, len(face))
		for i, corner := range face {
			at := p.point(corner)
			const level = 0.01 // a shape with no height has its top colour
			depth := float32((top - at.Y()) / (top - foot + level))
			corners[i] = vertex{narrow(at.Sub(p.origins[p.finish.node])), [4]float32{3: 1}}
			for c := range 3 {
				corners[i].color[c] = brightness * (high[c] + depth*(low[c]-high[c]))
			}
		}
		p.polygon(p.finish, corners, p.place.Det() < 0)
	}
}

func narrow(v vec) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

// sin and cos take turns, so their period is 1.
func sin(turns float64) float64 { return math.Sin(2 * math.Pi * turns) }
func cos(turns float64) float64 { return math.Cos(2 * math.Pi * turns) }
