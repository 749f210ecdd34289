package mail

import (
	"time"

	"paranode/node/internal/hosting"
	"paranode/npl"
)

// inlet is the receiving end of a channel.
type inlet struct {
	name inletName
	box  *Box
	// peer is the last to have opened it, or nil if none has since it was restored.
	peer  *correspondent
	node  string
	claim *hosting.Claim
	// hosted says that the peer was the host of its group when letters last came.
	hosted bool
	// line is nil until the sender resumes on another.
	line *line
	// heard is when its sender last did anything.
	heard time.Time
	// memory is the box's when the inlet was made.
	memory uint64

	// started says that letters have come. The first of all may have any number.
	started bool
	// letters have arrived but the group has not taken them; taken numbers the
	// first of them, and bytes is their cost.
	letters []npl.Letter
	taken   uint64
	bytes   int
	// acked is as much of taken as its sender may know.
	acked uint64
	// behind is an earlier channel of the same group, whose letters come first.
	behind *inlet
	// listed says that it is among its box's ready inlets.
	listed, forgotten bool
	// record is its key, while it has one.
	record string
}

// inletName is what a sender must know to resume a channel. A group that gives a claim
// may do so from any node, so its name has none.
type inletName struct {
	channel uint64
	source  npl.Endpoint
}

func (in *inlet) next() uint64 { return in.taken + uint64(len(in.letters)) }

func (in *inlet) receive(seq uint64, letters []npl.Letter) error {
	hosted, deposed := in.box.office.standing(in.peer.id, in.name.source, in.claim)
	if deposed {
		in.line.send(frameRefuse, &frame{Channel: in.name.channel, Reason: refusedDeposed})
		in.line = nil
		return nil
	}
	if !in.started {
		in.started, in.taken, in.acked = true, seq, seq
	}
	if seq != in.next() {
		return violation("letter %d where %d was due", seq, in.next())
	}
	bytes := in.bytes
	for _, l := range letters {
		if bytes >= window {
			return violation("more than its credit of %d bytes", window)
		}
		bytes += Cost(l)
	}
	in.peer.unread += bytes - in.bytes
	in.bytes, in.hosted, in.heard = bytes, hosted, time.Now()
	if len(in.letters) == 0 {
		in.letters = letters
	} else {
		in.letters = append(in.letters, letters...)
	}
	if !in.listed {
		in.listed = true
		in.box.ready = append(in.box.ready, in)
	}
	in.box.Wake()
	return nil
}

func (in *inlet) sender() npl.Sender {
	from := npl.Sender{Endpoint: in.name.source, Hosted: in.hosted}
	from.Node = in.node
	return from
}

// overtakes says whether an earlier channel of its sender still has letters.
func (in *inlet) overtakes() bool {
	for in.behind != nil && len(in.behind.letters) == 0 {
		in.behind = in.behind.behind
	}
	return in.behind != nil
}

// release frees the first n letters.
func (in *inlet) release(n int) {
	bytes := 0
	for _, l := range in.letters[:n] {
		bytes += Cost(l)
	}
	clear(in.letters[:n])
	in.letters = in.letters[n:]
	in.bytes -= bytes
	in.peer.unread -= bytes
	in.peer.drained.Broadcast()
}

func (in *inlet) acknowledge(upTo uint64) {
	if in.acked = max(in.acked, upTo); in.line != nil && in.acked > 0 {
		in.line.sendAck(in.name.channel, in.acked)
	}
}

// expire forgets a channel whose sender must have given up by now. Should it ask to
// resume after all, the new memory tells it that its letters may have run.
func (in *inlet) expire(now time.Time) {
	timing := in.box.office.timing
	patience := 2 * timing.hostPatience
	if in.line != nil {
		patience += timing.idle
	}
	if len(in.letters) == 0 && now.Sub(in.heard) > patience {
		in.turnAway(refusedBusy)
		if in.forget(); in.started {
			in.box.changeMemory()
		}
	}
}

// forget ends the channel. What has arrived is still delivered.
func (in *inlet) forget() {
	b := in.box
	in.line, in.forgotten = nil, true
	if in.peer != nil {
		delete(in.peer.inlets, in.name.channel)
	}
	if b.newest[in.name.source] == in {
		delete(b.newest, in.name.source)
	}
	delete(b.inlets, in.name)
	in.unfile()
}

// turnAway refuses the channel, and tells its sender which letters did not run, unless
// that would acknowledge some too soon.
func (in *inlet) turnAway(reason string) {
	f := frame{Channel: in.name.channel, Reason: reason}
	if !in.started {
		f.Memory = in.memory
	} else if in.acked == in.taken {
		f.Seq, f.Known = in.taken, true
	}
	if in.line != nil {
		in.line.send(frameRefuse, &f)
	}
	in.line = nil
}
