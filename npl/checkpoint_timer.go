package npl

import (
	"fmt"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/keep"
)

// noteTimer has the next checkpoint look at a timer.
func (g *Group) noteTimer(t *timer) {
	s := g.saver
	if s == nil || t.noted {
		return
	}
	if len(s.timers) == cap(s.timers) {
		// Most come and go between two checkpoints.
		s.timers = slices.DeleteFunc(s.timers, func(t *timer) bool {
			t.noted = t.saved || t.owner() != nil
			return !t.noted
		})
		s.timers = slices.Grow(s.timers, len(s.timers))
	}
	t.noted, s.timers = true, append(s.timers, t)
}

func (s *saver) idOf(t *timer) uint64 {
	if t.id == 0 {
		s.lastTimer++
		t.id = s.lastTimer
	}
	return t.id
}

// timerWith gives the timer of an ID in the records. One that has no record has ended.
func (s *saver) timerWith(id uint64) *timer {
	if s.found[id] == nil {
		s.found[id], s.lastTimer = &timer{timerIdentity: timerIdentity{id: id}}, max(s.lastTimer, id)
	}
	return s.found[id]
}

func (s *saver) saveTimers() {
	for _, t := range s.timers {
		t.noted = false
		delete(s.running, t)
		// A top level sets its functions' timers again.
		if n := t.owner(); n == nil || n.guest != nil || t.setup != nil && !t.isData() {
			if t.saved {
				s.records.Delete(numbered(timerKey, t.id))
			}
			t.saved = false
			continue
		}
		if t.saved = true; t.isData() && t.live && !t.paused {
			s.running[t] = struct{}{}
		}
		s.records.Put(numbered(timerKey, s.idOf(t)), func(e *keep.Encoder) { s.encodeTimer(e, t) })
	}
	s.timers = nil
}

func (s *saver) encodeTimer(e *keep.Encoder, t *timer) {
	e.Flags(t.isData(), t.live, t.paused, t.numbered, t.to != nil)
	switch {
	case t.ask != nil:
		s.encodeLost(e, t.ask.neuron, "NPL.ask", t.ask.fn)
		return
	case !t.isData():
		s.encodeLost(e, t.neuron, "timer", t.fn)
		return
	}
	due := s.base + t.at
	if t.paused {
		due = t.left
	}
	e.Uint(t.id, t.neuron.root, uint64(max(due, 0)), uint64(t.period), t.order, uint64(t.number))
	if e.Text(t.source); t.to != nil {
		e.Text(t.to.text)
		e.Uint(t.to.from.rootOrZero(), t.to.local.rootOrZero())
		e.Bytes(t.message.encode())
	}
}

func (n *neuron) rootOrZero() uint64 {
	if n == nil {
		return 0
	}
	return n.root
}

// encodeLost writes just the name of a callback, for the log of the next start.
func (s *saver) encodeLost(e *keep.Encoder, n *neuron, kind string, callback lua.LValue) {
	path := n.name + ": " + kind
	if fn, ok := callback.(*lua.LFunction); ok && !fn.IsG {
		path = fmt.Sprintf("%s at %.200s:%d", path, fn.Proto.SourceName, fn.Proto.LineDefined)
	}
	s.unsaved(path, lostCallback)
	e.Text(path)
}

const lostCallback = "a function waiting to be called"

// savedTimer is a data timer as its record has it.
type savedTimer struct {
	*timer
	root, from, local uint64
	body              []byte
}

// decodeTimer gives no timer for the record of a callback.
func (l *loader) decodeTimer(d *keep.Decoder) (saved savedTimer) {
	var data, sends bool
	var read timer
	if d.Flags(&data, &read.live, &read.paused, &read.numbered, &sends); !data {
		l.lost = append(l.lost, d.Text())
		return saved
	}
	l.reader.Charge(2 * recordBytes)
	id := d.ID()
	saved.root = d.Uint()
	read.left, read.period = decodeTime(d), decodeTime(d)
	if !read.paused {
		read.left -= l.clock
	}
	read.order, read.number, read.source = d.Uint(), int64(d.Uint()), d.Text()
	if sends {
		read.to = &target{text: d.Text()}
		saved.from, saved.local, saved.body = d.Uint(), d.Uint(), d.Bytes()
	}
	if saved.timer = l.timerWith(id); saved.saved || read.period != 0 && read.period < minPeriod || !read.live && !read.numbered {
		d.Fail("is no timer")
	}
	read.timerIdentity = saved.timerIdentity
	read.saved = true
	*saved.timer = read
	return saved
}

func decodeTime(d *keep.Decoder) time.Duration { return time.Duration(min(d.Uint(), uint64(never))) }

// restoreTimer gives a timer its neuron, with which it waits to be loaded.
func (l *loader) restoreTimer(saved savedTimer) error {
	g, t := l.g, saved.timer
	if t.neuron = l.byRoot[saved.root]; t.neuron == nil || t.numbered && g.numbered[t.number] != nil {
		return fmt.Errorf("timer %d has no neuron, or the number of another", t.id)
	}
	if t.to != nil {
		t.to.from, t.to.local = l.byRoot[saved.from], l.byRoot[saved.local]
		msg, _, err := l.decodeMessage(saved.body)
		var size codec.Size
		if err == nil {
			size, err = codec.Measure(msg)
		}
		if err != nil {
			return err
		}
		t.message = outgoing{table: msg, size: size}
	}
	if t.source != "" {
		program, err := sandbox.CompileString("timer of "+t.neuron.name, t.source)
		if err != nil {
			return err
		}
		l.reader.Charge(program.Bytes)
		t.fn = g.vm.Load(program, t.neuron.env)
	}
	if t.numbered {
		g.numbered[t.number] = t
	}
	if t.order = 0; t.live {
		t.neuron.timers++
		g.pause(t, t.left)
	}
	return nil
}
