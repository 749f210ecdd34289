package keep

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/number"
	"paranode/npl/internal/sandbox/table"
)

// The keys of records start with these, or else are the caller's roots.
const tablePrefix, textPrefix = "t/", "x/"

// node is a table, a long string or a root as the records have it. Nodes know which
// others they refer to, so garbage is found without the tables, which may be asleep.
type node struct {
	id uint64
	// users counts the references to it.
	users int32
	// place is its index in Writer.nodes, or -1 if it is a root or is gone.
	place  int32
	pieces []piece
	// mark is a table's, and text a string's.
	mark *table.Mark
	text *text
	// parent and via are one way to a table, for messages. With no parent, via is its label.
	parent *node
	via    lua.LValue
	marked bool
}

// piece is one record.
type piece struct {
	refs []*node
	// sum is a hash of its bytes, or 0 before they are written.
	sum uint64
	// change is its index among the Writer's changes, if that has its key.
	change int
}

// text is a long string, known by where it is, or a chunk of one, known by its digest.
type text struct {
	whole  string
	digest [sha256.Size]byte
}

type textKey struct {
	data   *byte
	length int
}

func keyOf(s string) textKey { return textKey{layout.StringData(s), len(s)} }

// nodeOf gives nil for a table that is not saved.
func nodeOf(tb *lua.LTable) (n *node) {
	if m := table.MarkOf(tb); m != nil {
		n, _ = m.Saved.(*node)
	}
	return n
}

func (n *node) key(piece int) string {
	var room [32]byte
	key := append(room[:0], tablePrefix...)
	if n.text != nil {
		key = append(room[:0], textPrefix...)
	}
	if key = strconv.AppendUint(key, n.id, 36); piece > 0 {
		key = strconv.AppendInt(append(key, '.'), int64(piece), 36)
	}
	return string(key)
}

// reachedBy notes a way to the table, unless one is known.
func (n *node) reachedBy(parent *node, key lua.LValue) {
	if n.via != nil && (n.parent == nil || n.parent.place >= 0) {
		return
	}
	switch k := key.(type) {
	case lua.LString:
		if len(k) > maxPathKey && parent != nil {
			key = k[:maxPathKey] + "…"
		}
	case lua.LNumber, lua.LBool:
	default:
		key = lua.LNil
	}
	n.parent, n.via = parent, key
}

// path spells the way to the value at a key of the table. n may be nil.
func (n *node) path(key lua.LValue) string {
	steps, label := []lua.LValue{key}, "… "
	for ; n != nil && n.via != nil && len(steps) < maxPathSteps; n = n.parent {
		if n.parent == nil {
			label = n.via.String()
		} else {
			steps = append(steps, n.via)
		}
	}
	for _, key := range slices.Backward(steps) {
		label = extendPath(label, key)
	}
	return label
}

// extendPath writes a key as Lua would. A label that ends in a space wants no dot.
func extendPath(path string, key lua.LValue) string {
	switch key := key.(type) {
	case lua.LString:
		if name := string(key); !isName(name) {
			return path + "[" + strconv.Quote(name[:min(len(name), 2*maxPathKey)]) + "]"
		} else if strings.HasSuffix(path, " ") {
			return path + name
		}
		return path + "." + string(key)
	case lua.LNumber:
		return path + "[" + number.Format(float64(key)) + "]"
	case lua.LBool:
		return path + "[" + key.String() + "]"
	}
	return path + "[…]"
}

func isName(s string) bool {
	return s != "" && len(s) <= maxPathKey && (s[0] < '0' || s[0] > '9') && !strings.ContainsFunc(s, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
}
