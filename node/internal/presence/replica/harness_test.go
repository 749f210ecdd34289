package replica

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/seat"
)

const tick = 25 * time.Millisecond

// network runs tables in virtual time. Their ticks are out of phase and their clocks
// differ, unless it is in lockstep. A lost packet stalls its stream.
type network struct {
	tb             testing.TB
	random         *rand.Rand
	now            time.Duration
	latency, stall time.Duration
	loss           float64
	lockstep       bool
	terrain        Terrain
	rules          Rules
	// introducing links players as their Company says.
	introducing bool
	members     []*member
	seats       map[seat.ID]*member
	// each is called after each member's tick.
	each func(*member)
}

type member struct {
	*Table
	net           *network
	id            seat.ID
	phase, offset time.Duration
	// at is the network's time of its last tick.
	at     time.Duration
	pipes  map[seat.ID]*pipe
	inward []*pipe
	step   func()
	log    []Event
	upload int64
	paused bool
	// in and out count bytes on the wire.
	in, out, messages int
	walkers           []*walker
}

// pipe is one way of a link.
type pipe struct {
	from, to *member
	queue    []packet
	held     bool
	bytes    int
}

type packet struct {
	at   time.Duration
	data []byte
}

func newNetwork(tb testing.TB, seed uint64) *network {
	return &network{tb: tb, random: rand.New(rand.NewPCG(seed, 1)), latency: 50 * time.Millisecond,
		stall: 130 * time.Millisecond, seats: map[seat.ID]*member{}}
}

type signer string

func (s signer) Sign(data []byte) []byte {
	sum := sha256.Sum256(append([]byte(s), data...))
	return append(sum[:], sum[:]...)
}

func (signer) Verify(node string, data, signature []byte) bool {
	return bytes.Equal(signer(node).Sign(data), signature)
}

func (n *network) add(id seat.ID) *member {
	m := &member{net: n, id: id, pipes: map[seat.ID]*pipe{}, at: n.now}
	if !n.lockstep {
		m.phase, m.offset = time.Duration(n.random.Int64N(int64(tick))), time.Duration(n.random.Int64N(int64(time.Hour)))
	}
	m.Table = New(Config{Self: id, World: "w", Warden: "a", Terrain: n.terrain, Signer: signer(id.Node),
		Lockstep: n.lockstep, Upload: func() int64 { return m.upload }})
	m.SetRules(n.rules)
	n.members, n.seats[id] = append(n.members, m), m
	slices.SortStableFunc(n.members, func(a, b *member) int { return int(a.phase - b.phase) })
	return m
}

func (n *network) host(group string) *member {
	return n.join(n.add(seat.ID{Node: fmt.Sprintf("host%d", len(n.members)), Group: group}))
}

// player has a node's name of the real length, and no avatar.
func (n *network) player(name string, at vec) *member {
	m := n.add(seat.Player(fmt.Sprintf("%-52s", name)))
	m.look(at)
	return n.join(m)
}

func (n *network) join(m *member) *member {
	for _, other := range n.members {
		if other != m && (m.id.Hosted() || other.id.Hosted() || !n.introducing) {
			n.link(m, other)
		}
	}
	return m
}

func (m *member) clock() time.Duration { return m.at + m.offset }
func (m *member) look(at vec)          { m.SetFocus(Focus{at, at.Add(vec{0, headHeight, 0})}) }

func (n *network) link(a, b *member) {
	for _, p := range []*pipe{{from: a, to: b}, {from: b, to: a}} {
		p.from.pipes[p.to.id], p.to.inward = p, append(p.to.inward, p)
		p.from.Link(p.from.clock(), p.to.id)
	}
}

// hangUp ends a link at one end only.
func (m *member) hangUp(other *member) {
	m.inward = slices.DeleteFunc(m.inward, func(p *pipe) bool { return p.from == other })
	delete(m.pipes, other.id)
	m.Unlink(m.clock(), other.id)
}

func (n *network) unlink(a, b *member) { a.hangUp(b); b.hangUp(a) }

func (m *member) send(to seat.ID, message []byte) {
	n, p := m.net, m.pipes[to]
	if len(message) > seat.MaxMessage {
		n.tb.Fatalf("a message has %d bytes", len(message))
	}
	at := m.at
	if !n.lockstep {
		if at += n.latency; n.random.Float64() < n.loss {
			at += n.stall
		}
	}
	if len(p.queue) > 0 {
		at = max(at, p.queue[len(p.queue)-1].at)
	}
	p.queue = append(p.queue, packet{at, bytes.Clone(message)})
	size := len(message) + packetCost
	p.bytes, m.messages = p.bytes+size, m.messages+1
	m.out, m.in, p.to.in, p.to.out = m.out+size, m.in+receiptCost, p.to.in+size, p.to.out+receiptCost
}

func (m *member) tickOnce() {
	n := m.net
	m.at = n.now + m.phase
	for _, p := range m.inward {
		for ; !p.held && len(p.queue) > 0 && p.queue[0].at <= m.at; p.queue = p.queue[1:] {
			if err := m.Receive(p.queue[0].at+m.offset, p.from.id, p.queue[0].data); err != nil {
				n.tb.Fatalf("%s hung up on %s: %v", m.id, p.from.id, err)
			}
		}
	}
	m.Advance(m.clock(), func(ID, Motion) {})
	m.log = append(m.log, m.Events()...)
	for _, w := range m.walkers {
		w.walk()
	}
	if m.step != nil {
		m.step()
	}
	m.Flush(m.clock(), m.send)
	if n.introducing && n.now%(10*tick) == 0 {
		n.keepCompany(m)
	}
}

func (n *network) keepCompany(m *member) {
	for _, id := range m.company {
		if m.pipes[id] == nil {
			n.link(m, n.seats[id])
		}
	}
	for _, p := range slices.Clone(m.inward) {
		if other := p.from; !m.id.Hosted() && !other.id.Hosted() &&
			!slices.Contains(m.company, other.id) && !slices.Contains(other.company, m.id) {
			n.unlink(m, other)
		}
	}
}

func (n *network) run(d time.Duration) {
	for end := n.now + d; n.now < end; {
		n.now += tick
		for _, m := range n.members {
			if !m.paused {
				m.tickOnce()
			}
			if n.each != nil {
				n.each(m)
			}
		}
	}
}

// until runs until something holds, and gives how long that took.
func (n *network) until(limit time.Duration, what string, holds func() bool) time.Duration {
	n.tb.Helper()
	start := n.now
	for !holds() {
		if n.now-start >= limit {
			n.tb.Fatalf("not within %v: %s", limit, what)
		}
		n.run(tick)
	}
	return n.now - start
}

// settle runs until nobody is busy and nothing is on its way.
func (n *network) settle() {
	n.tb.Helper()
	n.until(20*time.Second, "all fall idle", func() bool {
		return !slices.ContainsFunc(n.members, func(m *member) bool {
			return !m.paused && (m.Busy() || slices.ContainsFunc(m.inward, func(p *pipe) bool { return len(p.queue) > 0 && !p.held }))
		})
	})
}

var (
	person = Form{Character: true, Radius: 0.35, Height: 1.8, Look: []byte("a person of forty bytes, more or less...")}
	crate  = Form{Radius: 0.5, Height: 1, Look: []byte("crate")}
)

func at(x, y, z float64) Motion { return Motion{Position: vec{x, y, z}, Rotation: mgl64.QuatIdent()} }

func facing(angle float64) mgl64.Quat { return mgl64.QuatRotate(angle, vec{0, 1, 0}) }

func (m *member) make(serial uint64, form Form, motion Motion) ID {
	m.net.tb.Helper()
	id, err := m.Make(serial, form, motion)
	m.must(err)
	return id
}

func (m *member) must(err error) {
	if m.net.tb.Helper(); err != nil {
		m.net.tb.Fatal(err)
	}
}

func (m *member) has(id ID) bool  { return m.find(id) != nil }
func (m *member) owns(id ID) bool { e, ok := m.Get(id); return ok && e.Owner == m.id }

func (m *member) where(id ID) vec {
	m.net.tb.Helper()
	e, ok := m.Get(id)
	if !ok {
		m.net.tb.Fatalf("%s does not have %v", m.id, id)
	}
	return e.Motion.Position
}

func (m *member) count(kind EventKind) (n int) {
	for _, e := range m.log {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

// walker goes at 4 m/s within a square, and turns at once about once a second.
type walker struct {
	owner  *member
	id     ID
	motion Motion
	corner vec
	side   float64
}

func (m *member) addWalker(serial uint64, corner vec, side float64) *walker {
	r := m.net.random
	w := &walker{owner: m, corner: corner, side: side, motion: at(corner[0]+side*r.Float64(), 0, corner[2]+side*r.Float64())}
	w.turn()
	w.id, m.walkers = m.make(serial, person, w.motion), append(m.walkers, w)
	return w
}

func (w *walker) turn() {
	angle := 2 * math.Pi * w.owner.net.random.Float64()
	w.motion.Velocity, w.motion.Rotation = vec{4 * math.Cos(angle), 0, -4 * math.Sin(angle)}, facing(angle)
}

func (w *walker) walk() {
	if w.owner.net.random.IntN(40) == 0 {
		w.turn()
	}
	for {
		p := w.motion.Position.Add(w.motion.Velocity.Mul(tick.Seconds()))
		if in := p.Sub(w.corner); min(in[0], in[2]) >= 0 && max(in[0], in[2]) <= w.side {
			w.motion.Position = p
			break
		}
		w.turn()
	}
	if w.owner.Move(w.id, w.motion); !w.owner.id.Hosted() {
		w.owner.look(w.motion.Position)
	}
}
