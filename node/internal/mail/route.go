package mail

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/npl"
)

// route is the sending end of a channel.
type route struct {
	id  uint64
	box *Box
	to  npl.Endpoint
	// A restored route takes no new letters, since the start that saved it may have used
	// their numbers. They go on a route after it, which opens when those before have ended.
	restored      bool
	before, after *route
	filing

	// inFlight letters have left and wait to be acknowledged; first numbers the
	// first of them. The waiting ones have not left.
	inFlight, waiting []npl.Letter
	first             uint64
	// unsentAsks are the asks among the waiting. One that is missing was recalled.
	unsentAsks map[uint64]bool
	// Bytes in flight, in all, and for each neuron.
	flying, bytes int
	byNeuron      map[string]int

	// line is set from the asking to open; credit from the answer.
	line   *line
	open   bool
	credit int
	// memory is that of the receiver that last accepted it.
	memory uint64
	// aim is the peer that it is trying to reach, and stopDial is set until it has a line.
	aim      peer.ID
	stopDial context.CancelFunc

	unflushed, ended bool
	backoff          time.Duration
	// progress is when it last had letters taken, or was last empty.
	progress time.Time
	// sought is when it last had its group looked for.
	sought time.Time
	// trouble is why the last try failed.
	trouble string
}

func isAsk(l npl.Letter) bool { return l.Kind == npl.Message && l.Ask != 0 }

func (r *route) noteUnsent(l npl.Letter) {
	if isAsk(l) {
		r.unsentAsks[l.Ask] = true
	}
}

// wanted says whether a waiting letter has not been recalled.
func (r *route) wanted(l npl.Letter) bool { return !isAsk(l) || r.unsentAsks[l.Ask] }

// sent numbers the first waiting letter.
func (r *route) sent() uint64 { return r.first + uint64(len(r.inFlight)) }

// mayLeave says whether the next letter, if any, has its credit and its checkpoint.
func (r *route) mayLeave() bool {
	return r.flying < r.credit && (!r.box.holding || r.sent() < r.cleared)
}

func (r *route) launch(l npl.Letter) {
	r.inFlight = append(r.inFlight, l)
	r.flying += Cost(l)
}

func (r *route) account(neuron string, bytes int) {
	r.bytes += bytes
	if r.byNeuron[neuron] += bytes; bytes < 0 && r.byNeuron[neuron] == 0 {
		delete(r.byNeuron, neuron)
	}
	b := r.box
	if b.bytes += bytes; r.bytes == 0 {
		b.wakeWatcher()
	}
}

// transmit sends as much as credit allows, opening the channel if need be.
func (r *route) transmit() {
	if !r.open || r.restored && r.bytes == 0 {
		r.connect()
		return
	}
	if r.hostChanged() {
		r.turn()
		return
	}
	for len(r.waiting) > 0 && r.mayLeave() {
		if len(r.line.unwritten) >= maxUnwritten {
			r.line.congested = true
			return
		}
		start, used, flying := len(r.inFlight), 0, r.flying
		for ; used < len(r.waiting) && r.mayLeave() && r.flying-flying < batchBytes; used++ {
			if l := r.waiting[used]; r.wanted(l) {
				r.launch(l)
				if isAsk(l) {
					delete(r.unsentAsks, l.Ask)
				}
			} else if r.discard(l, r.sent()) {
				r.launch(blank)
			}
		}
		r.waiting = dropFirst(r.waiting, used)
		if len(r.inFlight) > start {
			r.line.sendLetters(r.id, r.first+uint64(start), r.inFlight[start:])
		}
	}
}

// dropFirst frees the first n letters, and keeps a small array for reuse.
func dropFirst(letters []npl.Letter, n int) []npl.Letter {
	clear(letters[:n])
	if n < len(letters) {
		return letters[n:]
	}
	if cap(letters) > window/letterOverhead {
		return nil
	}
	return letters[:0]
}

// land forgets the first n letters in flight.
func (r *route) land(n int) {
	run := 0
	for i, l := range r.inFlight[:n] {
		if run += Cost(l); i == n-1 || r.inFlight[i+1].To != l.To {
			r.flying -= run
			r.account(l.To, -run)
			run = 0
		}
	}
	r.inFlight = dropFirst(r.inFlight, n)
	r.first += uint64(n)
	if r.filed && n > 0 {
		r.touch()
	}
}

// takeBack returns the letters in flight from the nth on to the waiting ones.
func (r *route) takeBack(n int) {
	back := r.inFlight[n:]
	if len(back) == 0 {
		return
	}
	for _, l := range back {
		r.flying -= Cost(l)
		r.noteUnsent(l)
	}
	r.waiting = slices.Concat(back, r.waiting)
	clear(back)
	r.inFlight = r.inFlight[:n]
}

// writeOff reports the letters in flight, whose fate will never be known. They
// are not sent again, since they may have run.
func (r *route) writeOff(cause string) {
	for _, l := range r.inFlight {
		r.box.bounce(l, npl.Failed, "it may or may not have arrived: "+cause)
	}
	r.land(len(r.inFlight))
}

// expire ends a route that has waited too long.
func (r *route) expire(now time.Time) {
	timing, waited := r.box.office.timing, now.Sub(r.progress)
	switch {
	case r.bytes == 0:
		if waited > timing.idle {
			r.everFiled = r.filed // no successor goes back so far
			r.end()
		}
	case r.before != nil:
	case r.box.holding && len(r.inFlight) == 0 && r.open, r.line == nil && r.stopDial == nil:
		r.progress = now // it is waiting for its own group
	case waited > timing.hostPatience, waited > timing.nodePatience && r.to.Node != "" && !r.open:
		r.giveUp()
	case waited >= timing.silence:
		r.chase(now)
	}
}

// giveUp ends the route and bounces its letters.
func (r *route) giveUp() {
	cause := cmp.Or(r.trouble, "its node did not take it in time")
	r.writeOff(cause)
	for _, l := range r.waiting {
		if r.wanted(l) {
			r.box.bounce(l, npl.Unreachable, cause)
		}
		r.account(l.To, -Cost(l))
	}
	r.waiting = nil
	r.end()
}

func (r *route) end() {
	if r.ended {
		return
	}
	// A successor that starts from an earlier checkpoint needs the receiver to remember.
	if !r.everFiled {
		r.hangUp()
	}
	r.detach()
	r.unfile()
	r.ended = true
	b, node := r.box, r.to.Node
	delete(b.channels, r)
	if b.toNode[node] = slices.DeleteFunc(b.toNode[node], func(other *route) bool { return other == r }); len(b.toNode[node]) == 0 {
		delete(b.toNode, node)
	}
	r.unlink()
}

// unlink takes the route out of the queue of those to its group.
func (r *route) unlink() {
	if r.before != nil {
		r.before.after = r.after
	}
	switch {
	case r.after != nil:
		r.after.before, r.after.progress = r.before, time.Now()
		r.after.connect()
	case r.before != nil:
		r.box.routes[r.to] = r.before
	default:
		delete(r.box.routes, r.to)
	}
}
