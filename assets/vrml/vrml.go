// Package vrml decodes VRML97 and X3D, in the classic encoding or as XML, and
// gzipped or not: to a model at rest, to a Scene whose sensors and routes can
// run, or to the Lua that builds such a Scene. What a file uses beyond that is
// named in warnings. The package knows only bytes, and takes them to come from
// strangers: every count is checked against a limit before it is acted on.
//
// An open function gets a reference as it is written, joined to the folder of the
// inlined file that wrote it unless it is absolute. It must confine it. It never
// gets an address on the web. A nil open allows no other files.
package vrml

import (
	"fmt"
	"slices"

	"paranode/assets/model"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/live"
	"paranode/assets/vrml/internal/paint"
	"paranode/assets/vrml/internal/syntax"
)

// Sniff reports whether data starts as VRML or X3D does.
func Sniff(data []byte) bool { return syntax.Sniff(data) }

// Decode gives a file's scene at rest as one model.
func Decode(data []byte, open func(reference string) ([]byte, error)) (*model.Model, error) {
	return atRest(read(data, open, true))
}

// DecodeShape is Decode that opens no pictures, for colliders.
func DecodeShape(data []byte, open func(reference string) ([]byte, error)) (*model.Model, error) {
	return atRest(read(data, open, false))
}

// DecodeScene gives a file's scene, ready to come alive.
func DecodeScene(data []byte, open func(reference string) ([]byte, error)) (*Scene, error) {
	d, err := read(data, open, true)
	return d.scene, err
}

type decoded struct {
	graph    *graph.Graph
	pictures paint.Pictures
	scene    *Scene
}

func read(data []byte, open func(string) ([]byte, error), withPictures bool) (d decoded, err error) {
	var warnings limit.Warnings
	files := graph.NewFiles(open)
	if d.graph, err = graph.NewExpander(files, &warnings).File(data); err == nil {
		if !withPictures {
			files = nil
		}
		d.pictures = paint.Load(d.graph, files, &warnings)
		d.scene, _, err = live.NewScene(d.graph, d.pictures, warnings)
	}
	if err != nil {
		return decoded{}, fmt.Errorf("decoding VRML or X3D: %w", err)
	}
	return d, nil
}

func atRest(d decoded, err error) (*model.Model, error) {
	if err != nil {
		return nil, err
	}
	m := live.AtRest(d.scene)
	if !live.Bounded(m) {
		return nil, fmt.Errorf("decoding VRML or X3D: the model reaches more than %g units from its origin", limit.Coordinate)
	}
	if slices.ContainsFunc(d.graph.Nodes, needsLife) {
		m.Warnings = append(m.Warnings, "as a model it has no sensors, links, billboards, sun, sky or fog: ParaScene.LoadScene brings them alive")
	}
	return m, nil
}

func needsLife(n *graph.Node) bool {
	return n.Type.Role == graph.Sensor || n.Is("Anchor") || n.Is("Billboard") || n.Type.Role == graph.Backdrop && !n.Is("NavigationInfo")
}
