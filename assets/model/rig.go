package model

import (
	"math"

	"paranode/assets/internal/spatial"
)

// Rig is the nodes of a model that can move, and the clips that move them.
type Rig struct {
	// Nodes are in an order that has each parent before its children.
	Nodes []Node
	Clips []Clip
}

// Node is a frame, at rest, within its parent's. A point is scaled, then
// rotated, then translated.
type Node struct {
	Name string
	// Parent is -1 for a root.
	Parent      int
	Translation [3]float64
	Rotation    [4]float64 // x, y, z, w
	Scale       [3]float64
	// Weights are those of the morph targets of the node's parts.
	Weights []float32
}

// SetMatrix sets the node's place from a column-major matrix. It reports false if
// the matrix shears, which a node can only come near to.
func (n *Node) SetMatrix(matrix [16]float64) bool {
	const tolerance = 1e-3 // of an axis's length: text formats keep few digits
	move, turn, scale := (*spatial.Matrix)(&matrix).Decompose()
	n.Translation, n.Rotation, n.Scale = move, turn, scale
	var again spatial.Matrix
	again.Compose(&move, &turn, &scale)
	for axis := range scale {
		miss := spatial.Vector(again[4*axis:]).Minus(spatial.Vector(matrix[4*axis:]))
		if !(math.Sqrt(miss.Dot(miss)) <= tolerance*math.Abs(scale[axis])) {
			return false
		}
	}
	return true
}

// Skin binds a mesh's joints to nodes.
type Skin struct {
	// Joints are indices of Rig.Nodes. InverseBinds, which are column-major, take
	// the mesh to each joint's frame.
	Joints       []int
	InverseBinds [][16]float64
}

// Target is a morph: offsets for a mesh's vertices. Normals may be empty.
type Target struct {
	Positions, Normals [][3]float32
}

// Clip is one animation.
type Clip struct {
	Name string
	// Duration is in seconds.
	Duration float64
	Channels []Channel
}

// Channel is the keys of one property of one node.
type Channel struct {
	Node     int
	Property Property
	Curve    Curve
	// Times do not decrease. Values has each key's numbers in turn: for Cubic, the
	// tangent in, the value and the tangent out.
	Times, Values []float32
}

// Property is what a channel changes.
type Property uint8

// The properties of a Node.
const (
	Translation Property = iota
	Rotation
	Scale
	Weights
)

// Curve is how a channel gets from one key to the next.
type Curve uint8

// The curves.
const (
	Linear Curve = iota
	Step
	Cubic
)

// Playing is a clip at a time within it, and its share of a pose.
type Playing struct {
	Clip         int
	Time, Weight float64
}
