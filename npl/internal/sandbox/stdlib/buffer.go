package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
)

// buffer builds a string whose length is not known beforehand.
type buffer struct {
	t      *thread
	data   []byte
	pinned int64
}

// reserve makes room for n more bytes.
func (b *buffer) reserve(n int) {
	need := len(b.data) + n
	if need <= cap(b.data) {
		return
	}
	size := max(need, cap(b.data)+cap(b.data)/2, firstBuffer/4)
	if size > firstBuffer {
		b.t.Pin(int64(size))
		b.t.Unpin(b.pinned)
		b.pinned = int64(size)
	}
	b.data = append(make([]byte, 0, size), b.data...)
}

func (b *buffer) add(s string) {
	b.reserve(len(s))
	b.data = append(b.data, s...)
}

// finish returns the string, and ends the buffer's use.
func (b *buffer) finish() lua.LString {
	b.t.PayString(int64(len(b.data)))
	b.t.Unpin(b.pinned)
	return lua.LString(b.data)
}

// part returns a copy of s[from:to], which does not keep the rest alive.
func part(t *thread, s string, from, to int) lua.LValue {
	switch to - from {
	case 0:
		return lua.LString("")
	case 1:
		return characters[s[from]]
	case len(s):
		t.Create(machine.StringBytes)
		return lua.LString(s)
	}
	t.PayString(int64(to - from))
	return lua.LString(strings.Clone(s[from:to]))
}

var characters = func() (characters [256]lua.LValue) {
	for c := range characters {
		characters[c] = lua.LString([]byte{byte(c)})
	}
	return characters
}()
