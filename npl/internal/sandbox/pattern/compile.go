package pattern

import (
	"errors"
	"slices"
	"strings"
)

const (
	// MaxCaptures is the reference interpreter's limit.
	MaxCaptures = 32
	// maxItems bounds the size of a compiled pattern and the matcher's recursion.
	maxItems  = 10_000
	itemBytes = 40
)

type kind uint8

const (
	one      kind = iota // a byte of the set
	optional             // ?
	greedy               // *
	greedy1              // +
	lazy                 // -
	opening              // (
	closing              // )
	position             // ()
	balanced             // %bxy
	frontier             // %f[set]
	again                // %1
	ending               // $
	broken               // the rest is malformed
)

type item struct {
	set         set
	kind        kind
	capture     uint8
	left, right byte
}

// Pattern is a compiled pattern. It is immutable.
type Pattern struct {
	items      []item
	anchored   bool
	captures   int
	positions  uint32 // which captures are ()
	unfinished bool
	fault      error // why the last item is broken
}

// Compile never fails: as in the reference, a malformed part is an error only
// for a match that gets that far. A leading ^ is an anchor if anchors is set,
// and else an ordinary byte, as in gmatch.
func Compile(source string, anchors bool) *Pattern {
	c := compiler{Pattern: &Pattern{}, rest: source}
	if anchors {
		c.rest, c.anchored = strings.CutPrefix(source, "^")
	}
	for c.rest != "" && c.fault == nil {
		c.items = append(c.items, c.next())
	}
	c.unfinished = len(c.open) > 0
	return c.Pattern
}

// Anchored reports whether p matches only where the search starts.
func (p *Pattern) Anchored() bool { return p.anchored }

// Captures is how many captures p makes.
func (p *Pattern) Captures() int { return p.captures }

// Bytes is the memory that p takes.
func (p *Pattern) Bytes() int64 { return int64(cap(p.items)) * itemBytes }

type compiler struct {
	*Pattern
	rest string
	open []uint8
}

func (c *compiler) fail(message string) item {
	c.fault = errors.New(message)
	return item{kind: broken}
}

func (c *compiler) take(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

func (c *compiler) next() item {
	switch p := c.rest; {
	case len(c.items) == maxItems:
		return c.fail("pattern too complex")
	case c.take("("):
		return c.openCapture()
	case c.take(")"):
		if len(c.open) == 0 {
			return c.fail("invalid pattern capture")
		}
		last := c.open[len(c.open)-1]
		c.open = c.open[:len(c.open)-1]
		return item{kind: closing, capture: last}
	case p == "$":
		c.rest = ""
		return item{kind: ending}
	case c.take("%b"):
		if len(p) < 4 {
			return c.fail("unbalanced pattern")
		}
		c.rest = p[4:]
		return item{kind: balanced, left: p[2], right: p[3]}
	case c.take("%f"):
		if !strings.HasPrefix(c.rest, "[") {
			return c.fail("missing '[' after '%f' in pattern")
		}
		return c.class(frontier)
	case len(p) > 1 && p[0] == '%' && p[1] >= '0' && p[1] <= '9':
		index := p[1] - '1'
		if c.rest = p[2:]; int(index) >= c.captures || slices.Contains(c.open, index) {
			return c.fail("invalid capture index")
		}
		return item{kind: again, capture: index}
	}
	it := c.class(one)
	if c.fault == nil && c.rest != "" {
		if i := strings.IndexByte("?*+-", c.rest[0]); i >= 0 {
			it.kind, c.rest = optional+kind(i), c.rest[1:]
		}
	}
	return it
}

func (c *compiler) openCapture() item {
	if c.captures == MaxCaptures {
		return c.fail("too many captures")
	}
	index := uint8(c.captures)
	c.captures++
	if c.take(")") {
		c.positions |= 1 << index
		return item{kind: position, capture: index}
	}
	c.open = append(c.open, index)
	return item{kind: opening, capture: index}
}

func (c *compiler) class(k kind) item {
	it, p := item{kind: k}, c.rest
	switch p[0] {
	case '.':
		it.set, c.rest = set{}.inverse(), p[1:]
	case '%':
		if len(p) == 1 {
			return c.fail("malformed pattern (ends with '%')")
		}
		it.set, c.rest = classes[p[1]], p[2:]
	case '[':
		var ok bool
		if it.set, c.rest, ok = readSet(p); !ok {
			return c.fail("malformed pattern (missing ']')")
		}
	default:
		it.set, c.rest = only(p[0]), p[1:]
	}
	return it
}
