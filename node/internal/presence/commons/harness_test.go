package commons

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/book"
	"paranode/node/internal/presence/seat"
)

const tick = 25 * time.Millisecond

var (
	wardenSeat = seat.ID{Node: "H", Group: "a"}
	secondSeat = seat.ID{Node: "G", Group: "b"}
)

// mesh is a world's members on links that take a while, in virtual time.
type mesh struct {
	t        testing.TB
	now      time.Duration
	delay    time.Duration
	lockstep bool
	warden   string
	sessions uint64
	peers    []*peer
	places   map[string]mgl64.Vec3
	adjoin   func(a, b mgl64.Vec3) bool
}

// peer is a member, whose own clock began at born.
type peer struct {
	*Commons
	mesh  *mesh
	born  time.Duration
	pipes map[seat.ID]*pipe
	// log has its events as text.
	log                   []string
	bytes, messages, puts int
	saved                 records
	// frozen makes it neither hear nor speak.
	frozen bool
	// blind hides the other avatars from it.
	blind bool
}

// pipe is one direction of a link.
type pipe struct {
	to      *peer
	queue   []packet
	backlog int
}

type packet struct {
	due  time.Duration
	data []byte
}

func newMesh(t testing.TB) *mesh {
	return &mesh{t: t, warden: wardenSeat.Group, places: map[string]mgl64.Vec3{}}
}

// hosted is a mesh with a warden, and players who have entered and are all linked.
func hosted(t testing.TB, players ...string) (*mesh, *peer, []*peer) {
	m := newMesh(t)
	host := m.add(wardenSeat, "", nil)
	var all []*peer
	for _, name := range players {
		p := m.join(name, host)
		for _, other := range all {
			m.link(p, other)
		}
		all = append(all, p)
	}
	m.run(time.Second).forget()
	return m, host, all
}

// records are a group's checkpoints, added up.
type records map[string][]byte

func (r records) all(yield func(string, []byte) bool) {
	for _, key := range slices.Sorted(maps.Keys(r)) {
		if !yield(key, r[key]) {
			return
		}
	}
}

// save makes a checkpoint, and gives the state that it leaves.
func (p *peer) save() records {
	p.Checkpoint(func(key string, value []byte) {
		if p.saved[key], p.puts = value, p.puts+1; value == nil {
			delete(p.saved, key)
		}
	})
	return maps.Clone(p.saved)
}

func (m *mesh) add(self seat.ID, nick string, saved records) *peer {
	m.t.Helper()
	p := m.resume(self, nick, saved)
	p.Begin()
	return p
}

// resume adds a member that has yet to begin.
func (m *mesh) resume(self seat.ID, nick string, saved records) *peer {
	m.t.Helper()
	p := &peer{mesh: m, pipes: map[seat.ID]*pipe{}}
	if !m.lockstep {
		p.born = m.now
	}
	var all book.Records
	if m.sessions++; self.Hosted() && !m.lockstep {
		p.saved = records{}
		maps.Copy(p.saved, saved)
		all = p.saved.all
	}
	var err error
	p.Commons, err = New(Config{
		Self: self, Warden: m.warden, Nick: nick, Saved: all, Session: m.sessions, Lockstep: m.lockstep,
		Where:   func(node string) (mgl64.Vec3, bool) { return m.places[node], !p.blind || node == self.Node },
		Adjoin:  func(a, b mgl64.Vec3) bool { return m.adjoin == nil || m.adjoin(a, b) },
		Backlog: func(to seat.ID) int { return p.pipes[to].backlog },
	})
	if err != nil {
		m.t.Fatal(err)
	}
	m.peers = append(m.peers, p)
	return p
}

// join adds a player whose node is its nick, and enters it.
func (m *mesh) join(name string, hosts ...*peer) *peer {
	p := m.add(seat.Player(name), name, nil)
	for _, host := range hosts {
		m.link(p, host)
	}
	p.Enter(true)
	return p
}

func (p *peer) seat() seat.ID        { return p.cfg.Self }
func (p *peer) local() time.Duration { return p.mesh.now - p.born }

func (m *mesh) link(a, b *peer) {
	a.pipes[b.seat()], b.pipes[a.seat()] = &pipe{to: b}, &pipe{to: a}
	a.Link(a.local(), b.seat())
	b.Link(b.local(), a.seat())
}

// cut loses what is on the way.
func (m *mesh) cut(a, b *peer) {
	delete(a.pipes, b.seat())
	delete(b.pipes, a.seat())
	a.Unlink(a.local(), b.seat())
	b.Unlink(b.local(), a.seat())
}

// kill ends a member with no goodbye.
func (m *mesh) kill(p *peer) {
	m.peers = slices.DeleteFunc(m.peers, func(other *peer) bool { return other == p })
	for _, other := range m.peers {
		if p.pipes[other.seat()] != nil {
			m.cut(p, other)
		}
	}
}

func (m *mesh) quit(p *peer) {
	p.Leave()
	m.run(tick)
	p.frozen = true
	m.run(m.delay + tick)
	m.kill(p)
}

func (m *mesh) run(d time.Duration) *mesh {
	m.t.Helper()
	for end := m.now + d; m.now < end; {
		m.now += tick
		for _, p := range m.peers {
			if !p.frozen {
				p.tick()
			}
		}
	}
	return m
}

func (p *peer) tick() {
	m := p.mesh
	for _, l := range slices.Clone(p.order) {
		in := p.pipes[l.peer].to.pipes[p.seat()]
		for ; len(in.queue) > 0 && in.queue[0].due <= m.now; in.queue = in.queue[1:] {
			if err := p.Receive(in.queue[0].due-p.born, l.peer, in.queue[0].data); err != nil {
				m.t.Fatalf("%v from %v: %v", p.seat(), l.peer, err)
			}
		}
	}
	p.Flush(p.local(), func(to seat.ID, data []byte) {
		if len(data) > seat.MaxMessage {
			m.t.Fatalf("a message of %d bytes", len(data))
		}
		p.bytes, p.messages = p.bytes+len(data), p.messages+1
		p.pipes[to].queue = append(p.pipes[to].queue, packet{m.now + m.delay, bytes.Clone(data)})
	})
	for _, silent := range p.Silent(p.local()) {
		m.cut(p, p.pipes[silent].to)
	}
	p.note()
}

var mannerNames = []string{Say: "says", Emote: "emotes", Whisper: "whispers", Shout: "shouts", Tell: "tells", Announce: "announces"}

func (p *peer) note() {
	for _, e := range p.Events() {
		text := ""
		switch e.Kind {
		case Joined:
			text = "+" + e.Player.Nick
		case Left:
			text = "-" + e.Player.Nick
		case Renamed:
			text = "~" + e.Player.Nick
		case KeySet:
			text = fmt.Sprintf("%s=%.20s", e.Key.Path, e.Key.Value)
		case Refused:
			text = "refused: " + e.Why
		case Teleported:
			text = fmt.Sprint("to ", e.To)
		case Heard:
			if text = strings.TrimSpace(fmt.Sprint(e.Line.From.Nick, " ", mannerNames[e.Line.Manner], " ", e.Line.Text)); e.Line.Notice {
				text = "notice: " + e.Line.Text
			}
		}
		p.log = append(p.log, text)
	}
}

func (m *mesh) forget() {
	for _, p := range m.peers {
		p.log, p.bytes, p.messages = nil, 0, 0
	}
}

// saw checks the events since the last check.
func (p *peer) saw(events ...string) {
	p.mesh.t.Helper()
	if p.note(); !slices.Equal(p.log, events) {
		p.mesh.t.Errorf("at %v %v saw %q, want %q", p.mesh.now, p.seat(), p.log, events)
	}
	p.log = nil
}

// forge sends what an honest member would not.
func (p *peer) forge(to *peer, m message) error { return to.Receive(to.local(), p.seat(), encode(&m)) }

func (p *peer) set(path, value string) {
	p.mesh.t.Helper()
	p.mesh.ok(p.Set(path, []byte(value)))
}

func (m *mesh) ok(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *mesh) fails(err error, part string) {
	m.t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		m.t.Errorf("got %v, want an error with %q", err, part)
	}
}
