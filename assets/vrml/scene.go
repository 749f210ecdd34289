package vrml

import (
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/live"
	"paranode/assets/vrml/internal/paint"
	"paranode/assets/vrml/internal/syntax"
)

// A Scene is decoded once, and each of its Starts gives a Run. The caller steps
// that, shows each Piece that it gives as an object, and acts on its News.
type (
	Scene     = live.Scene
	Run       = live.Run
	Piece     = live.Piece
	Pose      = live.Pose
	Viewer    = live.Viewer
	News      = live.News
	View      = live.View
	Viewpoint = live.Viewpoint
	Link      = live.Link
	Sky       = live.Sky
)

// A Port is a field of one of a Run's nodes, which has a Value of some Kind.
type (
	Port  = graph.Port
	Value = graph.Value
	Kind  = graph.Kind
)

// The bases of a Kind that are not numbers.
const (
	Boolean = graph.Boolean
	Textual = graph.Textual
)

// An Element is a node or a statement as it is written, with its Fields.
type (
	Element = syntax.Element
	Field   = syntax.Field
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
// its ImageTextures are Wanted. It also gives the work that it did, even in vain,
// in units of about ten nanoseconds.
func Build(elements []*Element) (s *Scene, work int64, err error) {
	var warnings limit.Warnings
	expander := graph.NewExpander(graph.NewFiles(nil), &warnings)
	g, err := expander.Elements(elements)
	if err == nil {
		pictures := paint.Load(g, nil, &warnings)
		s, work, err = live.NewScene(g, pictures, warnings)
	}
	return s, work + expander.Bytes()/bytesPerWork, err
}

// bytesPerWork is how much of a graph is made in a unit of work.
const bytesPerWork = 4
