package live

import (
	"slices"

	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/affine"
	"paranode/assets/vrml/internal/graph"
)

// use names one showing of a shape, in a way that outlasts a plan.
type use struct {
	shape  *graph.Node
	unseen bool
	nth    int
}

// berth is where a plan has a use.
type berth struct {
	piece  *Piece
	offset spatial.Matrix
}

// replan makes the plan again without dropping those who stand on its pieces. A
// piece that only loses shapes goes on. Any other comes where its shapes last
// were, and moves only once the old have gone, so that it takes riders with it.
func (r *Run) replan() {
	r.unplanned = false
	p, err := newPlan(r.graph, r.moving, r.shop)
	if err != nil {
		r.warnings().Add("a change is left out: %v", err)
		return
	}
	old, berths := r.plan, map[use]berth{}
	for _, piece := range old.pieces {
		piece.retired = true
		for _, shape := range piece.shapes {
			berths[shape.use] = berth{piece, shape.offset}
		}
	}
	var fresh []*Piece
	kept := map[*Piece]*Piece{}
	for _, piece := range p.pieces {
		if former := piece.succeed(berths); former != nil {
			kept[piece] = former
		} else {
			fresh = append(fresh, piece)
		}
	}
	p.substitute(kept)

	waiting := r.stale
	for _, piece := range waiting {
		piece.queued = false
	}
	r.stale = nil
	r.enqueue(fresh)
	r.enqueue(slices.DeleteFunc(slices.Concat(waiting, old.pieces), func(piece *Piece) bool { return !piece.retired }))
	r.enqueue(p.pieces)
	r.work += visitWork*int64(len(berths)) + int64(len(waiting))
	r.plan, r.unplaced, r.bytes = p, true, r.bytes+p.bytes()-old.bytes()
}

// succeed gives the former piece that is to stand for a new one, if any.
func (p *Piece) succeed(berths map[use]berth) *Piece {
	if len(p.shapes) == 0 {
		return nil
	}
	first := berths[p.shapes[0].use]
	former := first.piece
	if former == nil {
		return nil
	}
	differs := func(shape shown) bool { return berths[shape.use] != berth{former, shape.offset} }
	if former.retired && former.solid == p.solid && !slices.ContainsFunc(p.shapes, differs) {
		former.lot, former.shapes, former.triangles, former.retired, former.worn = p.lot, p.shapes, p.triangles, false, true
		return former
	}
	if inverse, ok := affine.Inverse(p.shapes[0].offset); ok && p.solid && (former.Present || former.arriving) {
		p.last, p.arriving = former.last.Times(first.offset).Times(inverse), true
	}
	return nil
}

// substitute puts former pieces in the places of new ones.
func (p *plan) substitute(kept map[*Piece]*Piece) {
	swap := func(pieces []*Piece) {
		for i, piece := range pieces {
			if former := kept[piece]; former != nil {
				pieces[i] = former
			}
		}
	}
	swap(p.pieces)
	for _, f := range p.frames {
		swap(f.pieces)
	}
	for _, pieces := range p.wearers {
		swap(pieces)
	}
}
