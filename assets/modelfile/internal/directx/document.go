package directx

import (
	"cmp"
	"fmt"
	"slices"
)

// reference is the kind of an object that only names another: { name }.
const reference = "{"

// document is a parsed file.
type document struct {
	root         *object
	named        map[label][]*object // in the file's order
	positionUnit string
}

type label struct{ kind, name string }

// object is one use of a template.
type object struct {
	kind, written   string // the template's name in lower case, and as it is in the file
	name            string
	position, order int
	numbers         []float64
	text            string // the first string
	children        []*object
}

// child gives the first of a kind, or nil.
func (o *object) child(kind string) *object {
	if i := slices.IndexFunc(o.children, func(c *object) bool { return c.kind == kind }); i >= 0 {
		return o.children[i]
	}
	return nil
}

// resolve gives what a reference means, trying each kind in turn, or nil. Any
// other object means itself. Of several with one name, it is the last before the
// reference, or else the first.
func (d *document) resolve(o *object, kinds ...string) *object {
	if o.kind != reference {
		return o
	}
	for _, kind := range kinds {
		if list := d.named[label{kind, o.name}]; len(list) > 0 {
			after, _ := slices.BinarySearchFunc(list, o.order, func(c *object, order int) int { return cmp.Compare(c.order, order) })
			return list[max(after-1, 0)]
		}
	}
	return nil
}

// blame adds to an error the object that it is in.
func (d *document) blame(o *object, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %d: %.40s: %w", d.positionUnit, o.position, o.written, err)
}
