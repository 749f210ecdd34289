package model

import (
	"math"

	"paranode/assets/internal/spatial"
)

// The biped's sides. A limb's joint is its name plus its side.
const (
	left uint16 = iota
	right
	sides
)

// The biped's joints, which are also its nodes.
const (
	hips, chest, head uint16 = 0, 1, 2

	thigh   = head + 1
	shin    = thigh + sides
	foot    = shin + sides
	arm     = foot + sides
	forearm = arm + sides
	bones   = forearm + sides
)

// The biped's measures, in metres. A thigh is as long as a shin.
const (
	ankleHeight, shinLength = 0.07, 0.33
	kneeHeight              = ankleHeight + shinLength
	hipHeight, hipOut       = kneeHeight + shinLength, 0.105
	waistHeight, neckHeight = 0.9, 1.38

	shoulderHeight, shoulderOut = 1.27, 0.235
	armLength                   = 0.22 // to the elbow
)

// outward is the sign of Z on a side.
func outward(side uint16) float64 { return float64(2*int(side) - 1) }

func bipedBones() ([]Node, *Skin) {
	nodes, skin := make([]Node, bones), &Skin{Joints: make([]int, bones), InverseBinds: make([][16]float64, bones)}
	var places [bones]spatial.Vector
	add := func(joint uint16, name string, parent uint16, place spatial.Vector) {
		nodes[joint] = Node{Name: name, Parent: int(parent), Translation: place.Minus(places[parent]), Scale: [3]float64{1, 1, 1}}
		places[joint] = place
		skin.Joints[joint], skin.InverseBinds[joint] = int(joint), spatial.Translation(spatial.Vector{}.Minus(place))
	}
	add(hips, "hips", hips, spatial.Vector{0, hipHeight, 0})
	nodes[hips].Parent = -1
	add(chest, "chest", hips, spatial.Vector{0, waistHeight, 0})
	add(head, "head", chest, spatial.Vector{0, neckHeight, 0})
	for side := range sides {
		name, z := [sides]string{"left ", "right "}[side], hipOut*outward(side)
		add(thigh+side, name+"thigh", hips, spatial.Vector{0, hipHeight, z})
		add(shin+side, name+"shin", thigh+side, spatial.Vector{0, kneeHeight, z})
		add(foot+side, name+"foot", shin+side, spatial.Vector{0, ankleHeight, z})
		top := shoulder(NewBuilder(), side).place
		add(arm+side, name+"arm", chest, top.Point(spatial.Vector{}))
		add(forearm+side, name+"forearm", arm+side, top.Point(spatial.Vector{0, -armLength, 0}))
	}
	return nodes, skin
}

// A stance is a pose of the biped in an animator's terms, in metres and degrees.
// Its zero value is the biped at rest.
type stance struct {
	// ahead and drop move the hips.
	ahead, drop float64
	// The chest leans forward and twists to the left, and so does the head upon it.
	lean, twist, nod, look float64
	feet                   [sides]footing
	arms                   [sides]gesture
}

// footing is where an ankle is from its place at rest, and how far its toe is raised.
type footing struct{ ahead, lift, toe float64 }

// gesture swings an arm forward and spreads it outward, and its forearm likewise.
type gesture struct{ swing, spread, elbow, flap float64 }

// rotations gives each joint's.
func (s *stance) rotations() (turns [bones]spatial.Quaternion) {
	turns[hips], turns[chest], turns[head] = euler(0, 0, 0), euler(0, s.twist, -s.lean), euler(0, s.look, -s.nod)
	for side := range sides {
		g, f, out := s.arms[side], s.feet[side], outward(side)
		turns[arm+side], turns[forearm+side] = euler(-out*g.spread, 0, g.swing), euler(-out*g.flap, 0, g.elbow)

		ankle := spatial.Vector{f.ahead - s.ahead, f.lift + s.drop - 2*shinLength, 0}
		knee, down := kneeFor(ankle), spatial.Vector{0, -1, 0}
		sin, cos := spatial.Sincos(f.toe / 360)
		turns[thigh+side], turns[shin+side] = arc(down, knee), arc(knee, ankle.Minus(knee))
		turns[foot+side] = arc(ankle.Minus(knee), spatial.Vector{sin, -cos, 0})
	}
	return turns
}

// kneeFor is where a knee bends to for its ankle to be there, both from the hip.
func kneeFor(ankle spatial.Vector) spatial.Vector {
	bulge := math.Sqrt(max(shinLength*shinLength/ankle.Dot(ankle)-0.25, 0))
	return spatial.Vector{float64(ankle[0]/2) - float64(bulge*ankle[1]), float64(ankle[1]/2) + float64(bulge*ankle[0]), 0}
}

// arc is the least rotation from one direction to another.
func arc(from, to spatial.Vector) spatial.Quaternion {
	from, to = from.Unit(), to.Unit()
	axis := from.Cross(to)
	q := spatial.Quaternion{axis[0], axis[1], axis[2], 1 + from.Dot(to)}
	q.Normalize()
	return q
}

// euler is the rotation of Builder.Turn.
func euler(x, y, z float64) spatial.Quaternion {
	place := NewBuilder().Turn(float32(x), float32(y), float32(z)).place
	_, q, _ := place.Decompose()
	return q
}
