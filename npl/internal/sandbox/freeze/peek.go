package freeze

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
)

// Peek is Thaw for a look. It compiles nothing and leaves f and m as they are. It stops
// after about most bytes, and then reports cut.
func (f *Frozen) Peek(m *machine.Machine, most int) (values []lua.LValue, cut bool) {
	u := unpacker{Frozen: *f, machine: m, peeking: true, unread: len(f.data) - most}
	values = u.all()
	return values, u.sated()
}

// sated says that a peek has read all that it may.
func (u *unpacker) sated() bool { return u.peeking && len(u.data) < u.unread }

// room bounds a table's size by what a peek has yet to read.
func (u *unpacker) room(entries int) int {
	if u.peeking {
		return min(entries, max(len(u.data)-u.unread, 1))
	}
	return entries
}
