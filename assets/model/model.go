// Package model holds decoded 3D models: what every model decoder produces
// and what the simulation and the renderer consume. It knows no file format.
// A Model is immutable once built, so any number of goroutines may share it.
// Its numbers have the same bits on every processor.
package model

import (
	"image"
	"math"

	"paranode/assets/internal/spatial"
)

// Model is a scene of triangle meshes in the file's own axes and units.
type Model struct {
	// Parts are the meshes of the default scene, one for each place where a
	// mesh is used.
	Parts []Part
	// Min and Max are the corners of the box round the vertices that
	// triangles use, after each part's transform. Both are zero with no parts.
	Min, Max [3]float64
	// Rig is nil for a model that cannot move.
	Rig *Rig
	// Lights are in model space.
	Lights []Light
	// Warnings name what the file uses but the decoder left out.
	Warnings []string

	motion *motion // nil until Finish has seen a Rig
}

// Part is one use of a mesh.
type Part struct {
	Mesh     *Mesh
	Material *Material
	// Transform takes the mesh to model space. It is column-major, and a
	// negative determinant reverses the winding.
	Transform [16]float64
	// In a model with a Rig, the part moves with Node, or by Skin if that is not
	// nil. Transform is then how it is with no skinning or animation. With a Node of
	// -1 and no Skin, it stays so.
	Node int
	Skin *Skin
}

// Mesh is a list of triangles whose front faces wind counter-clockwise.
// Normals, UVs and Colors are each empty or as long as Positions.
type Mesh struct {
	Positions [][3]float32
	Normals   [][3]float32 // empty: shade each triangle flat
	UVs       [][2]float32 // (0, 0) is the texture's top left
	Colors    [][4]float32 // linear RGBA, multiplied with the material's
	// Joints, which index a Skin's, and Weights are both empty or both as long.
	Joints  [][4]uint16
	Weights [][4]float32
	Targets []Target
	Indices []uint32 // three to a triangle, all within Positions
}

// Material says how a surface looks.
type Material struct {
	Color       [4]float32 // linear RGBA
	Texture     *Texture   // nil: Color alone
	DoubleSided bool
	Unlit       bool
	// Untinted keeps the surface's colour when its object is tinted, as the
	// default avatar's face does.
	Untinted bool
	// AlphaCutoff hides the pixels whose alpha is below it; zero hides none.
	AlphaCutoff float32
	// Blend lets what is behind show through, by the surface's alpha.
	Blend bool
	// Emissive is linear RGB that it gives off, multiplied with EmissiveTexture
	// unless that is nil.
	Emissive        [3]float32
	EmissiveTexture *Texture
}

// Texture is an sRGB picture and how it continues past its edges.
type Texture struct {
	Image        *image.NRGBA
	WrapU, WrapV Wrap
	Nearest      bool // magnify without smoothing
	// Halvings is how often a picture that was loaded by itself has been halved
	// since, for those who count in its file's pixels.
	Halvings uint8
}

// Wrap is what a texture shows outside the range 0 to 1.
type Wrap uint8

// The ways to continue a texture.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// New makes a model of the parts and works out its box.
func New(parts ...Part) *Model {
	m := &Model{Parts: parts}
	if m.Triangles() == 0 {
		return m
	}
	for axis := range 3 {
		low, high := math.Inf(1), math.Inf(-1)
		for _, part := range parts {
			row, offset := (*spatial.Matrix)(&part.Transform).Row(axis)
			for _, index := range part.Mesh.Indices {
				v := row.Dot(spatial.Widen(part.Mesh.Positions[index])) + offset
				low, high = min(low, v), max(high, v)
			}
		}
		m.Min[axis], m.Max[axis] = low, high
	}
	return m
}

// Triangles counts the triangles drawn for one copy of the model.
func (m *Model) Triangles() int {
	total := 0
	for _, part := range m.Parts {
		total += len(part.Mesh.Indices) / 3
	}
	return total
}
