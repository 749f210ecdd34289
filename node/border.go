package node

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
)

// borders are those of the world that the player is in.
type borders struct {
	// legs are the neighbours that run or are starting, and shown those that run.
	legs  []*leg
	shown []neighbor
	// failed is when each neighbour that the player has been told of last did.
	failed map[string]time.Time
	// left is the world that the player has walked out of, until it is seen to be off
	// that world's land. Two worlds may each call the same place the other's.
	left   string
	starts allowance
}

// neighbor is a world that is seen across a border.
type neighbor struct {
	*leg
	plot world.Plot
}

// tendBorders runs the neighbours that are in sight, and takes the player into one
// that it has walked onto.
func (s *Session) tendBorders(here *leg, news stage.Whereabouts) {
	b := &s.borders
	if len(news.Borders)+len(b.legs) == 0 && b.left == "" && !s.cameOnFoot() {
		return
	}
	var legs []*leg
	var shown []neighbor
	for _, border := range s.bordersInSight(news) {
		if len(legs) == maxNeighbors {
			break
		}
		l := s.neighborLeg(border)
		if l == nil {
			continue
		}
		if legs = append(legs, l); s.trip == nil || s.trip.to != l || l.lead.Load() != nil {
			lead := news.Bearing.Moved(border.Opposite().Origin)
			l.lead.Store(&lead)
		}
		if l.running() && l.lead.Load() != nil {
			shown = append(shown, neighbor{l, border.Plot})
		}
	}
	slices.SortFunc(shown, byClaim)
	b.legs, b.shown = legs, shown
	s.view.surround(shown)

	x, z := news.Bearing.Position[0], news.Bearing.Position[2]
	at := slices.IndexFunc(shown, func(n neighbor) bool { return n.plot.Depth(x, z) > 0 })
	if at < 0 || shown[at].id != b.left {
		b.left = ""
	}
	if at >= 0 && b.left == "" && shown[at].plot.Depth(x, z) > borderMargin && s.trip == nil && (s.walking() || s.mayMove()) {
		s.cross(here, shown[at], news.Behind)
	}
}

// byClaim puts first the neighbour whose land a place is, if several have it.
func byClaim(a, b neighbor) int {
	switch {
	case a.plot.Beyond == b.plot.Beyond:
		return cmp.Compare(a.id, b.id)
	case a.plot.Beyond:
		return 1
	}
	return -1
}

func (s *Session) cameOnFoot() bool {
	last, _ := s.lastStop()
	return last.border != nil
}

// bordersInSight lists the world's own and the one that the player came over, nearest first.
func (s *Session) bordersInSight(news stage.Whereabouts) []stage.Border {
	all := slices.Clone(news.Borders)
	if last, _ := s.lastStop(); last.border != nil && !slices.ContainsFunc(all, func(b stage.Border) bool { return b.World == last.id }) {
		all = append(all, stage.Border{Name: last.id, World: last.id, Plot: *last.border})
	}
	runs := func(b stage.Border) bool { return slices.Contains(s.borders.legs, s.legs[b.World]) }
	// One that runs counts as nearer, so that none starts and stops with every step.
	distance := func(b stage.Border) float64 {
		d := -b.Depth(news.Bearing.Position[0], news.Bearing.Position[2])
		if runs(b) {
			return d / neighborSlack
		}
		return d
	}
	all = slices.DeleteFunc(all, func(b stage.Border) bool { return distance(b) > min(news.Sight, neighborRange) })
	slices.SortStableFunc(all, func(a, b stage.Border) int { return cmp.Compare(distance(a), distance(b)) })
	return all
}

// neighborLeg starts a neighbour if it may. It gives nil for one that has failed.
func (s *Session) neighborLeg(border stage.Border) *leg {
	b, l := &s.borders, s.legs[border.World]
	failedAt, told := b.failed[border.World]
	if l == nil || l.ctx.Err() != nil {
		if told && time.Since(failedAt) < neighborRetry || !b.starts.take(neighborBurst, neighborInterval) {
			return nil
		}
		return s.launch(npl.Link{Namespace: border.World}, neighborScripts)
	}
	err := l.failure()
	if err == nil {
		return l
	}
	if b.failed == nil || len(b.failed) > maxFailedNeighbors {
		b.failed = map[string]time.Time{}
	}
	if b.failed[border.World] = time.Now(); !told {
		s.warn(fmt.Sprintf("cannot show the neighbouring world %.80q: %v", border.Name, err))
	}
	return nil
}

// cross takes the player into a neighbour, as it is and without a pause.
func (s *Session) cross(from *leg, to neighbor, behind world.Bearing) {
	b, back := &s.borders, to.plot.Opposite()
	bearing := s.depart(from, to.leg)
	from.lead.Store(&bearing)
	s.mu.Lock()
	if last := len(s.history) - 1; last >= 0 && s.history[last].id == to.id && s.history[last].border != nil {
		s.history = s.history[:last]
	} else {
		s.remember(stop{from.id, behind.Reversed(), &back})
	}
	s.mu.Unlock()
	// Until the new world has said what lies beside it, all stays where it was.
	shown := []neighbor{{from, back}}
	for _, n := range b.shown {
		if n.leg != to.leg && !n.plot.Beyond {
			shown = append(shown, neighbor{n.leg, n.plot.Moved(back.Origin)})
		}
	}
	slices.SortFunc(shown, byClaim)
	*b = borders{legs: append(b.legs, from), shown: shown, left: from.id, starts: b.starts}
	there := bearing.Moved(back.Origin)
	s.arrive(to.leg, stage.Arrival{From: from.id, Bearing: &there}, &to.plot)
}
