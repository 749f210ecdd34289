package npl

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/keep"
)

// stateVersion is that of all the group's records. It starts the record at groupKey.
const stateVersion = 1

// The keys of the root records. Those that end in a slash go on with a number.
const (
	groupKey    = "group"
	neuronKey   = "n/"
	timerKey    = "d/"
	jobKey      = "q/"
	detainedKey = "w/"
	parkedKey   = "z/"
)

// numbered gives keys that sort as their numbers do.
func numbered(prefix string, number uint64) string {
	digits := strconv.FormatUint(number, 36)
	return prefix + string(rune('a'+len(digits))) + digits
}

// saver is what a group that checkpoints knows of its records.
type saver struct {
	g       *Group
	records *keep.Writer
	// neurons and timers have changed since the last checkpoint.
	neurons []*neuron
	timers  []*timer

	// jobs are the numbers of the saved ones, in order, and waiting the keys of other mail.
	jobs    []uint64
	waiting []string

	lastJob, lastTimer uint64
	// running has the saved data timers, which make time part of the state.
	running map[*timer]struct{}
	// The lasting clock goes on through restarts: it is the group's plus base. clock is
	// what the records say of it.
	base, clock time.Duration

	// reported has the things that the log has named.
	reported map[string]struct{}
	// found has the timers by their IDs, for the handles of a Restore.
	found map[uint64]*timer
}

func (g *Group) newSaver() *saver {
	s := &saver{g: g, running: map[*timer]struct{}{}, reported: map[string]struct{}{}}
	s.records = g.tracker.NewWriter(keep.Host{NameHandle: g.nameHandle, Unsaved: s.unsaved, Methods: g.types.class, Unseen: msgGlobal})
	return s
}

// Checkpoint puts the records that have changed since the last call or Restore,
// between two slices. A nil value deletes a record. put keeps the slice.
func (g *Group) Checkpoint(put func(key string, value []byte)) {
	if g.saver == nil {
		g.startSaving()
	}
	s := g.saver
	s.saveMail()
	g.transit.save(s.records)
	s.flush()
	if now := s.base + g.now; s.countsDown() && (s.records.Pending() || now-s.clock >= clockBeat) {
		s.clock = now
	}
	if g.loads > 0 || s.lastJob > 0 || s.records.Pending() {
		s.records.Put(groupKey, s.encodeGroup)
	}
	s.records.Drain(put)
}

func (g *Group) startSaving() {
	g.saver = g.newSaver()
	for _, t := range slices.Concat(g.timers.inOrder(), slices.Collect(maps.Values(g.numbered))) {
		g.noteTimer(t)
	}
	for _, n := range slices.Concat(g.all, g.dormant) {
		if n.state == asleep && g.wake(n) && g.sleep.awake > g.sleep.crowd {
			g.note(n)
			g.sleepCrowd()
		} else {
			g.note(n)
		}
	}
}

// note has the next checkpoint look at what a neuron has outside its tables.
func (g *Group) note(n *neuron) {
	if s := g.saver; s != nil && !n.noted {
		n.noted, s.neurons = true, append(s.neurons, n)
	}
}

// flush encodes the changes so far, which neurons must not take into their sleep. s may be nil.
func (s *saver) flush() {
	if s == nil {
		return
	}
	for _, n := range s.neurons {
		switch n.noted = false; n.state {
		case awake, dormant:
			s.records.Put(numbered(neuronKey, n.root), func(e *keep.Encoder) { s.encodeNeuron(e, n) })
		case suspended:
			s.records.Delete(numbered(neuronKey, n.root))
		}
	}
	s.neurons = nil
	s.saveTimers()
	s.records.Flush()
}

// size is the memory that checkpoints cost. s may be nil.
func (s *saver) size() int64 {
	if s == nil {
		return 0
	}
	return s.records.Size()
}

// countsDown says whether a saved timer is running. s may be nil.
func (s *saver) countsDown() bool { return s != nil && len(s.running) > 0 }

func (s *saver) encodeGroup(e *keep.Encoder) {
	random, _ := s.g.vm.Random().MarshalBinary() // it cannot fail
	e.Uint(stateVersion, s.g.generation, uint64(s.clock))
	e.Bytes(random)
	e.Value(sharedLabel, s.g.shared)
}

// sharedLabel starts the path of what is in a table of gettable.
const sharedLabel = "gettable: "

func (s *saver) encodeNeuron(e *keep.Encoder, n *neuron) {
	home := ""
	if n.home.ID != s.g.cfg.Namespace.ID {
		home = n.home.ID
	}
	random, _ := n.random.MarshalBinary() // it cannot fail
	e.Text(n.path, home)
	e.Uint(n.root, n.digest, n.order, n.version, n.rested)
	e.Flags(n.library, n.broken, n.ownHandler, n.activationFunction() != nil, n.late)
	e.Bytes(random)
	e.Uint(uint64(len(n.former)))
	e.Text(n.former...)
	e.Value(n.name+": ", n.env)
	e.Value(n.name+": input", n.input)
	export, _ := n.export.(*lua.LTable)
	e.Value(n.name+": export", export)
	if n.ownHandler {
		e.Value(n.name+": NPL.this", n.handler)
	}
	e.Uint(uint64(len(n.conditions)))
	for _, c := range n.conditions {
		if !c.given {
			s.unsaved(n.name+": NPL.when", "a condition set at run time")
		}
		e.Flags(c.given)
		e.Uint(uint64(len(c.fields)))
		for i, field := range c.fields {
			e.Text(field)
			e.Flags(c.arrived[i])
		}
	}
	e.Uint(uint64(len(n.setups)))
	for _, set := range n.setups {
		e.Uint(set.key, s.idOf(set.timer))
	}
}

// The names of handles start with whose they are.
const timerHandle, sceneHandle = "timer ", "scene "

func (g *Group) nameHandle(handle *lua.LUserData) (string, bool) {
	if t, ok := handle.Value.(*timer); ok {
		return timerHandle + strconv.FormatUint(g.saver.idOf(t), 10), true
	}
	if g.scene == nil {
		return "", false
	}
	name, ok := g.scene.NameHandle(handle)
	return sceneHandle + name, ok
}

func (g *Group) findHandle(name string) *lua.LUserData {
	if rest, ok := strings.CutPrefix(name, sceneHandle); ok && g.scene != nil {
		return g.scene.FindHandle(rest)
	}
	if id, err := strconv.ParseUint(strings.TrimPrefix(name, timerHandle), 10, 60); err == nil && g.saver.found != nil {
		return g.handleOf(g.saver.timerWith(id))
	}
	return nil
}

func (s *saver) unsaved(path, what string) {
	s.report(fmt.Sprintf("%s cannot be saved, so a restart or a move will drop it: it is %s", path, what))
}

func (g *Group) reportDropped(path, what string) {
	g.saver.report(fmt.Sprintf("%s was dropped by the restart: it was %.200s", path, what))
}

// report logs a line once.
func (s *saver) report(line string) {
	if _, known := s.reported[line]; known || len(s.reported) > maxUnsaved {
		return
	}
	if s.reported[line] = struct{}{}; len(s.reported) > maxUnsaved {
		line = "more cannot be saved than the log will name"
	}
	s.g.notice("%s", line)
}
