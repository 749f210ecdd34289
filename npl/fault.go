package npl

import (
	"errors"
	"fmt"
	"strings"

	"paranode/npl/internal/sandbox"
)

// Fault is a mistake in a script or a manifest, or a limit that a script hit.
type Fault struct {
	Path    string
	Line    int
	Message string
	// Traceback lists the calls that led there. It may be empty.
	Traceback string
	// TopLevel says that a neuron failed to load.
	TopLevel bool
}

// loadError is that of a neuron's top level.
type loadError struct{ error }

func (e loadError) Unwrap() error { return e.error }

// Error gives "path:line: message".
func (f *Fault) Error() string {
	return fmt.Sprintf("%s:%d: %s", f.Path, max(f.Line, 1), f.Message)
}

// asFault blames path for an error that has no place of its own.
func asFault(err error, path string) *Fault {
	var script *sandbox.Error
	_, topLevel := errors.AsType[loadError](err)
	if !errors.As(err, &script) {
		return &Fault{Path: path, Message: err.Error(), TopLevel: topLevel}
	}
	fault := &Fault{Path: script.Path, Line: script.Line, Message: script.Message, Traceback: script.Traceback, TopLevel: topLevel}
	// A heading and one call say no more than the path and line.
	if strings.Count(fault.Traceback, "\n") < 2 {
		fault.Traceback = ""
	}
	if fault.Path == "" {
		fault.Path = path
	}
	return fault
}
