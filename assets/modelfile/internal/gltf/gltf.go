// Package gltf decodes glTF 2.0 models, as JSON or as GLB: the meshes, materials,
// lights, skins, morphs and animations of their default scene. What a file uses
// beyond that is named in the model's warnings. The package knows only bytes, and
// takes them to come from strangers: every count is checked against a limit
// before it is acted on.
package gltf

import (
	"fmt"

	"paranode/assets/internal/intake"
	"paranode/assets/model"
)

// Decode reads a model. It calls open for each file that the model refers to, with
// the reference percent-decoded and, if that fails, as it is written. It may be
// absolute, have backslashes or climb with "..", so open must confine it. A nil
// open allows no such files.
func Decode(data []byte, open func(uri string) ([]byte, error)) (*model.Model, error) {
	return explain(decode(data, open, false))
}

// DecodeShape is Decode for a collider. It gives the same positions, triangles and
// transforms, in plain white, and reads no pictures, lights or animations.
func DecodeShape(data []byte, open func(uri string) ([]byte, error)) (*model.Model, error) {
	return explain(decode(data, open, true))
}

func explain(m *model.Model, err error) (*model.Model, error) {
	if err != nil {
		return nil, fmt.Errorf("decoding glTF: %w", err)
	}
	return m, nil
}

// decoder holds what has been read so far, since a file may use each thing
// many times, and what is left of the limits.
type decoder struct {
	doc       *document
	binary    []byte // the GLB's own buffer
	open      func(uri string) ([]byte, error)
	shapeOnly bool

	files      map[string]contents
	buffers    map[integer]contents
	attributes map[attributeKey]any
	meshes     map[integer][]piece
	materials  map[integer]*surface
	images     map[integer]decodedImage
	textures   map[model.Texture]*model.Texture

	fileBytes, elements, visits, triangles, imageBytes budget

	pieces []piece
	lamps  []lamp
	album  intake.Album
	notes  intake.Notes
}

func decode(data []byte, open func(string) ([]byte, error), shapeOnly bool) (*model.Model, error) {
	text, binary, err := unpack(data)
	if err != nil {
		return nil, err
	}
	doc, err := parse(text)
	if err != nil {
		return nil, err
	}
	d := &decoder{
		doc: doc, binary: binary, open: open, shapeOnly: shapeOnly,
		files:      map[string]contents{},
		buffers:    map[integer]contents{},
		attributes: map[attributeKey]any{},
		meshes:     map[integer][]piece{},
		materials:  map[integer]*surface{},
		images:     map[integer]decodedImage{},
		textures:   map[model.Texture]*model.Texture{},
		fileBytes:  budget{limit: maxBytes, of: "bytes in the files it refers to"},
		elements:   budget{limit: maxElements, of: "vertex attributes and indices"},
		visits:     budget{limit: maxInstances, of: "nodes and uses of meshes"},
		triangles:  budget{limit: maxTriangles, of: "triangles"},
		imageBytes: budget{limit: maxBytes, of: "bytes of images"},
	}
	if err := d.checkFeatures(); err != nil {
		return nil, err
	}
	if err := d.placeScene(); err != nil {
		return nil, err
	}
	return d.model()
}

func (d *decoder) model() (*model.Model, error) {
	parts := make([]model.Part, len(d.pieces))
	for i := range parts {
		parts[i] = d.pieces[i].Part
	}
	m := model.New(parts...)
	for axis := range 3 {
		if !(m.Min[axis] >= -maxCoordinate && m.Max[axis] <= maxCoordinate) {
			return nil, fmt.Errorf("the model reaches more than %g units from its origin", maxCoordinate)
		}
	}
	if !d.shapeOnly {
		m.Lights = d.lights()
		m = d.animated(m)
	}
	m.Warnings = d.notes.Warnings()
	return m, nil
}

func (d *decoder) warn(format string, args ...any) { d.notes.Warn(format, args...) }
