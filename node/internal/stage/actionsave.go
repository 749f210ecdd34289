package stage

import (
	"errors"
	"fmt"
	"math"
	"slices"

	recording "paranode/assets/action"
	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/saved"
	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world"
)

func (s *Stage) savedActionOf(t *thing) *saved.Action {
	p := s.actions.of[t]
	if p == nil {
		return nil
	}
	r := &saved.Action{Manner: p.Manner, Planned: p.planned}
	if len(p.reel.source) <= maxSavedAction {
		r.Source = []byte(p.reel.source)
	}
	// A top level gives its handler again.
	if h := p.onEnd.Saved(); !p.planned && p.onEnd != nil {
		r.OnEnd = &saved.Handler{Neuron: h.Neuron, Address: h.Address, Function: h.Function}
	}
	return r
}

func (s *Stage) actionProgress(t *thing) *saved.Progress {
	if p := s.actions.of[t]; p != nil {
		return &p.Progress
	}
	return nil
}

func checkPerformance(c *valid.Check, r *saved.Action, at *saved.Progress) {
	if source := string(r.Source); !isInline(source) {
		c.Path("action", source)
	}
	c.Text("actor", r.Manner.Actor, valid.MaxName)
	c.Numbers("action", valid.Span{0, valid.MaxActionSpeed}, r.Manner.Speed)
	c.Numbers("action", valid.Span{0, world.MaxSeconds * world.TickRate}, r.Manner.Blend, at.At)
	c.Numbers("action", valid.Span{0, math.MaxInt64 / 2}, float64(at.Ticks))
	c.Numbers("action", valid.Coordinates, at.Placement.Turn)
	c.Numbers("action", valid.QuaternionParts, at.Turned[:]...)
	c.Places("action", valid.SeatOffsets, at.Placement.Pivot, at.Placement.Anchor, at.Gap)
}

// resumeAction has a thing go on from the next tick.
func (b *rebuilder) resumeAction(t *thing, r *saved.Action, at *saved.Progress) error {
	if r == nil || at == nil {
		return nil
	}
	var c valid.Check
	c.That("action", len(b.actions.of) < maxPerformances && t.madeHere())
	if checkPerformance(&c, r, at); c.Err != nil {
		return c.Err
	}
	if err := b.scene.Reserve(performanceBytes); err != nil {
		return err
	}
	p, source := &performance{thing: t, Manner: r.Manner, Progress: *at, planned: r.Planned}, string(r.Source)
	if h := r.OnEnd; h != nil {
		var err error
		if p.onEnd, err = b.group.RestoreHandler(npl.SavedHandler{Neuron: h.Neuron, Address: h.Address, Function: h.Function}); err != nil {
			b.drop(t, "onend", err.Error())
		}
	}
	switch {
	case source == "":
		p.reel = &reel{inline: true, users: 1, err: fmt.Errorf("the group has restarted, and only an action of up to %d KiB is saved", maxSavedAction>>10)}
	case !isInline(source):
		p.reel = b.reelFor(source, nil)
	case b.actions.reels[source] != nil:
		p.reel = b.reelFor(source, b.actions.reels[source].Reel)
	default:
		opened, err := gallery.ReelOf(r.Source, func(samples int) { b.actions.owed += int64(samples) })
		if b.actions.owed > 4*recording.MaxTableSamples {
			err = errors.New("the scene's actions are too long")
		}
		if err != nil {
			return err
		}
		p.reel = b.reelFor(source, opened)
	}
	b.beginPerformance(p)
	return nil
}

// stopPlannedTakes ends those that top levels are about to start again.
func (s *Stage) stopPlannedTakes() {
	for _, k := range slices.Clone(s.actions.takes) {
		if k.planned {
			s.stopTake(k)
		}
	}
}
