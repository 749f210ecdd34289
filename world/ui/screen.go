package ui

import (
	"image"
	"image/color"
	"slices"
	"sync/atomic"
)

// Screen is the interface as it is at one tick. It is never changed, and
// snapshots share it until the interface is. A nil Screen is empty.
type Screen struct {
	display Display
	font    *Font
	typing  bool
	// nodes are in the order of drawing, each with its spot on display.
	nodes []node
	spots []spot
	// still is what a screen with no nodes shows.
	still []Shape
	// drawn is the last answer of Shapes.
	drawn atomic.Pointer[drawing]
}

// node is a visible object.
type node struct {
	widget
	mood
	parent int // -1 for the root
}

// mood is what the player is doing to an object.
type mood struct {
	hovered, pressed bool
	// ringed is focused, by other means than the pointer.
	focused, ringed, caretOn bool
	// row is the one of a list under the pointer, or -1.
	row int
}

// spot is where a node is, in units, and what it inherits.
type spot struct {
	// clip is what its ancestors leave in view.
	box, clip image.Rectangle
	disabled  bool
	// backing is the color that its text stands on, or zero if that is unknown.
	backing color.NRGBA
}

func (s spot) seen() image.Rectangle { return s.box.Intersect(s.clip) }

func (s *Screen) arrange(d Display) []spot {
	spots, whole := make([]spot, len(s.nodes)), image.Rectangle{Max: d.Units()}
	measurable := maxShownText
	for i := range s.nodes {
		n, outer := &s.nodes[i], spot{box: whole, clip: whole}
		if n.parent >= 0 {
			outer = spots[n.parent]
		}
		spots[i] = spot{n.within(outer.box), outer.seen(), outer.disabled || n.Disabled, outer.backing}
		if n.kind == Text && len(n.text) <= measurable && !spots[i].clip.Empty() {
			measurable -= len(n.text)
			spots[i].box = n.boxIn(outer.box, s.font)
		}
		if fill := n.fill(); n.Picture.Image != nil {
			spots[i].backing = color.NRGBA{}
		} else if fill.A >= 128 {
			spots[i].backing = fill
		}
	}
	return spots
}

// hit gives the topmost solid node at a point, or -1.
func (s *Screen) hit(p Point) int {
	if s == nil {
		return -1
	}
	at := s.display.Unit(p)
	for i := len(s.spots) - 1; i > 0; i-- {
		if at.In(s.spots[i].box) && at.In(s.spots[i].clip) && s.nodes[i].solid() {
			return i
		}
	}
	return -1
}

// Covers reports whether the pointer is the interface's at a point, and not the scene's.
func (s *Screen) Covers(p Point) bool { return s.hit(p) >= 0 }

// Focused reports whether Escape is the interface's, to leave an object with.
func (s *Screen) Focused() bool {
	return s.Typing() || s != nil && slices.ContainsFunc(s.nodes, func(n node) bool { return n.ringed })
}

// Typing reports whether the keyboard is the interface's, and not the avatar's.
func (s *Screen) Typing() bool { return s != nil && s.typing }

// Font is the world's own for all its text, or nil.
func (s *Screen) Font() *Font {
	if s == nil {
		return nil
	}
	return s.font
}
