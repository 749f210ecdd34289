package vrml

import (
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/live"
	"paranode/assets/vrml/internal/paint"
	"paranode/assets/vrml/internal/syntax"
)

type (
	// Scene is decoded once, and each of its Starts gives a Run.
	Scene = live.Scene
	// Run is stepped by its caller, who shows its Pieces and acts on its News.
	Run = live.Run
	// Piece is shapes that move as one object, or a light.
	Piece = live.Piece
	// Pose places a Piece or a Run.
	Pose = live.Pose
	// Viewer is who looks at a Run.
	Viewer = live.Viewer
	// News is what has happened in a Run, besides to its pieces.
	News = live.News
	// View is where a Viewpoint puts the viewer.
	View = live.View
	// Viewpoint is one that can be bound.
	Viewpoint = live.Viewpoint
	// Link is where an Anchor leads.
	Link = live.Link
	// Sky is what a Run says of the light and the air.
	Sky = live.Sky

	// Port is a field of one of a Run's nodes.
	Port = live.Port
	// Value is what a Port holds.
	Value = live.Value

	// Element is a node or a statement, as Build takes it.
	Element = syntax.Element
	// Field is one of an Element's.
	Field = syntax.Field
)

// What a script may give Build.
const (
	MaxDepth     = limit.Depth
	MaxName      = limit.Name
	MaxMagnitude = limit.Magnitude
)

// NewRoute makes a ROUTE between two ends written as node.field.
func NewRoute(from, to string) (*Element, error) { return syntax.NewRoute(from, to) }

// Build makes a scene that is not from a file, and so opens none: the pictures of
// its ImageTextures are Wanted, unless they are data: URIs. It also gives the work
// that it did, even in vain, in units of about ten nanoseconds.
func Build(elements []*Element) (s *Scene, work int64, err error) {
	var warnings limit.Warnings
	expander := graph.NewExpander(graph.NewFiles(nil), &warnings)
	g, err := expander.Elements(elements)
	var pictures paint.Pictures
	var pixels int
	if err == nil {
		pictures, pixels, err = paint.LoadBuilt(g, &warnings)
	}
	if err == nil {
		s, work, err = live.NewScene(g, pictures, warnings)
	}
	if err == nil {
		live.Weigh(s, pixelBytes*int64(pixels))
	}
	return s, work + pixelWork*int64(pixels) + expander.Bytes()/bytesPerWork, err
}

const (
	// bytesPerWork is how much of a graph is made in a unit of work.
	bytesPerWork = 4
	// What a decoded pixel takes.
	pixelBytes, pixelWork = 4, 4
)
