package mail

import (
	"cmp"
	"slices"
	"time"

	"paranode/npl"
)

// route is the sending end of a channel.
type route struct {
	id  uint64
	box *Box
	to  npl.Endpoint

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

	connecting, unflushed, ended bool
	backoff                      time.Duration
	// progress is when it last had letters taken, or was last empty.
	progress time.Time
	// trouble is why the last try failed.
	trouble string
}

func isAsk(l npl.Letter) bool { return l.Kind == npl.Message && l.Ask != 0 }

func (r *route) noteUnsent(l npl.Letter) {
	if isAsk(l) {
		r.unsentAsks[l.Ask] = true
	}
}

// leaves says whether a waiting letter is still wanted, and ends its recall.
func (r *route) leaves(l npl.Letter) bool {
	if !isAsk(l) {
		return true
	}
	wanted := r.unsentAsks[l.Ask]
	delete(r.unsentAsks, l.Ask)
	return wanted
}

func (r *route) account(neuron string, bytes int) {
	r.bytes += bytes
	if r.byNeuron[neuron] += bytes; bytes < 0 && r.byNeuron[neuron] == 0 {
		delete(r.byNeuron, neuron)
	}
	b := r.box
	if b.bytes += bytes; b.bytes == 0 && b.watched {
		b.Wake()
	}
}

// transmit sends as much as credit allows, opening the channel if need be.
func (r *route) transmit() {
	if !r.open {
		r.connect()
		return
	}
	if r.hostChanged() {
		// The old host says what became of the letters that it has.
		if len(r.inFlight) == 0 {
			r.hangUp()
			r.connect()
		}
		return
	}
	for len(r.waiting) > 0 && r.flying < r.credit {
		if len(r.line.unwritten) >= maxUnwritten {
			r.line.congested = true
			return
		}
		start, used, batch := len(r.inFlight), 0, 0
		for ; used < len(r.waiting) && r.flying < r.credit && batch < batchBytes; used++ {
			l := r.waiting[used]
			if !r.leaves(l) {
				r.account(l.To, -Cost(l))
				continue
			}
			r.inFlight = append(r.inFlight, l)
			r.flying += Cost(l)
			batch += Cost(l)
		}
		r.waiting = dropFirst(r.waiting, used)
		if batch > 0 {
			r.line.send(frameLetters, &frame{Channel: r.id, Seq: r.first + uint64(start), Letters: toWire(r.inFlight[start:])})
		}
	}
}

func (r *route) hostChanged() bool {
	if r.to.Node != "" {
		return false
	}
	host, _ := r.box.office.hostOf(r.to)
	return host != r.line.peer.id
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
}

// count turns a peer's sequence number into a number of letters in flight.
func (r *route) count(seq uint64) (int, error) {
	if seq < r.first || seq-r.first > uint64(len(r.inFlight)) {
		return 0, violation("news of letter %d, which is not in flight", seq)
	}
	return int(seq - r.first), nil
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

func (r *route) expire(now time.Time) {
	timing := r.box.office.timing
	patience := timing.hostPatience
	if r.bytes == 0 {
		patience = timing.idle
	} else if r.to.Node != "" && !r.open {
		patience = timing.nodePatience
	}
	if now.Sub(r.progress) > patience {
		r.giveUp()
	}
}

// giveUp ends the route and bounces its letters.
func (r *route) giveUp() {
	cause := cmp.Or(r.trouble, "its node did not take it in time")
	r.writeOff(cause)
	for _, l := range r.waiting {
		if r.leaves(l) {
			r.box.bounce(l, npl.Unreachable, cause)
		}
		r.account(l.To, -Cost(l))
	}
	r.waiting = nil
	r.end()
}

func (r *route) end() {
	r.hangUp()
	r.ended = true
	b, node := r.box, r.to.Node
	delete(b.routes, r.to)
	if b.toNode[node] = slices.DeleteFunc(b.toNode[node], func(other *route) bool { return other == r }); len(b.toNode[node]) == 0 {
		delete(b.toNode, node)
	}
}
