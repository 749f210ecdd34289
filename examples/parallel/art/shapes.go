package main

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

func reversed(corners []vec) []vec {
	corners = slices.Clone(corners)
	slices.Reverse(corners)
	return corners
}

func (p pen) face(corners ...vec) { p.shape(corners) }

// sheet adds a face that is seen from both sides.
func (p pen) sheet(corners ...vec) { p.shape(corners, reversed(corners)) }

// panel adds a rectangle that stands on the pen and faces +X.
func (p pen) panel(height, width float64) {
	z := width / 2
	p.face(vec{0, 0, z}, vec{0, 0, -z}, vec{0, height, -z}, vec{0, height, z})
}

// patch adds a rectangle that lies round the pen and faces up.
func (p pen) patch(depth, width float64) { p.face(rectangle(depth, 0, width)...) }

func rectangle(depth, y, width float64) []vec {
	x, z := depth/2, width/2
	return []vec{{x, y, z}, {x, y, -z}, {-x, y, -z}, {-x, y, z}}
}

// circle has the middle of a side at +X, or is one point if it has no radius.
func circle(sides int, radius, y float64) []vec {
	if radius == 0 {
		return []vec{{0, y, 0}}
	}
	corners := make([]vec, sides)
	for i := range corners {
		angle := (float64(i) - 0.5) / float64(sides)
		corners[i] = vec{radius * cos(angle), y, -radius * sin(angle)}
	}
	return corners
}

func (p pen) disc(sides int, radius float64) { p.face(circle(sides, radius, 0)...) }

// skin gives the faces that join rings, from the bottom up.
func skin(rings ...[]vec) (faces [][]vec) {
	for i, above := range rings[1:] {
		below := rings[i]
		for j := range max(len(below), len(above)) {
			faces = append(faces, slices.Compact([]vec{
				below[j%len(below)], below[(j+1)%len(below)], above[(j+1)%len(above)], above[j%len(above)],
			}))
		}
	}
	return faces
}

// loft adds the closed solid through some rings.
func (p pen) loft(rings ...[]vec) {
	p.shape(append(skin(rings...), reversed(rings[0]), rings[len(rings)-1])...)
}

// box stands on the pen, as do taper and lathe.
func (p pen) box(depth, height, width float64) { p.taper(depth, height, width, depth, width) }

func (p pen) taper(depth, height, width, topDepth, topWidth float64) {
	p.loft(rectangle(depth, 0, width), rectangle(topDepth, height, topWidth))
}

func circles(sides int, profile []float64) (rings [][]vec) {
	for pair := range slices.Chunk(profile, 2) {
		rings = append(rings, circle(sides, pair[0], pair[1]))
	}
	return rings
}

// lathe turns a profile, of radius and height from the bottom up, about Y.
func (p pen) lathe(sides int, profile ...float64) { p.loft(circles(sides, profile)...) }

// tube is lathe with open ends.
func (p pen) tube(sides int, profile ...float64) { p.shape(skin(circles(sides, profile)...)...) }

// aimed stands at one point with its Y towards another.
func (p pen) aimed(from, to vec) (aimed pen, length float64) {
	d := to.Sub(from)
	p = p.at(from.Elem())
	if math.Abs(d.Z()) > 1e-9 {
		p = p.turn(mgl64.RadToDeg(math.Atan2(-d.Z(), d.X())))
		d[0] = math.Hypot(d.X(), d.Z())
	}
	return p.pitch(mgl64.RadToDeg(math.Atan2(-d.X(), d.Y()))), math.Hypot(d.X(), d.Y())
}

func (p pen) rod(from, to vec, sides int, radius, endRadius float64) {
	p, length := p.aimed(from, to)
	p.lathe(sides, radius, 0, endRadius, length)
}

// beams lays square timbers from each point to the next.
func (p pen) beams(thickness float64, points ...vec) {
	for i, to := range points[1:] {
		p.rod(points[i], to, 4, thickness/math.Sqrt2, thickness/math.Sqrt2)
	}
}

// slab thickens a convex outline along X. The outline lists right and up as
// seen from +X, counter-clockwise.
func (p pen) slab(thickness float64, outline ...float64) {
	var back, front []vec
	for pair := range slices.Chunk(outline, 2) {
		back, front = append(back, vec{-thickness / 2, pair[1], -pair[0]}), append(front, vec{thickness / 2, pair[1], -pair[0]})
	}
	p.loft(back, front)
}

// lump adds an uneven ball round the pen, of 2 × sides × bands triangles.
func (p pen) lump(radius float64, sides, bands int) {
	rings := make([][]vec, bands+2)
	for i := range rings {
		rise := float64(i) / float64(2*bands+2)
		for j := range sides {
			angle, r := (float64(j)+float64(i)/2)/float64(sides), radius*p.between(0.88, 1.1)
			rings[i] = append(rings[i], vec{r * sin(rise) * cos(angle), -0.9 * r * cos(rise), -r * sin(rise) * sin(angle)})
			if i == 0 || i > bands {
				break
			}
		}
	}
	var faces [][]vec
	for _, face := range skin(rings...) {
		if len(face) == 4 {
			faces, face = append(faces, []vec{face[0], face[1], face[3]}), face[1:]
		}
		faces = append(faces, face)
	}
	p.shape(faces...)
}

// ball adds an even one.
func (p pen) ball(r float64, sides int) {
	p.lathe(sides, 0.5*r, -0.9*r, r, -0.35*r, r, 0.35*r, 0.5*r, 0.9*r)
}

// gem adds two pyramids that meet at the pen.
func (p pen) gem(sides int, radius, half float64) { p.lathe(sides, 0, -half, radius, 0, 0, half) }

// hoop adds a ring that lies round the pen.
func (p pen) hoop(sides int, radius, thickness float64) {
	r, t := radius, thickness/2
	p.tube(sides, r-t, -t, r+t, -t, r+t, t, r-t, t, r-t, -t)
}
