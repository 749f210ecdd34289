package recording

import (
	"fmt"
	"io"
	"sort"

	"paranode/world"
)

// Reader gives any moment of a recording. It holds one part, the scene at that
// moment and the assets in use. It serves one caller at a time.
type Reader struct {
	Index
	parts partReader
	// frames holds what is left of the part that is open.
	frames coder
	state  state
	open   part
	// at is the tick of the last frame read, and next the offset of the next part.
	at   uint32
	next int64
	// from and to are the frames round the last moment. to is nil at the end.
	from, to *frame
}

type frame struct {
	at       uint32
	snapshot *world.Snapshot
	talk     []Line
}

// Moment is a time between two snapshots, which may be the same one.
type Moment struct {
	From, To *world.Snapshot
	// Tick is on the snapshots' clock, and has a fraction.
	Tick float64
	// Talk is the last lines, oldest first.
	Talk []Line
}

// NewReader opens a recording, up to its last whole part.
func NewReader(in io.ReaderAt, size int64) (*Reader, error) {
	if err := checkFirstLine(in); err != nil {
		return nil, err
	}
	r := &Reader{Index: Index{Bytes: size}, parts: partReader{in: in, size: size}}
	r.frames.shelf = &shelf{parts: &r.parts, assets: map[int64]*asset{}}
	if err := r.scan(&r.parts); err != nil {
		return nil, err
	}
	return r, nil
}

// At gives the moment at a tick of the recording, or at its nearer end. Going
// forwards costs what changes on the way. After an error other moments can still be had.
func (r *Reader) At(tick float64) (Moment, error) {
	tick = min(max(tick, 0), float64(r.Ticks))
	if r.reach(uint32(tick)); r.frames.err != nil {
		r.from = nil
		return Moment{}, fmt.Errorf("it is damaged at %.1f s: %w: get another copy, or start later", tick/world.TickRate, r.frames.err)
	}
	from, passed := r.from.snapshot, tick-float64(r.from.at)
	m := Moment{From: from, To: from, Tick: float64(from.Tick) + passed, Talk: r.from.talk}
	switch to := r.to; {
	case passed == 0:
	case to != nil && to.at-r.from.at <= maxGap && to.snapshot.Tick-from.Tick == uint64(to.at-r.from.at):
		m.To = to.snapshot
	default:
		held := *from
		held.Tick = uint64(m.Tick)
		m.From, m.To = &held, &held
	}
	return m, nil
}

// reach reads up to the first frame after a tick.
func (r *Reader) reach(tick uint32) {
	key := r.keys[sort.Search(len(r.keys), func(i int) bool { return r.keys[i].first > tick })-1]
	if r.from == nil || tick < r.from.at || key.offset >= r.next {
		r.frames.data, r.frames.err, r.next, r.from, r.to = nil, nil, key.offset, nil, nil
	}
	if r.to != nil {
		if r.to.at > tick {
			return
		}
		r.from, r.to = r.to, nil
	}
	at, more := r.peek()
	passed := false
	for ; more && at <= tick; at, more = r.peek() {
		passed = r.read()
	}
	if passed && r.frames.err == nil {
		r.from = r.frame()
	}
	if r.frames.require(r.from != nil, "a key frame is missing"); more && r.read() {
		r.to = r.frame()
	}
}

func (r *Reader) frame() *frame { return &frame{r.at, r.state.snapshot(r.at), r.state.talk} }

// peek gives the tick of the next frame, if there is one.
func (r *Reader) peek() (at uint32, more bool) {
	c := &r.frames
	for len(c.data) == 0 && c.err == nil && r.next < r.end {
		p, err := r.parts.header(r.next)
		if r.next = p.end(); err == nil && (p.kind == keyPart || p.kind == morePart) {
			r.open = p
			c.data, err = r.parts.payload(p, maxPart)
		}
		c.fail(err)
	}
	if len(c.data) == 0 {
		return 0, false
	}
	if r.open.kind != 0 {
		return r.open.first, true
	}
	ahead, step := coder{data: c.data}, uint32(0)
	within(&ahead, "a frame's ticks", 0, r.open.last-r.at, &step)
	c.fail(ahead.err)
	return r.at + step, c.err == nil
}

// read takes the frame that peek has found.
func (r *Reader) read() bool {
	c := &r.frames
	at, _ := r.peek()
	if r.open.kind == keyPart {
		r.state, c.room = state{}, maxState
		c.shelf.tidy()
	}
	if r.open.kind != 0 { // this is its first frame
		c.spend(int64(len(c.data)))
		r.open.kind = 0
	}
	wholes(c, new(uint32))
	r.at = at
	r.state.read(c)
	return c.err == nil
}
