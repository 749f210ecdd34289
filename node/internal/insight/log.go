package insight

import (
	"context"
	"sync"
	"time"

	"paranode/npl"
)

// LogRequest asks for a world's lines after the one numbered After.
type LogRequest struct {
	World string `json:"world"`
	After int64  `json:"after"`
}

// Log gives what a world's groups have written and heard here, and to its publisher
// also what its hosted groups have written elsewhere.
func (s *Service) Log(ctx context.Context, r LogRequest) ([]LogLine, error) {
	w, l, err := s.open(ctx, r.World)
	if err != nil {
		return nil, err
	}
	var asking sync.WaitGroup
	for _, node := range s.otherHosts(w, l) {
		asking.Go(func() { s.copyLog(ctx, w, node) })
	}
	asking.Wait()
	return w.journal.after(r.After, func(*LogLine) bool { return true }), nil
}

// copyLog adds a host's new lines to this node's, so that one number orders them all.
// If the host does not answer, the network says so.
func (s *Service) copyLog(ctx context.Context, w *world, node string) {
	_, _, _ = s.poll(ctx, w, pollKey{node, forLog}, func(ctx context.Context, last answer) (answer, error) {
		a, err := s.ask(ctx, w, node, request{Purpose: forLog, After: last.Seq})
		if err != nil {
			return a, err
		}
		for _, line := range a.Lines {
			last.Seq = line.Seq
			// A host speaks only for its own groups, and for no player.
			if line.Group != npl.PlayerGroup && s.locate(w, Place{Group: line.Group}).Node == node {
				line.Node, line.Time = node, time.Now().Add(-min(max(a.Now.Sub(line.Time), 0), maxLineAge))
				w.journal.write(line)
			}
		}
		return last, nil
	})
}

// maxLineAge keeps the date of a host's line within what JSON can spell.
const maxLineAge = 10 * 365 * 24 * time.Hour

// hostedLines are those that a host shows a publisher.
func (s *Service) hostedLines(w *world, after int64) answer {
	return answer{Now: time.Now(), Lines: w.journal.after(after, func(line *LogLine) bool {
		return line.Node == s.self && line.Group != npl.PlayerGroup && line.Kind != chatKind
	})}
}
