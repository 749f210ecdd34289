package sandbox

import (
	"fmt"

	"paranode/npl/internal/sandbox/machine"
)

// Error is a script's failure to compile or to run.
type Error struct {
	// Path and Line are in the author's file. They are empty only when no Lua
	// code was running.
	Path      string
	Line      int
	Message   string
	Traceback string
	Limit     Limit
}

func (e *Error) Error() string {
	if e.Path == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

func asError(failure *machine.Failure) error {
	if failure == nil {
		return nil
	}
	e := &Error{Traceback: failure.Traceback(), Limit: failure.Limit}
	e.Path, e.Line, e.Message = failure.Locate()
	return e
}
