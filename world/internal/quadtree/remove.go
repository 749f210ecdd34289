package quadtree

// Remove takes an item out, if it is in.
func (t *Tree[T]) Remove(item T) {
	place := t.place(item)
	if !place.Somewhere() {
		return
	}
	at := place.leaf
	leaf := &t.nodes[at]
	last := len(leaf.entries) - 1
	reach := leaf.entries[place.slot].reach()
	leaf.entries[place.slot] = leaf.entries[last]
	t.place(leaf.entries[last].item).slot = place.slot
	leaf.entries[last] = entry[T]{}
	leaf.entries, *place = leaf.entries[:last], Place{}

	for at != 0 {
		n := &t.nodes[at]
		n.count--
		n.changed = true
		parent := n.parent
		switch {
		case n.count == 0:
			t.drop(at)
		case n.branches && n.count <= leafSize/2:
			t.merge(at, at)
			t.measure(n)
		case reach >= n.reach/2:
			t.measure(n)
		}
		at = parent
	}
	t.shrink()
}

// measure works out a node's reach from what is directly below it.
func (t *Tree[T]) measure(n *node[T]) {
	if len(n.entries) > leafSize {
		return // or emptying a pile would cost its size squared
	}
	n.reach = 0
	for i := range n.entries {
		n.reach = max(n.reach, n.entries[i].reach())
	}
	for _, child := range n.children {
		n.reach = max(n.reach, t.nodes[child].reach)
	}
}

func (t *Tree[T]) drop(at int32) {
	if n := &t.nodes[at]; n.parent == 0 {
		t.root = 0
	} else {
		parent := &t.nodes[n.parent]
		parent.children[parent.quadrant(n.centre)] = 0
	}
	t.freeNode(at)
}

// merge makes into a leaf of the entries that are below at.
func (t *Tree[T]) merge(into, at int32) {
	for _, child := range t.nodes[at].children {
		if child == 0 {
			continue
		}
		t.merge(into, child)
		for _, e := range t.nodes[child].entries {
			t.list(into, e)
		}
		t.freeNode(child)
	}
	t.nodes[at].children, t.nodes[at].branches = [4]int32{}, false
}

// shrink drops a root that has one child.
func (t *Tree[T]) shrink() {
	for quadrant := 0; quadrant < 4 && t.root != 0; quadrant++ {
		root := &t.nodes[t.root]
		if child := root.children[quadrant]; t.nodes[child].count == root.count {
			t.freeNode(t.root)
			t.root, t.nodes[child].parent, quadrant = child, 0, -1
		}
	}
}
