package commons

import (
	"maps"
	"slices"
	"strings"
)

// tree holds the keys. A path may have both a value and others under it.
type tree struct {
	keys map[string]change
	// branches counts, for each path, the keys at or under each of its children.
	branches map[string]map[string]int
	// weight is that of all keys, players that of those which players wrote last, and
	// shares that of each one's.
	weight, players int
	shares          map[string]int
}

func newTree() tree {
	return tree{keys: map[string]change{}, branches: map[string]map[string]int{}, shares: map[string]int{}}
}

// Parent is the path above another. That of the root, which is "", is itself.
func Parent(path string) string { return path[:max(0, strings.LastIndexByte(path, '/'))] }

func (t *tree) put(ch change) {
	old, had := t.keys[ch.Name]
	if had {
		t.count(old, -1)
		delete(t.keys, ch.Name)
	}
	if !ch.removes() {
		t.count(ch, 1)
		t.keys[ch.Name] = ch
	}
	if had && ch.removes() {
		t.branch(ch.Name, -1)
	} else if !had && !ch.removes() {
		t.branch(ch.Name, 1)
	}
}

func (t *tree) count(ch change, sign int) {
	weight := sign * ch.weight()
	if t.weight += weight; !ch.Hosted {
		t.players += weight
		if t.shares[ch.By] += weight; t.shares[ch.By] == 0 {
			delete(t.shares, ch.By)
		}
	}
}

func (t *tree) branch(path string, by int) {
	for ; path != ""; path = Parent(path) {
		parent := Parent(path)
		if t.branches[parent] == nil {
			t.branches[parent] = map[string]int{}
		}
		children := t.branches[parent]
		if children[path] += by; children[path] == 0 {
			delete(children, path)
		}
		if len(children) == 0 {
			delete(t.branches, parent)
		}
	}
}

// children lists the whole paths of those directly under one, in order.
func (t *tree) children(path string) []string { return slices.Sorted(maps.Keys(t.branches[path])) }

// walk visits the keys at and under a path, in order.
func (t *tree) walk(path string, visit func(change)) {
	if ch, set := t.keys[path]; set {
		visit(ch)
	}
	for _, child := range t.children(path) {
		t.walk(child, visit)
	}
}
