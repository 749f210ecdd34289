package freeze

import (
	"encoding/binary"
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

type unpacker struct {
	Frozen   // data is what is left to read
	machine  *machine.Machine
	programs func(path string) (*code.Program, error)
	objects  []lua.LValue
	names    []uint64
	strings  []lua.LValue
	err      error
	// A peek leaves that many bytes unread.
	peeking bool
	unread  int
}

// Thaw rebuilds the values. programs must compile the same source again; if it
// fails, f can be thawed later.
func (f *Frozen) Thaw(m *machine.Machine, programs func(path string) (*code.Program, error)) ([]lua.LValue, error) {
	u := unpacker{Frozen: *f, machine: m, programs: programs}
	values := u.all()
	if u.err != nil {
		return nil, u.err
	}
	m.Allocated(int64(len(f.data)))
	for i, object := range u.objects {
		m.GiveName(object, u.names[i])
		m.Allocated(machine.Children(object, func(lua.LValue) {}))
	}
	return values, nil
}

// all reads the values, and fills in their objects.
func (u *unpacker) all() []lua.LValue {
	values := u.values()
	for i := 0; i < len(u.objects) && u.err == nil && !u.sated(); i++ {
		switch object := u.objects[i].(type) {
		case *lua.LTable:
			u.table(object)
		case *lua.LFunction:
			u.function(object)
		case *machine.Cell:
			(*lua.Upvalue)(object).SetValue(u.value())
		}
	}
	return values
}

func (u *unpacker) unsigned() uint64 {
	n, size := binary.Uvarint(u.data)
	u.data = u.data[size:]
	return n
}

func (u *unpacker) count() int { return int(u.unsigned()) }

func (u *unpacker) bytes(n int) (taken []byte) {
	taken, u.data = u.data[:n], u.data[n:]
	return taken
}

func (u *unpacker) values() []lua.LValue {
	values := make([]lua.LValue, u.count())
	for i := range values {
		values[i] = u.value()
	}
	return values
}

func (u *unpacker) value() lua.LValue {
	switch tag := u.count(); tag {
	case tagAbsent:
		return nil
	case tagNil:
		return lua.LNil
	case tagFalse, tagTrue:
		return lua.LBool(tag == tagTrue)
	case tagInteger:
		n, size := binary.Varint(u.data)
		u.bytes(size)
		return lua.LNumber(n)
	case tagFloat:
		return lua.LNumber(math.Float64frombits(binary.LittleEndian.Uint64(u.bytes(8))))
	case tagString:
		u.strings = append(u.strings, lua.LString(u.bytes(u.count())))
		return u.strings[len(u.strings)-1]
	case tagRepeated:
		return u.strings[u.count()]
	case tagKept:
		return u.kept[u.count()]
	case tagObject:
		return u.objects[u.count()]
	default:
		u.objects = append(u.objects, u.object(tag))
		u.names = append(u.names, u.unsigned())
		return u.objects[len(u.objects)-1]
	}
}

// object makes an object whose contents come later.
func (u *unpacker) object(tag int) lua.LValue {
	switch tag {
	case tagTable:
		return table.New(0, 0)
	case tagFunction:
		return layout.NewClosure(nil, nil)
	case tagCell:
		return new(machine.Cell)
	}
	if u.peeking {
		u.bytes(u.count() + 8)
		return new(code.Info)
	}
	program, err := u.programs(string(u.bytes(u.count())))
	if digest := binary.LittleEndian.Uint64(u.bytes(8)); err == nil && program.Digest != digest {
		err = fmt.Errorf("%s has changed since it was put to sleep", program.Path)
	}
	if err != nil {
		u.err = err
		return nil
	}
	return code.InfoOf(program.Protos[0])
}

func (u *unpacker) table(t *lua.LTable) {
	*t = *table.New(u.room(u.count()), u.room(max(u.count(), 1)))
	for i := range u.count() {
		if t.RawSetInt(i+1, u.value()); u.sated() {
			return
		}
	}
	for range u.count() {
		if table.AddKey(t, u.value(), u.value()); u.sated() {
			return
		}
	}
	if marked := u.count() > 0; marked && u.peeking {
		u.value()
	} else if marked {
		table.SetMark(t, u.marks[0])
		u.marks[0].Given, _ = u.value().(*lua.LTable)
		u.marks = u.marks[1:]
	}
	library := u.count()
	if library == 0 {
		t.Metatable = u.value()
		return
	}
	o := u.machine.Library(library - 1).Cover(t)
	for range u.count() {
		o.Own = append(o.Own, machine.Instance{Member: u.count(), Value: u.value()})
	}
	rest := u.values()
	o.Meta, _ = rest[0].(*lua.LTable)
	o.Strings, _ = rest[1].(*lua.LTable)
	o.StringMeta, _ = rest[2].(*lua.LTable)
}

func (u *unpacker) function(fn *lua.LFunction) {
	switch source := u.value().(type) {
	case *lua.LFunction:
		*fn = *source
	case *code.Info:
		if index := u.count(); !u.peeking {
			fn.Proto = source.Program.Protos[index]
		}
		layout.OfClosure(fn).Name = u.unsigned()
	default:
		return // its program failed
	}
	fn.Env, _ = u.value().(*lua.LTable)
	fn.Upvalues = make([]*lua.Upvalue, u.count())
	for i := range fn.Upvalues {
		fn.Upvalues[i] = (*lua.Upvalue)(u.value().(*machine.Cell))
	}
}
