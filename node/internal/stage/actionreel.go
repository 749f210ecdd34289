package stage

import (
	"maps"
	"slices"

	recording "paranode/assets/action"
	"paranode/node/internal/gallery"
)

// reel is an action that is being played, which its actors share with the parts that
// they are in. What it holds counts in the scene's memory.
type reel struct {
	// source is a path, a link, or the action itself if inline.
	source string
	inline bool
	// Reel is nil until it has been opened.
	*gallery.Reel
	opening *gallery.Errand[*gallery.Reel]
	err     error
	parts   map[int]*reelPart
	users   int
	weight  int64
}

type reelPart struct {
	*recording.Part
	coming *gallery.Errand[*recording.Part]
	// read is the tick in which it was last wanted.
	read int64
}

// reelFor gives the reel of a source, which opened is if it is inline. The caller drops it.
func (s *Stage) reelFor(source string, opened *gallery.Reel) *reel {
	a := &s.actions
	r := a.reels[source]
	if r != nil && r.err == nil {
		if r.users++; r.users == 1 {
			a.spare = slices.DeleteFunc(a.spare, func(other *reel) bool { return other == r })
		}
		return r
	}
	r = &reel{source: source, inline: opened != nil, parts: map[int]*reelPart{}, users: 1}
	if a.reels[source] = r; r.inline {
		s.threadReel(r, opened)
	} else {
		r.opening = s.cfg.Gallery.OpenReel(source, false)
	}
	return r
}

func (s *Stage) threadReel(r *reel, opened *gallery.Reel) {
	if s.weighReel(r, int64(reelBytes+len(r.source)+len(opened.Whole)+reelTrackBytes*len(opened.Tracks)+8*opened.Parts())) {
		r.Reel = opened
	}
}

// weighReel reports whether there was room.
func (s *Stage) weighReel(r *reel, more int64) bool {
	err := s.scene.Reserve(more)
	if err != nil {
		r.err = s.explain(err)
		return false
	}
	r.weight += more
	return true
}

// opened reports whether a reel's header is here.
func (s *Stage) opened(r *reel) bool {
	if r.opening != nil {
		opened, done, err := r.opening.Result()
		if !done {
			return false
		}
		if r.opening, r.err = nil, err; err == nil {
			s.actions.owed += int64(sampleCost*opened.Samples + len(opened.Whole)/reworkBytes)
			s.threadReel(r, opened)
		}
	}
	return r.err == nil
}

// partAt is nil while the part with a tick is on its way, and if the reel has failed.
func (s *Stage) partAt(r *reel, tick int) *recording.Part {
	number := tick / recording.PartTicks
	p := r.parts[number]
	if p == nil {
		if s.actions.decoded >= decodedPerTick {
			return nil
		}
		p = &reelPart{}
		if r.parts[number] = p; r.Whole == nil {
			p.coming = s.cfg.Gallery.ReadPart(r.Reel, r.source, number)
		}
	}
	if p.read = s.ticks; p.Part != nil || r.err != nil {
		return p.Part
	}
	var part *recording.Part
	if p.coming == nil {
		part, r.err = r.PartOf(number, r.Whole)
	} else {
		part, _, r.err = p.coming.Result()
	}
	if part != nil && s.weighReel(r, part.Bytes()) {
		s.actions.decoded += part.Bytes()
		s.actions.owed += partCost + part.Bytes()/reworkBytes
		p.Part, p.coming = part, nil
	}
	return p.Part
}

// shed lets go of the parts that have not been read since a tick.
func (s *Stage) shed(r *reel, since int64) {
	maps.DeleteFunc(r.parts, func(_ int, p *reelPart) bool {
		if p.read >= since {
			return false
		}
		if p.coming.Cancel(); p.Part != nil {
			r.weight -= p.Bytes()
			s.giveBack(p.Bytes())
		}
		return true
	})
}

func (s *Stage) dropReel(r *reel) {
	a := &s.actions
	if r.users--; r.users > 0 {
		return
	}
	if r.Reel != nil && r.err == nil && r.weight <= maxSpareReel && a.reels[r.source] == r && !r.Linked {
		if a.spare = append(a.spare, r); len(a.spare) <= spareReels {
			return
		}
		r, a.spare = a.spare[0], slices.Delete(a.spare, 0, 1)
	}
	s.freeReel(r)
}

func (s *Stage) freeReel(r *reel) {
	r.opening.Cancel()
	s.shed(r, s.ticks+1)
	s.giveBack(r.weight)
	if s.actions.reels[r.source] == r {
		delete(s.actions.reels, r.source)
	}
}

// forgetReplacedReels has what is played from now on come from the release that is coming in.
func (s *Stage) forgetReplacedReels() {
	a := &s.actions
	for _, r := range a.spare {
		s.freeReel(r)
	}
	a.spare = nil
	maps.DeleteFunc(a.reels, func(source string, r *reel) bool { return !r.inline && s.cfg.Gallery.Replaced(r.Reel, source) })
}

// changeReels has those who play a file that a release has changed go on with the new one.
func (s *Stage) changeReels() {
	for _, p := range s.actions.playing {
		if old := p.reel; !p.over && s.actions.reels[old.source] != old && !old.inline {
			p.reel, p.role = s.reelFor(old.source, nil), nil
			s.dropReel(old)
		}
	}
}
