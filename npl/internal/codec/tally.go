package codec

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

var (
	errTooLarge = fmt.Errorf("the message is larger than the limit of %d MiB", MaxBytes>>20)
	errTooMany  = fmt.Errorf("the message has more than the limit of %d keys and values", MaxValues)
	errTooDeep  = fmt.Errorf("the message contains itself, or nests deeper than the limit of %d tables", MaxDepth)
)

// Size is what a message costs.
type Size struct {
	// Values counts its keys and values.
	Values int
	tables int
	text   int
}

// Weight estimates the bytes that the message takes in a VM.
func (s Size) Weight() int64 {
	return int64(s.text + s.tables*tableWeight + s.Values*valueWeight)
}

func (s *Size) within() error {
	switch {
	case s.Values > MaxValues:
		return errTooMany
	case s.text+s.Values*valueBytes > MaxBytes:
		return errTooLarge
	}
	return nil
}

// Flat says whether the message holds no other table.
func (s Size) Flat() bool { return s.tables <= 1 }

// Measure checks that t is a message. With an error, the size is how far it got.
func Measure(t *lua.LTable) (Size, error) {
	var size Size
	err := size.addTable(t, 1)
	return size, err
}

// Weigh is the Weight of one value of a message.
func Weigh(v lua.LValue) int64 {
	var size Size
	_ = size.add(v, 1) // part of a message that was within the limits
	return size.Weight()
}

func (s *Size) addTable(t *lua.LTable, depth int) (err error) {
	if depth > MaxDepth {
		return errTooDeep
	}
	s.tables++
	position := 0
	sandbox.Entries(t, func(key, value lua.LValue) {
		if err != nil {
			return
		}
		switch key := key.(type) {
		case lua.LString:
			s.text += len(key)
			s.Values++
		case lua.LNumber:
			if key == lua.LNumber(position+1) {
				position++ // implied by an array, and cheap in a map
			} else {
				s.Values++
			}
		case lua.LBool:
			s.Values++
		default:
			err = &notData{what: "has a " + key.Type().String() + " as a key"}
			return
		}
		if err = s.add(value, depth); err != nil {
			var inner *notData
			if errors.As(err, &inner) {
				inner.within(key)
			}
		}
	})
	return err
}

func (s *Size) add(v lua.LValue, depth int) error {
	s.Values++
	switch v := v.(type) {
	case lua.LNumber, lua.LBool:
	case lua.LString:
		s.text += len(v)
	case *lua.LTable:
		if err := s.addTable(v, depth+1); err != nil {
			return err
		}
	default:
		return &notData{what: "is a " + v.Type().String()}
	}
	return s.within()
}

// notData names the field that cannot be sent.
type notData struct{ path, what string }

func (e *notData) within(key lua.LValue) {
	if name, ok := key.(lua.LString); ok {
		e.path = fmt.Sprintf(".%.40s%s", string(name), e.path)
	} else {
		e.path = "[" + key.String() + "]" + e.path
	}
}

func (e *notData) Error() string {
	return "msg" + e.path + " " + e.what + ": a message holds only booleans, numbers, strings and tables"
}

// Copy copies a measured message.
func Copy(t *lua.LTable, size Size) *lua.LTable {
	t = sandbox.Copy(t)
	if !size.Flat() {
		Detach(t)
	}
	return t
}

// Detach replaces the tables within a measured message by copies.
func Detach(t *lua.LTable) {
	sandbox.Entries(t, func(key, value lua.LValue) {
		if inner, ok := value.(*lua.LTable); ok {
			inner = sandbox.Copy(inner)
			Detach(inner)
			sandbox.Set(t, key, inner)
		}
	})
}
