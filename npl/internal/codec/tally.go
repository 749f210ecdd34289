package codec

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

var (
	errTooLarge  = fmt.Errorf("the message is larger than the limit of %d MiB", MaxBytes>>20)
	errTooMany   = fmt.Errorf("the message has more than the limit of %d keys and values", MaxValues)
	errTooSparse = errors.New("the message's tables have too many holes and deleted keys to walk: copy their contents to new ones")
	errTooDeep   = fmt.Errorf("the message contains itself, or nests deeper than the limit of %d tables", MaxDepth)
)

// Size is what a message costs.
type Size struct {
	// Values counts its keys and values.
	Values int
	// Slack counts the look-ups that holes and deleted keys add to a walk.
	Slack  int64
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
	case s.Slack > maxWork:
		return errTooSparse
	}
	return nil
}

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
	position, entries, keyText := 0, int64(0), 0
	work := sandbox.Walk(t, func(key, value lua.LValue) bool {
		entries++
		switch key := key.(type) {
		case lua.LString:
			s.text += len(key)
			keyText += len(key)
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
			return false
		}
		if err = s.add(value, depth); err != nil {
			var inner *notData
			if errors.As(err, &inner) {
				inner.within(key)
			}
		}
		return err == nil
	})
	s.Slack += max(0, work-entries-int64(keyText))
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
	switch key := key.(type) {
	case lua.LString:
		e.path = fmt.Sprintf(".%.40s%s", string(key), e.path)
	case lua.LNumber:
		e.path = "[" + sandbox.FormatNumber(float64(key)) + "]" + e.path
	default:
		e.path = "[" + key.String() + "]" + e.path
	}
}

func (e *notData) Error() string {
	return "msg" + e.path + " " + e.what + ": a message holds only booleans, numbers, strings and tables"
}
