package insight

import (
	"context"
	"fmt"
	"sync"
)

// NeuronRequest asks for one neuron, with its lines after the one numbered After.
type NeuronRequest struct {
	World string `json:"world"`
	Place
	Path  string `json:"path"`
	After int64  `json:"after"`
}

// Neuron looks at one closely, without changing it.
func (s *Service) Neuron(ctx context.Context, r NeuronRequest) (d Detail, err error) {
	w, l, err := s.open(ctx, r.World)
	if err != nil {
		return d, err
	}
	path, err := l.ns.Script(ctx, r.Path)
	if err == nil {
		err = l.check(r.Group)
	}
	var source []byte
	if err == nil {
		source, err = l.release.ReadFile(ctx, path, maxSource)
	}
	if err != nil {
		return d, fmt.Errorf("cannot show the neuron: %w", err)
	}
	d.Source = string(source)
	d.Declaration, _ = l.ns.Declaration(ctx, path) // a mistake in it is in the log
	at := s.locate(w, r.Place)
	var a answer
	if err = s.hidden(w, at); err == nil {
		var copying sync.WaitGroup
		if at.Node != s.self {
			copying.Go(func() { s.copyLog(ctx, w, at.Node) })
		}
		a, err = s.ask(ctx, w, at.Node, request{Purpose: forState, Group: at.Group, Path: path})
		copying.Wait()
	}
	switch d.State = a.State; {
	case err != nil:
		d.Unseen = err.Error()
	case a.State == nil:
		d.Unseen = "it has not loaded, or is suspended"
	case a.Cut:
		d.Cut = fmt.Sprintf("only part is shown: up to %d KiB, and a quarter of that for one global", maxState>>10)
	}
	d.Log = w.journal.after(r.After, func(line *LogLine) bool {
		// A hosted group's lines stay its own when it moves.
		return (line.Neuron == path || line.Path == path) && line.Group == at.Group && (at.Group != "" || line.Node == at.Node)
	})
	return d, nil
}

// MapRequest asks for a group's scene round a point.
type MapRequest struct {
	World string `json:"world"`
	Place
	X float64 `json:"x"`
	Z float64 `json:"z"`
}

// Map shows a group's scene from above.
func (s *Service) Map(ctx context.Context, r MapRequest) (Map, error) {
	w, l, err := s.open(ctx, r.World)
	if err != nil {
		return Map{}, err
	}
	at := s.locate(w, r.Place)
	if err = l.check(at.Group); err == nil {
		err = s.hidden(w, at)
	}
	var a answer
	if err == nil {
		a, err = s.ask(ctx, w, at.Node, request{Purpose: forMap, Group: at.Group, X: r.X, Z: r.Z})
	}
	if err != nil {
		return Map{}, fmt.Errorf("cannot show the group's scene: %w", err)
	}
	if a.Map.Things == nil {
		a.Map.Things = []Thing{}
	}
	return a.Map, nil
}
