package presence

import (
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/atlas"
	"paranode/node/internal/presence/book"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

// Config describes a Member. The zero value is a player who is alone.
type Config struct {
	Self  seat.ID
	World string
	// Groups are the world's hosted groups, in order. The first is the warden.
	Groups []string
	// Host gives the node that a group is believed to run on, or "".
	Host func(group string) string
	Port Port
	// Start is when the member's clock read zero.
	Start time.Time
	Nick  string
	// Saved is what Checkpoint put in the group's earlier starts. It is nil if the
	// group makes no checkpoints.
	Saved iter.Seq2[string, []byte]
	// Signer, Upload and Log may be nil.
	Signer replica.Signer
	Upload func() int64
	Log    func(string)
	// Lockstep says that all members share a clock, which may leap.
	Lockstep bool
}

// Member is one group's part in a world. It belongs to one goroutine.
type Member struct {
	Commons  *commons.Commons
	Atlas    *atlas.Atlas
	Entities *replica.Table

	cfg   Config
	links map[seat.ID]*link
	order []*link
	now   time.Duration
	frame []byte
	// heldBytes and called add up the links'.
	heldBytes, called int
	// locales is the version of those that interest has been told of.
	locales uint64
	// crammed says that a lack of room has been logged, and versioned that the records
	// have their version.
	crammed, versioned bool
	notes              map[string][]byte
	noted              *book.Book
}

// The first byte of a frame says which machine it is for.
const (
	forEntities byte = iota + 1
	forCommons
	forAtlas
)

// terrain is the world as interest sees it.
type terrain struct {
	*atlas.Atlas
	blocked func(from, to mgl64.Vec3) bool
}

func (t terrain) Blocked(from, to mgl64.Vec3) bool { return t.blocked(from, to) }

// New makes a member with no links. blocked reports whether a wall lies between
// two points. It fails if what was saved cannot be read.
func New(cfg Config, blocked func(from, to mgl64.Vec3) bool) (*Member, error) {
	if cfg.Port == nil {
		cfg.Port = new(Loop).Port(cfg.Self)
	}
	m := &Member{cfg: cfg, links: map[seat.ID]*link{}, Atlas: atlas.New(cfg.Self)}
	warden := warden(cfg.Groups)
	m.Entities = replica.New(replica.Config{
		Self: cfg.Self, World: cfg.World, Warden: warden, Terrain: terrain{m.Atlas, blocked},
		Signer: cfg.Signer, Upload: cfg.Upload, Lockstep: cfg.Lockstep,
	})
	if cfg.Saved != nil {
		if err := m.checkVersion(); err != nil {
			return nil, err
		}
		if err := m.restore(); err != nil {
			return nil, damaged(err)
		}
	}
	var err error
	m.Commons, err = commons.New(commons.Config{
		Self: cfg.Self, Warden: warden, Nick: cfg.Nick, Backlog: cfg.Port.Backlog, Lockstep: cfg.Lockstep,
		Session: session(cfg), Saved: book.Under(cfg.Saved, commonsRecords),
		Where: func(node string) (mgl64.Vec3, bool) {
			avatar, known := m.Entities.Get(replica.Avatar(node))
			return avatar.Motion.Position, known
		},
		Adjoin: func(a, b mgl64.Vec3) bool { return m.Atlas.Adjoin(m.Atlas.LocaleAt(a), m.Atlas.LocaleAt(b)) },
	})
	if err != nil {
		return nil, damaged(err)
	}
	m.Commons.Date(cfg.Start)
	return m, nil
}

// session is zero for a member whose start has no date.
func session(cfg Config) uint64 {
	if cfg.Lockstep {
		return 0
	}
	return uint64(max(0, cfg.Start.UnixMicro()))
}

// Self is the member's seat.
func (m *Member) Self() seat.ID { return m.cfg.Self }

// Absorb gives the machines what has come. It starts each tick.
func (m *Member) Absorb(now time.Duration) {
	m.now = now
	for _, s := range m.cfg.Port.Take() {
		switch l := m.link(s.Peer); s.Kind {
		case Up:
			m.raise(l)
		case Down:
			m.lower(l)
		case Moved:
			l.retry, l.retryAt = 0, 0
		case Frame:
			arrived := now
			if !s.Arrived.IsZero() {
				arrived = s.Arrived.Sub(m.cfg.Start)
			}
			m.receive(l, arrival{arrived, s.Frame})
		}
	}
	for _, l := range m.order {
		m.admit(l)
	}
	m.followAtlas()
	if m.Entities.Stats().Omitted > 0 && !m.crammed && m.cfg.Log != nil {
		m.crammed = true
		m.cfg.Log("some shared objects are left out: there is no room for them all: the world must share fewer or smaller ones")
	}
}

func (m *Member) followAtlas() {
	m.Entities.SetRules(m.Atlas.Rules())
	if version := m.Atlas.LocalesVersion(); version != m.locales {
		m.locales = version
		m.Entities.Resurvey()
	}
}

func (m *Member) receive(l *link, a arrival) {
	var err error
	switch {
	case l.state != up:
	case len(a.frame) == 0:
		err = errors.New("its frame is empty")
	case a.frame[0] == forCommons:
		err = m.Commons.Receive(a.at, l.peer, a.frame[1:])
	case a.frame[0] == forAtlas:
		err = m.Atlas.Receive(l.peer, a.frame[1:])
	case a.frame[0] != forEntities: // a later version's
	case l.admitted:
		err = m.Entities.Receive(a.at, l.peer, a.frame[1:])
	default:
		m.hold(l, a)
	}
	if err != nil {
		if m.cut(l); m.cfg.Log != nil {
			m.cfg.Log(fmt.Sprintf("hung up on %s: %v", l.peer, err))
		}
	}
}

// Flush sends what is due, and makes and ends links. It ends each tick.
func (m *Member) Flush(now time.Duration) {
	m.now = now
	m.followAtlas()
	m.send()
	m.tend()
}

func (m *Member) send() {
	m.Commons.Flush(m.now, m.sender(forCommons))
	m.Atlas.Flush(m.sender(forAtlas))
	m.Entities.Flush(m.now, m.sender(forEntities))
	m.cfg.Port.Flush()
}

func (m *Member) sender(machine byte) seat.Send {
	return func(to seat.ID, message []byte) {
		m.frame = append(append(m.frame[:0], machine), message...)
		m.cfg.Port.Send(to, m.frame)
	}
}

// Busy reports whether a tick has work to do here, heartbeats aside.
func (m *Member) Busy() bool {
	return m.cfg.Port.Pending() || m.Commons.Busy() || m.Atlas.Busy() ||
		m.Atlas.LocalesVersion() != m.locales || m.Entities.Busy()
}

// Close says goodbye and ends all links.
func (m *Member) Close() {
	m.Commons.Leave()
	m.Entities.Leave()
	m.send()
	m.cfg.Port.Close()
}
