package insight

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/network"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

var (
	errNoGrant   = errors.New("only a world's publisher may look into its groups")
	errNotHosted = errors.New("it hosts no group of that world")
	errTooMany   = errors.New("it has too many requests about that world: close some consoles")
)

func (s *Service) accept(stream network.Stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.spawn(func() { s.serve(stream) }) {
		_ = stream.Reset()
	}
}

func (s *Service) serve(stream network.Stream) {
	defer stream.Close()
	defer context.AfterFunc(s.ctx, func() { _ = stream.Reset() })()
	_ = stream.SetDeadline(time.Now().Add(requestTime))
	in := bufio.NewReader(stream)
	r, err := readFrame[request](in, maxRequest)
	if err != nil {
		_ = stream.Reset()
		return
	}
	if err = s.serveRequest(stream, in, r); err != nil {
		_ = writeFrame(stream, answer{Error: err.Error()}) // the caller has gone
	}
}

func (s *Service) serveRequest(stream network.Stream, in *bufio.Reader, r request) error {
	caller := stream.Conn().RemotePeer()
	// The grant comes first, so that a stranger does not learn even which worlds are here.
	id, err := hosting.CheckGrant(r.Grant, caller)
	if err != nil {
		return errNoGrant
	}
	w, hosted, err := s.admit(id)
	if err != nil {
		return err
	}
	defer s.dismiss(w)
	ctx, cancel := context.WithTimeout(s.ctx, r.patience())
	defer cancel()
	_ = stream.SetDeadline(time.Now().Add(r.patience()))
	switch r.Purpose {
	case forTrace:
		return s.serveTrace(ctx, stream, w, caller.String(), r.Trace)
	case forDelivery:
		if r.message, err = readFrame[[]byte](in, maxMessage); err != nil {
			return err
		}
	}
	a, err := s.answer(ctx, w, hosted, r)
	if err != nil {
		return err
	}
	return writeFrame(stream, a)
}

// admit gives the groups that a world's publisher may see, which a player's never is.
func (s *Service) admit(id string) (w *world, hosted map[string]*Probe, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w = s.worlds[id]; w != nil {
		hosted = maps.Clone(w.probes)
		delete(hosted, npl.PlayerGroup)
	}
	switch {
	case len(hosted) == 0:
		return nil, nil, errNotHosted
	case w.requests >= maxRequests:
		return nil, nil, errTooMany
	}
	w.requests++
	return w, hosted, nil
}

func (s *Service) dismiss(w *world) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.requests--
}

// answer does what is asked, of those groups that the asker may see.
func (s *Service) answer(ctx context.Context, w *world, groups map[string]*Probe, r request) (a answer, err error) {
	switch p := groups[r.Group]; r.Purpose {
	case forFigures:
		a.Groups = make([]report, len(groups))
		var asking sync.WaitGroup
		for i, name := range slices.Sorted(maps.Keys(groups)) {
			asking.Go(func() { a.Groups[i] = groups[name].report(ctx) })
		}
		asking.Wait()
		return a, nil
	case forState:
		return p.state(ctx, r.Path)
	case forLog:
		return s.hostedLines(w, r.After), nil
	case forMap:
		return p.chart(ctx, r.X, r.Z)
	case forDelivery:
		if p == nil {
			return a, errNotRunning
		}
		a.Outcome, err = s.cfg.Post(ctx, w.id, npl.Endpoint{Node: s.self, Namespace: w.id, Group: r.Group}, r.letter())
		return a, err
	}
	return a, fmt.Errorf("it knows no request %d: upgrade paranode there", r.Purpose)
}
