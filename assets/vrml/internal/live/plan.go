package live

import (
	"cmp"
	"slices"

	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
	"paranode/assets/vrml/internal/syntax"
)

// plan is a graph with every USE spelt out, and all that cannot move flattened.
type plan struct {
	// frames has each before those within it. The first is the scene's own.
	frames []*frame
	pieces []*Piece
	// wearers gives the pieces to make again when a node changes.
	wearers                        map[*graph.Node][]*Piece
	regions, viewpoints, backdrops []placed
	billboards                     bool
	places                         int
}

// placed is one use of a node.
type placed struct {
	node   *graph.Node
	frame  *frame
	offset spatial.Matrix
}

func (p placed) world() spatial.Matrix { return p.frame.world.Times(p.offset) }

// trigger is a group that has TouchSensors or is an Anchor.
type trigger struct {
	placed
	sensors []*graph.Node
	outer   *trigger
}

// lot is what shapes must have in common to be one piece.
type lot struct {
	frame         *frame
	trigger       *trigger
	solid, unseen bool
}

// cursor is where a walk has got to.
type cursor struct {
	lot
	offset spatial.Matrix
	depth  int
}

// planner walks a graph. After an error it goes no further.
type planner struct {
	*plan
	moving            []bool
	shop              *workshop
	open              map[lot]*Piece
	listed            map[*graph.Node]bool // the Viewpoints, which can each be in one place only
	uses              map[use]int          // of each shape so far, by its first
	visits, triangles limit.Budget
	err               error
}

func newPlan(g *graph.Graph, moving []bool, shop *workshop) (*plan, error) {
	w := planner{
		plan:   &plan{frames: []*frame{{shown: true}}, wearers: map[*graph.Node][]*Piece{}},
		moving: moving, shop: shop, open: map[lot]*Piece{}, listed: map[*graph.Node]bool{}, uses: map[use]int{},
		visits:    limit.Budget{Limit: limit.Nodes, Of: "nodes, counting each USE"},
		triangles: limit.Budget{Limit: limit.Triangles, Of: "triangles"},
	}
	w.children(nil, g.Roots, cursor{lot: lot{frame: w.frames[0], solid: true}, offset: spatial.Identity()})
	shop.work += visitWork * int64(w.visits.Used)
	return w.plan, w.err
}

func (p *plan) bytes() int64 {
	return int64(frameBytes*len(p.frames) + pieceBytes*len(p.pieces) + placeBytes*p.places)
}

func (w *planner) at(n *graph.Node, c cursor) placed {
	w.places++
	return placed{n, c.frame, c.offset}
}

// enter starts a frame.
func (w *planner) enter(n *graph.Node, choice int, c cursor) cursor {
	c.frame = &frame{placed: placed{n, c.frame, c.offset}, choice: choice, version: -1}
	c.offset, w.frames = spatial.Identity(), append(w.frames, c.frame)
	return c
}

func (w *planner) children(parent *graph.Node, nodes []*graph.Node, c cursor) {
	if w.err = cmp.Or(w.err, w.visits.Spend(len(nodes))); w.err != nil {
		return
	}
	var sensors []*graph.Node
	for _, n := range nodes {
		if n.Is("TouchSensor") {
			sensors = append(sensors, n)
		}
	}
	if len(sensors) > 0 || parent.Is("Anchor") {
		c.trigger = &trigger{w.at(parent, c), sensors, c.trigger}
	}
	for i, n := range nodes {
		if parent.Is("Switch") {
			w.visit(n, w.enter(parent, i, c))
		} else {
			w.visit(n, c)
		}
	}
}

func (w *planner) visit(n *graph.Node, c cursor) {
	if c.depth++; c.depth > limit.Depth {
		w.err = cmp.Or(w.err, syntax.ErrDeep)
	}
	if w.err != nil {
		return
	}
	moving := w.moving[n.ID]
	switch role := n.Type.Role; {
	case role == graph.Group || role == graph.Transform || role == graph.Shape:
		if moving || n.Is("Billboard") || !n.Bool("visible") {
			c = w.enter(n, -1, c)
			w.billboards = w.billboards || n.Is("Billboard")
		} else if role == graph.Transform {
			c.offset = c.offset.Times(transformOf(n))
		}
		w.within(n, c)
	case role == graph.Light:
		lamp := w.newPiece(w.enter(n, -1, c).lot)
		lamp.lamp, lamp.solid = n, false
	case role == graph.Viewpoint && !w.listed[n]:
		w.listed[n], w.viewpoints = true, append(w.viewpoints, w.at(n, c))
	case role == graph.Backdrop:
		w.backdrops = append(w.backdrops, w.at(n, c))
	case n.Is("ProximitySensor"):
		w.regions = append(w.regions, w.at(n, c))
	}
}

func (w *planner) within(n *graph.Node, c cursor) {
	nodes := n.Children("children")
	switch n.Type.Name {
	case "Shape":
		w.shape(n, c)
	case "CADFace":
		nodes = n.Children("shape")
	case "LOD":
		nodes = nodes[:min(len(nodes), 1)] // the standard leaves the choice to the browser
	case "Billboard":
		c.solid = false // it would turn to sweep the player away
	case "Collision":
		proxy := n.Children("proxy")
		if c.solid = c.solid && n.Bool("collide"); c.solid && len(proxy) > 0 {
			hidden := c
			hidden.unseen, c.solid = true, false
			w.children(n, proxy, hidden)
		}
	}
	w.children(n, nodes, c)
}

func (w *planner) newPiece(l lot) *Piece {
	p := &Piece{lot: l}
	w.pieces, l.frame.pieces = append(w.pieces, p), append(l.frame.pieces, p)
	return p
}

func (w *planner) shape(n *graph.Node, c cursor) {
	if n.Child("geometry") == nil {
		return
	}
	mesh, err := w.shop.mesh(n)
	triangles := len(mesh.Indices) / 3
	if w.err = cmp.Or(err, w.triangles.Spend(triangles)); c.solid && triangles > limit.SolidTriangles {
		w.shop.warnings.Add("a shape of over %d triangles is not solid: give it a Collision with a proxy", limit.SolidTriangles)
		c.solid = false
	}
	appearance, parts := n.Child("appearance"), meshNodes(n)
	changing := slices.DeleteFunc(append(parts[:], appearance.Child("material"), appearance.Child("texture")),
		func(part *graph.Node) bool { return part == nil || !w.moving[part.ID] })
	p := w.open[c.lot]
	if len(changing) > 0 {
		p = w.newPiece(c.lot)
	} else if p == nil || p.triangles+triangles > pieceTriangles {
		p = w.newPiece(c.lot)
		w.open[c.lot] = p
	}
	for _, part := range changing {
		w.wearers[part] = append(w.wearers[part], p)
	}
	first := use{shape: n, unseen: c.unseen}
	p.shapes, p.triangles = append(p.shapes, shown{w.at(n, c), use{n, c.unseen, w.uses[first]}}), p.triangles+triangles
	w.uses[first]++
}
