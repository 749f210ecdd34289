// Package live cuts a graph into pieces that move as wholes, and runs its
// sensors, interpolators and routes. It has no clock, and knows no simulation:
// its caller says what time it is and where the viewer is, and is told what changed.
package live

import (
	"image"
	"maps"
	"slices"

	"paranode/assets/model"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/paint"
)

// Scene is a decoded file. It is never changed, so any number of Runs may share it.
type Scene struct {
	graph    *graph.Graph
	pictures paint.Pictures
	meshes   map[meshKey]builtMesh
	warnings limit.Warnings
	// moving marks, by ID, the nodes that an event from a sensor can reach.
	moving []bool
	// bytes are its own, and runBytes those of a Run as it starts.
	bytes, runBytes int64
	// startWork is that of copying its graph for a Run.
	startWork int64
}

// NewScene builds every mesh, and checks the limits on instances. It also gives
// the work that took, even if it failed.
func NewScene(g *graph.Graph, pictures paint.Pictures, warnings limit.Warnings) (*Scene, int64, error) {
	s := &Scene{graph: g, pictures: pictures, moving: reached(g)}
	shop := newWorkshop(nil, limit.Triangles, &warnings)
	p, err := newPlan(g, s.moving, shop)
	if err != nil {
		return nil, shop.work, err
	}
	s.meshes, s.warnings, s.bytes = shop.meshes, warnings, g.Bytes+shop.bytes
	s.runBytes = p.bytes() + routeBytes*int64(len(g.Routes))
	s.startWork = visitWork * int64(len(g.Nodes)+len(g.Routes))
	for _, n := range g.Nodes {
		for _, setting := range n.Settings {
			s.runBytes += settingBytes + childBytes*int64(len(setting.Nodes))
			s.startWork += int64(1 + len(setting.Nodes))
		}
		s.runBytes += nodeBytes
	}
	return s, shop.work, nil
}

// reached follows routes from the nodes that make events.
func reached(g *graph.Graph) []bool {
	moving, seen, onward := make([]bool, len(g.Nodes)), map[graph.Port]bool{}, routesOf(g)
	var ports []graph.Port
	for _, r := range g.Routes {
		if role := r.From.Node.Type.Role; role >= graph.Viewpoint && !seen[r.From] {
			seen[r.From], ports = true, append(ports, r.From)
		}
	}
	for i := 0; i < len(ports); i++ {
		for _, to := range onward[ports[i]] {
			if moving[to.Node.ID] = true; !seen[to] {
				seen[to], ports = true, append(ports, to)
			}
		}
	}
	return moving
}

func routesOf(g *graph.Graph) map[graph.Port][]graph.Port {
	onward := map[graph.Port][]graph.Port{}
	for _, r := range g.Routes {
		onward[r.From] = append(onward[r.From], r.To)
	}
	return onward
}

// Weigh adds to a scene's Bytes, before it is shared.
func Weigh(s *Scene, bytes int64) { s.bytes += bytes }

// Bytes is about how much memory it holds, the Images of a file apart.
func (s *Scene) Bytes() int64 { return s.bytes }

// RunBytes is about how much more Start takes.
func (s *Scene) RunBytes() int64 { return s.runBytes }

// Warnings name what the file uses but the decoder left out.
func (s *Scene) Warnings() []string { return s.warnings }

// Images lists its pictures, each once. Until it is shared they may be replaced
// in place by smaller ones.
func (s *Scene) Images() (images []*image.NRGBA) {
	seen := map[*paint.Picture]bool{}
	for _, id := range slices.Sorted(maps.Keys(s.pictures)) {
		if p := s.pictures[id]; !seen[p] {
			seen[p], images = true, append(images, p.Image)
		}
	}
	return images
}

// Wanted lists the files of the ImageTextures that have no picture, each once.
func (s *Scene) Wanted() (files []string) {
	for _, n := range s.graph.Nodes {
		if file := wantedBy(n); file != "" && s.pictures[n.ID] == nil {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func wantedBy(n *graph.Node) string {
	if !n.Is("ImageTexture") {
		return ""
	}
	return append(graph.Candidates(n.Strings("url")), "")[0]
}

// AtRest gives the scene as one model, as it is before any event.
func AtRest(s *Scene) *model.Model {
	r := s.Start(nil)
	r.settle()
	m := r.model()
	m.Warnings = slices.Clone(s.warnings)
	return m
}

// model is all that is shown.
func (r *Run) model() *model.Model {
	var parts []model.Part
	var lights []model.Light
	for _, p := range r.plan.pieces {
		switch {
		case !p.frame.shown || p.unseen:
		case p.lamp != nil:
			if light := lightOf(p.lamp, p.frame.world); light.Range > 0 {
				lights = append(lights, light)
			}
		default:
			parts = append(parts, r.parts(p, p.frame.world)...)
		}
	}
	m := model.New(parts...)
	m.Lights = lights
	return m
}
