package node

import (
	"context"
	"time"

	"paranode/npl"
)

// guestPatience ends the fetch of a guest's file, which its group then tries again.
const guestPatience = time.Minute

// Fetch reads another namespace's script in the background. Unlike a lookup for
// mail it starts none of a release's groups, since the file only runs as a guest.
func (r *router) Fetch(file npl.Link, limit int64) func() ([]byte, error) {
	var source []byte
	var err error
	done := make(chan struct{})
	if !r.scope.spawn(func() {
		source, err = r.scope.readFile(file, limit)
		close(done)
		r.Wake()
	}) {
		return func() ([]byte, error) { return nil, errStopping }
	}
	return func() ([]byte, error) {
		select {
		case <-done:
			return source, err
		default:
			return nil, npl.ErrPending
		}
	}
}

// readFile leaves out the link's peers, so that a script cannot make the node dial.
func (s *scope) readFile(file npl.Link, limit int64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(s.ctx, guestPatience)
	defer cancel()
	edition, err := s.node.catalog.Open(ctx, npl.Link{Namespace: file.Namespace})
	if err != nil {
		return nil, err
	}
	return edition.Release.ReadFile(ctx, file.Path, limit)
}
