package ui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Tree is a world's interface. It belongs to one goroutine.
type Tree struct {
	root    *Object
	display Display
	font    *Font
	// serial numbers objects and attachments.
	serial, count int
	work          int64

	// screen is out of date if stale. shown has the object for each of its nodes.
	screen *Screen
	shown  []*Object
	stale  bool

	ticks     int
	focus     focus
	pointer   pointer
	keys      keys
	clipboard string
	result    Result
}

// NewTree returns an empty tree, on a display of 1280×720 at scale 1.
func NewTree() *Tree {
	t := &Tree{display: Display{1280, 720, 1}}
	t.root, _ = t.Create(Container)
	t.root.Anchor, t.root.Background.Set, t.count = Anchor{Stretched, Stretched}, true, 0
	return t
}

func (t *Tree) touch() { t.stale = true }

// Root is the container that fills the display. What is not within it is not shown.
func (t *Tree) Root() *Object { return t.root }

// Display is the last that was set, brought within the limits.
func (t *Tree) Display() Display { return t.display }

// SetDisplay lays the tree out on another picture. It ignores the zero Display.
func (t *Tree) SetDisplay(d Display) {
	if d != (Display{}) && d.tamed() != t.display {
		t.display, t.stale = d.tamed(), true
	}
}

// SetFont sets the one for all text that has none of its own, or that its own lacks.
func (t *Tree) SetFont(f *Font) {
	if f != t.font {
		t.font, t.stale = f, true
	}
}

// Work counts the objects that Attach and Destroy have gone through.
func (t *Tree) Work() int64 { return t.work }

// Create makes an object that is not attached.
func (t *Tree) Create(kind Kind) (*Object, error) {
	if t.count == MaxObjects {
		return nil, fmt.Errorf("the interface has %d objects, which is the limit: destroy some first", MaxObjects)
	}
	t.count++
	t.serial++
	return &Object{widget: widget{Style: DefaultStyle(kind), kind: kind, selected: -1}, tree: t, id: t.serial, wanted: -1}, nil
}

// Attach moves child into parent, on top of what is there. It does nothing if it
// is there already.
func (t *Tree) Attach(child, parent *Object) error {
	if child.parent == parent {
		return nil
	}
	if parent.kind != Container {
		return errors.New("only a container has children")
	}
	depth := t.height(child)
	for o := parent; o != nil; o = o.parent {
		if o == child || child == t.root {
			return errors.New("child would be inside itself")
		}
		if o != t.root {
			depth++
		}
	}
	if depth > MaxDepth {
		return fmt.Errorf("child would be nested more than %d deep", MaxDepth)
	}
	t.detach(child)
	t.serial++
	child.parent, child.attached, parent.children = parent, t.serial, append(parent.children, child)
	return nil
}

func (t *Tree) height(o *Object) (levels int) {
	t.work++
	for _, child := range o.children {
		levels = max(levels, t.height(child))
	}
	return levels + 1
}

func (t *Tree) detach(o *Object) {
	if t.touch(); o.parent != nil {
		siblings := o.parent.children
		t.work += int64(len(siblings))
		at := slices.Index(siblings, o)
		// A copy, so that no container keeps room for all that have passed through it.
		o.parent.children, o.parent = slices.Concat(siblings[:at], siblings[at+1:]), nil
	}
}

// Destroy removes any object but the root with all that is in it, and calls gone
// for each. They must not be used afterwards.
func (t *Tree) Destroy(o *Object, gone func(*Object)) {
	t.detach(o)
	t.forget(o, gone)
}

func (t *Tree) forget(o *Object, gone func(*Object)) {
	for _, child := range o.children {
		t.forget(child, gone)
	}
	gone(o)
	if t.focus.on == o {
		t.Focus(nil)
	}
	t.work++
	t.count--
	*o = Object{}
}

// Screen is the interface as it is now: the same one until something changes,
// and nil while there is nothing to show.
func (t *Tree) Screen() *Screen {
	if !t.stale {
		return t.screen
	}
	s := &Screen{display: t.display, font: t.font, nodes: make([]node, 0, len(t.shown))}
	clear(t.shown)
	t.shown = t.shown[:0]
	t.collect(s, t.root, -1)
	s.spots = s.arrange(t.display)
	if at := t.index(t.focus.on); at < 0 || s.spots[at].disabled {
		t.focus = focus{}
	}
	for i, o := range t.shown {
		t.settle(o, s.spots[i])
		s.nodes[i].widget, s.nodes[i].mood = o.widget, t.moodOf(o)
	}
	s.typing = t.typing()
	if t.screen, t.stale = s, false; len(s.nodes) == 1 && s.font == nil {
		t.screen = nil
	}
	return t.screen
}

// index is an object's place in the screen, or -1.
func (t *Tree) index(o *Object) int { return slices.Index(t.shown, o) }

func (t *Tree) collect(s *Screen, o *Object, parent int) {
	if o.Hidden {
		return
	}
	at := len(t.shown)
	t.shown, s.nodes = append(t.shown, o), append(s.nodes, node{widget: o.widget, parent: parent})
	slices.SortFunc(o.children, func(a, b *Object) int { return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.attached, b.attached)) })
	for _, child := range o.children {
		t.collect(s, child, at)
	}
}

// settle scrolls a control as its size requires.
func (t *Tree) settle(o *Object, at spot) {
	switch {
	case o.kind == List:
		o.scrollTo(o.rows(at.box), o.wanted)
		o.wanted = -1
	case o.kind == EditBox && o == t.focus.on:
		o.shift = o.shiftFor(o.face(t.font), o.textBox(at.box).Dx())
	default:
		o.shift = 0
	}
}
