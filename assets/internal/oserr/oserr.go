// Package oserr words the file system's errors for messages that name the file themselves.
package oserr

import (
	"errors"
	"io/fs"
)

// WithoutPath strips the operation and path that the caller's message repeats.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
