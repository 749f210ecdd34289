package stage

import (
	"errors"
	"fmt"
	"math"
	"slices"

	recording "paranode/assets/action"
	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
)

// savedAction is what an object is playing. It has no Source if that was too long to keep.
type savedAction struct {
	Source  []byte        `cbor:"1,keyasint,omitempty"`
	Manner  manner        `cbor:"2,keyasint"`
	Planned bool          `cbor:"3,keyasint,omitzero"`
	OnEnd   *savedHandler `cbor:"4,keyasint,omitzero"`
}

func (s *Stage) savedActionOf(t *thing) *savedAction {
	p := s.actions.of[t]
	if p == nil {
		return nil
	}
	r := &savedAction{Manner: p.manner, Planned: p.planned}
	if len(p.reel.source) <= maxSavedAction {
		r.Source = []byte(p.reel.source)
	}
	// A top level gives its handler again.
	if h := p.onEnd.Saved(); !p.planned && p.onEnd != nil {
		r.OnEnd = &savedHandler{Neuron: h.Neuron, Address: h.Address, Function: h.Function}
	}
	return r
}

func (s *Stage) actionProgress(t *thing) *progress {
	if p := s.actions.of[t]; p != nil {
		return &p.progress
	}
	return nil
}

func (c *lookCheck) performance(r *savedAction, at *progress) {
	if source := string(r.Source); !isInline(source) {
		c.path("action", source)
	}
	c.text("actor", r.Manner.Actor, maxName)
	c.numbers("action", span{0, maxActionSpeed}, r.Manner.Speed)
	c.numbers("action", span{0, world.MaxSeconds * world.TickRate}, r.Manner.Blend, at.At)
	c.numbers("action", span{0, math.MaxInt64 / 2}, float64(at.Ticks))
	c.numbers("action", coordinates, at.Placement.Turn)
	c.numbers("action", quaternionParts, at.Turned[:]...)
	c.places("action", seatOffsets, at.Placement.Pivot, at.Placement.Anchor, at.Gap)
}

// resumeAction has a thing go on from the next tick.
func (b *rebuilder) resumeAction(t *thing, r *savedAction, at *progress) error {
	if r == nil || at == nil {
		return nil
	}
	var c lookCheck
	c.that("action", len(b.actions.of) < maxPerformances && t.madeHere())
	if c.performance(r, at); c.err != nil {
		return c.err
	}
	if err := b.scene.Reserve(performanceBytes); err != nil {
		return err
	}
	p, source := &performance{thing: t, manner: r.Manner, progress: *at, planned: r.Planned}, string(r.Source)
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
