package main

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/examples/internal/craft"
)

// A figure is a model in the making: rigid parts on a tree of joints.
type figure struct {
	rig      model.Rig
	origins  []vec // of each node, in the model
	pieces   []*piece
	ready    []model.Part // made with no pen
	drawings int          // of random numbers
}

type piece struct {
	finish
	mesh    model.Mesh
	indexOf map[vertex]uint32
}

type vertex struct {
	position [3]float32
	color    [4]float32
}

func build(draw func(pen)) *model.Model {
	f := &figure{origins: []vec{{}}}
	f.rig.Nodes = []model.Node{{Name: "root", Parent: -1, Scale: vec{1, 1, 1}}}
	draw(pen{figure: f, place: mgl64.Ident4()}.in(white))
	partlyTinted := slices.ContainsFunc(f.pieces, func(p *piece) bool { return p.tints })
	m := &model.Model{Rig: &f.rig, Parts: f.ready}
	for _, p := range f.pieces {
		m.Parts = append(m.Parts, model.Part{Mesh: &p.mesh, Node: p.node, Material: &model.Material{
			Color: model.Hex(white), Unlit: p.glows, Untinted: partlyTinted && !p.tints,
		}})
	}
	return m
}

// between draws the figure's next random number.
func (f *figure) between(low, high float64) float64 {
	f.drawings++
	return low + (high-low)*craft.Random(f.drawings, 7)
}

func (f *figure) oneOf(colors ...uint32) uint32 {
	return colors[int(f.between(0, float64(len(colors))))]
}

func (f *figure) polygon(finish finish, corners []vertex, mirrored bool) {
	if mirrored {
		slices.Reverse(corners)
	}
	at := slices.IndexFunc(f.pieces, func(p *piece) bool { return p.finish == finish })
	if at < 0 {
		at, f.pieces = len(f.pieces), append(f.pieces, &piece{finish: finish, indexOf: map[vertex]uint32{}})
	}
	for i := 2; i < len(corners); i++ {
		f.pieces[at].add(corners[0], corners[i-1], corners[i])
	}
}

func (p *piece) add(corners ...vertex) {
	for _, v := range corners {
		index, known := p.indexOf[v]
		if !known {
			index = uint32(len(p.mesh.Positions))
			p.indexOf[v] = index
			p.mesh.Positions, p.mesh.Colors = append(p.mesh.Positions, v.position), append(p.mesh.Colors, v.color)
		}
		p.mesh.Indices = append(p.mesh.Indices, index)
	}
}

// joint starts a part that clips can move about the pen, along the model's axes.
func (p pen) joint(name string) pen {
	origin, parent := p.point(vec{}), p.finish.node
	p.finish.node = len(p.origins)
	p.rig.Nodes = append(p.rig.Nodes, model.Node{Name: name, Parent: parent, Translation: origin.Sub(p.origins[parent]), Scale: vec{1, 1, 1}})
	p.origins = append(p.origins, origin)
	return p
}

// vanished is the scale of a joint that is not seen.
const vanished = 0.001

// hidden keeps the pen's joint out of sight until a clip resizes it.
func (p pen) hidden() pen {
	p.rig.Nodes[p.finish.node].Scale = vec{vanished, vanished, vanished}
	return p
}
