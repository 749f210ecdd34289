// Package gltf decodes glTF 2.0 models, as JSON or as GLB, into the meshes of
// their default scene at rest. What a file uses beyond that is named in the
// model's warnings. The package knows only bytes, and takes them to come from
// strangers: every count is checked against a limit before it is acted on.
package gltf

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"paranode/assets/model"
)

// Decode reads a model. It calls open for each file that the model refers to,
// with a slash-separated path relative to the model; that path may climb with
// "..", so open must confine it. A nil open allows no such files.
func Decode(data []byte, open func(uri string) ([]byte, error)) (*model.Model, error) {
	m, err := decode(data, open)
	if err != nil {
		return nil, fmt.Errorf("decoding glTF: %w", err)
	}
	return m, nil
}

// decoder holds what has been read so far, since a file may use each thing
// many times, and what is left of the limits.
type decoder struct {
	doc    *document
	binary []byte // the GLB's own buffer
	open   func(uri string) ([]byte, error)

	files      map[string]contents
	buffers    map[integer]contents
	attributes map[attributeKey]any
	meshes     map[integer][]model.Part
	materials  map[integer]*surface
	images     map[integer]*image.NRGBA

	fileBytes, elements, visits, triangles, pixels, imageBytes budget

	parts    []model.Part
	warnings []string
}

func decode(data []byte, open func(string) ([]byte, error)) (*model.Model, error) {
	text, binary, err := unpack(data)
	if err != nil {
		return nil, err
	}
	doc, err := parse(text)
	if err != nil {
		return nil, err
	}
	d := &decoder{
		doc: doc, binary: binary, open: open,
		files:      map[string]contents{},
		buffers:    map[integer]contents{},
		attributes: map[attributeKey]any{},
		meshes:     map[integer][]model.Part{},
		materials:  map[integer]*surface{},
		images:     map[integer]*image.NRGBA{},
		fileBytes:  budget{limit: maxBytes, of: "bytes in the files it refers to"},
		elements:   budget{limit: maxElements, of: "vertex attributes and indices"},
		visits:     budget{limit: maxInstances, of: "nodes and uses of meshes"},
		triangles:  budget{limit: maxTriangles, of: "triangles"},
		pixels:     budget{limit: maxTexturePixels, of: "texture pixels"},
		imageBytes: budget{limit: maxBytes, of: "bytes of images"},
	}
	if err := d.checkFeatures(); err != nil {
		return nil, err
	}
	if err := d.placeScene(); err != nil {
		return nil, err
	}
	m := model.New(d.parts...)
	for axis := range 3 {
		if !(m.Min[axis] >= -maxCoordinate && m.Max[axis] <= maxCoordinate) {
			return nil, fmt.Errorf("the model reaches more than %g units from its origin", maxCoordinate)
		}
	}
	m.Warnings = d.warnings
	return m, nil
}

var knownExtensions = []string{"KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"}

func (d *decoder) checkFeatures() error {
	if version := d.doc.Asset.Version; !strings.HasPrefix(version, "2.") {
		return fmt.Errorf("asset.version is %.20q: export the model as glTF 2.0", version)
	}
	for _, name := range d.doc.ExtensionsRequired {
		if !slices.Contains(knownExtensions, name) {
			return fmt.Errorf("the required extension %.80q is not supported: export the model without it", name)
		}
	}
	for _, name := range d.doc.ExtensionsUsed {
		if !slices.Contains(knownExtensions, name) {
			d.warn("the extension %.80q is not supported", name)
		}
	}
	if len(d.doc.Skins) > 0 {
		d.warn("skins are not supported: the model keeps its bind pose")
	}
	if len(d.doc.Animations) > 0 {
		d.warn("animations are not supported: the model stays at rest")
	}
	if len(d.doc.Cameras) > 0 {
		d.warn("cameras are not supported")
	}
	return nil
}

func (d *decoder) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	switch {
	case len(d.warnings) > maxWarnings || slices.Contains(d.warnings, warning):
	case len(d.warnings) == maxWarnings:
		d.warnings = append(d.warnings, "further warnings are left out")
	default:
		d.warnings = append(d.warnings, warning)
	}
}
