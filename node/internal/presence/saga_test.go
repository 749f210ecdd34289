package presence

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/commons"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

var newYear = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

// records are a group's checkpoints, added up.
type records map[string][]byte

func (r records) all(yield func(string, []byte) bool) {
	for _, key := range slices.Sorted(maps.Keys(r)) {
		if !yield(key, r[key]) {
			return
		}
	}
}

// saga is a world whose groups keep records and change hosts. Each member has a clock of
// its own, which starts with it.
type saga struct {
	t      testing.TB
	loop   Loop
	now    time.Duration
	groups []string
	// hosts is what every node's table says, but for those that are misled.
	hosts  map[string]string
	skews  map[string]time.Duration
	actors []*actor
	// each, unless nil, follows each tick.
	each func()
}

// actor is a member, run as a runner would.
type actor struct {
	*Member
	saga *saga
	born time.Duration
	// misled is its own idea of the hosts, beyond a partition.
	misled map[string]string
	saved  records
	// setUp is a hosted group's scripts' start, and step their tick.
	setUp, step     func(*actor)
	begun, unsaving bool
	stalledUntil    time.Duration
	log             []string
	puts, seeks     int
	lastTime        time.Duration
}

// sagaPort dates frames, counts searches, and reaches no node that is dead or cut off.
type sagaPort struct {
	*loopPort
	actor *actor
}

func (p sagaPort) Seek(string) { p.actor.seeks++ }

func (p sagaPort) Dial(to seat.ID) {
	a := p.actor
	other := a.saga.find(to)
	switch {
	case other == nil: // the dial hangs
	case to.Hosted() && a.host(to.Group) != to.Node, p.self.Hosted() && other.host(p.self.Group) != p.self.Node:
		p.signal(Down, to, nil)
	default:
		p.loopPort.Dial(to)
	}
}

func (p sagaPort) Send(to seat.ID, frame []byte) {
	if p.loopPort.Send(to, frame); p.links[to] != nil && !p.untaken[to] {
		other, signals := p.actor.saga.find(to), p.links[to].signals
		if other != nil {
			signals[len(signals)-1].Arrived = other.cfg.Start.Add(other.local())
		}
	}
}

func newSaga(t testing.TB, groups ...string) *saga {
	return &saga{t: t, groups: groups, hosts: map[string]string{}, skews: map[string]time.Duration{}}
}

func (s *saga) find(id seat.ID) *actor {
	for _, a := range s.actors {
		if a.Self() == id {
			return a
		}
	}
	return nil
}

func (a *actor) local() time.Duration { return a.saga.now - a.born }
func (a *actor) port() *loopPort      { return a.cfg.Port.(sagaPort).loopPort }

func (a *actor) host(group string) string {
	if node, misled := a.misled[group]; misled {
		return node
	}
	return a.saga.hosts[group]
}

func (s *saga) add(self seat.ID, saved records) *actor {
	s.t.Helper()
	// A node that has restarted resets its old streams, and its callers' attempts.
	if old := s.loop.ports[self]; old != nil {
		old.Close()
	}
	for _, other := range s.actors {
		if l := other.links[self]; l != nil && l.state == dialling {
			other.port().signal(Down, self, nil)
		}
	}
	a := &actor{saga: s, born: s.now, begun: !self.Hosted()}
	cfg := Config{
		Self: self, Nick: self.Node, Groups: s.groups, Host: a.host, Port: sagaPort{s.loop.Port(self).(*loopPort), a},
		Start: newYear.Add(s.now + s.skews[self.Node]), Log: func(line string) { s.t.Errorf("%s %s", self, line) },
	}
	if self.Hosted() {
		a.saved = records{}
		maps.Copy(a.saved, saved)
		cfg.Saved = a.saved.all
	}
	var err error
	a.Member, err = New(cfg, func(_, _ mgl64.Vec3) bool { return false })
	s.ok(err)
	s.actors = append(s.actors, a)
	return a
}

// serve starts a group on a node, of which every table hears at once.
func (s *saga) serve(group, node string, saved records, setUp func(*actor)) *actor {
	s.t.Helper()
	s.hosts[group] = node
	a := s.add(seat.ID{Node: node, Group: group}, saved)
	a.setUp = setUp
	for _, other := range s.actors {
		other.follow(group)
	}
	return a
}

// follow does what the switchboard does when the table changes.
func (a *actor) follow(group string) {
	host, p := seat.ID{Node: a.host(group), Group: group}, a.port()
	for _, peer := range slices.SortedFunc(maps.Keys(p.links), seat.Compare) {
		if peer.Group == group && peer != host {
			p.Hangup(peer)
		}
	}
	if a.Self().Group != group {
		p.signal(Moved, host, nil)
	}
}

func (s *saga) play(node string) *actor {
	s.t.Helper()
	a := s.add(seat.Player(node), nil)
	_, err := a.Entities.Make(0, replica.Form{Character: true}, at(0))
	s.ok(err)
	a.Commons.Enter(true)
	return a
}

func at(x float64) replica.Motion {
	return replica.Motion{Position: mgl64.Vec3{x, 0, 0}, Rotation: mgl64.QuatIdent()}
}

// kill leaves the member's links looking alive. It gives the last checkpoint.
func (s *saga) kill(a *actor) records {
	s.actors = slices.DeleteFunc(s.actors, func(other *actor) bool { return other == a })
	return a.saved
}

// handOver is a clean exit.
func (s *saga) handOver(a *actor) records {
	a.save()
	a.HandOver()
	a.Close()
	return s.kill(a)
}

func (a *actor) save() records {
	a.Checkpoint(func(key string, value []byte) {
		if a.saved[key], a.puts = value, a.puts+1; value == nil {
			delete(a.saved, key)
		}
	})
	return maps.Clone(a.saved)
}

func (s *saga) run(d time.Duration) *saga {
	for end := s.now + d; s.now < end; {
		s.now += tick
		for _, a := range slices.Clone(s.actors) {
			if s.now >= a.stalledUntil {
				a.tick()
			}
		}
		if s.each != nil {
			s.each()
		}
	}
	return s
}

func (s *saga) until(what string, within time.Duration, done func() bool) {
	s.t.Helper()
	for end := s.now + within; !done(); s.run(tick) {
		if s.now >= end {
			s.t.Fatalf("%s did not happen within %v", what, within)
		}
	}
}

func (a *actor) tick() {
	now := a.local()
	if !a.begun && now > tick && (a.Ready() || now >= 2*time.Second) {
		if a.begun = true; a.setUp != nil {
			a.setUp(a)
		}
		a.Begin()
	}
	a.Absorb(now)
	a.Entities.Advance(now, nil)
	if told := a.Commons.Time(now); a.begun && told < a.lastTime {
		a.saga.t.Errorf("the clock of %s went from %v to %v", a.Self(), a.lastTime, told)
	} else if a.begun {
		a.lastTime = told
	}
	if a.note(); a.begun && a.step != nil {
		a.step(a)
	}
	a.Flush(now)
	if a.begun && !a.unsaving && a.saga.now%(20*tick) == 0 {
		a.save()
	}
}

// note logs what scripts would hear of players, keys, talk and hosted groups' objects.
func (a *actor) note() {
	for _, e := range a.Commons.Events() {
		switch e.Kind {
		case commons.Joined:
			a.log = append(a.log, "+"+e.Player.Nick)
		case commons.Left:
			a.log = append(a.log, "-"+e.Player.Nick)
			a.Entities.Recall(e.Player.Node)
		case commons.KeySet:
			a.log = append(a.log, fmt.Sprintf("%s=%s", e.Key.Path, e.Key.Value))
		case commons.Heard:
			a.log = append(a.log, e.Line.From.Nick+": "+e.Line.Text)
		case commons.Teleported:
			a.log = append(a.log, fmt.Sprint("to ", e.To))
		}
	}
	for _, e := range a.Entities.Events() {
		verb := map[replica.EventKind]string{replica.Appeared: "appeared", replica.Vanished: "vanished", replica.Speeding: "speeding"}[e.Kind]
		if verb != "" && (e.Entity.Maker.Hosted() || e.Kind == replica.Speeding) {
			a.log = append(a.log, fmt.Sprintf("%s%d %s", e.Entity.Maker.Group, e.Entity.Serial, verb))
		}
	}
}

func (s *saga) forget() {
	for _, a := range s.actors {
		a.note()
		a.log, a.puts, a.seeks = nil, 0, 0
	}
}

// saw checks the events since the last check.
func (a *actor) saw(events ...string) {
	a.saga.t.Helper()
	if a.note(); !slices.Equal(a.log, events) {
		a.saga.t.Errorf("at %v %s saw %q, want %q", a.saga.now, a.Self(), a.log, events)
	}
	a.log = nil
}

func (s *saga) ok(err error) {
	if s.t.Helper(); err != nil {
		s.t.Fatal(err)
	}
}

func (a *actor) set(path, value string) {
	a.saga.t.Helper()
	a.saga.ok(a.Commons.Set(path, []byte(value)))
}

func (a *actor) nicks() string {
	var nicks []string
	for _, p := range a.Commons.Players() {
		nicks = append(nicks, p.Nick)
	}
	return strings.Join(nicks, " ")
}

func thing(group string, serial uint64) replica.ID {
	return replica.ID{Maker: seat.ID{Group: group}, Serial: serial}
}

// making is the scripts of a group that has things with these serials.
func making(serials ...uint64) func(*actor) {
	return func(a *actor) {
		for _, serial := range serials {
			_, err := a.Entities.Make(serial, replica.Form{}, at(1))
			a.saga.ok(err)
		}
	}
}

func (a *actor) owns(id replica.ID) bool {
	e, known := a.Entities.Get(id)
	return known && e.Owner == a.Self()
}

func (a *actor) x(id replica.ID) float64 {
	e, _ := a.Entities.Get(id)
	return e.Motion.Position[0]
}

// match is a warden "a" on the node "h1", with one thing, and two players.
func match(t testing.TB) (s *saga, host, ann, bob *actor) {
	s = newSaga(t, "a")
	host = s.serve("a", "h1", nil, making(1))
	ann = s.play("ann")
	bob = s.run(time.Second).play("bob")
	s.ok(host.Commons.Allow("", commons.AllPlayers))
	s.run(3 * time.Second).forget()
	return s, host, ann, bob
}
