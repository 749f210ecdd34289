package npl

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
)

// Field is one field of an event's message. Its value must be data.
type Field struct {
	Name  string
	Value lua.LValue
	// Local allows any value. A handler that is a function can read it from the message,
	// but it is no part of that, which can still be sent on.
	Local bool
}

// Watcher is told when an event's activation runs. Its methods may fire events
// and release handlers.
type Watcher interface {
	// Begin comes just before the handler's own activation, and so after the top
	// level of a neuron that loads for it.
	Begin()
	// End comes exactly once: after the activation, with whether it finished
	// without an error, or else with false as soon as it is known that the event
	// will not run in this group. That may be before FireWatched returns, or as
	// late as Close.
	End(ok bool)
}

// watch is a Watcher in one word, since every message's job has room for one.
type watch struct{ Watcher }

// Fire queues an activation of a handler with a message of those fields.
func (g *Group) Fire(h *Handler, fields ...Field) { g.fire(h, fields) }

// FireWith is Fire for a handler that, if it is a function, takes those arguments
// in place of the message. They must be among the fields' values, or nil.
func (g *Group) FireWith(h *Handler, args []lua.LValue, fields ...Field) {
	if g.fire(h, fields) && h.to == nil {
		g.queue[len(g.queue)-1].call.args = args
	}
}

// FireWatched is Fire that tells w what becomes of the event. A handler in
// another group gets it, unwatched. A neuron whose top level failed does not.
func (g *Group) FireWatched(h *Handler, w Watcher, fields ...Field) {
	if g.fire(h, fields) {
		g.queue[len(g.queue)-1].watch = &watch{w}
	} else {
		w.End(false)
	}
}

// Heeds reports whether an event for h is worth making. If it is not for want of room,
// the log says so.
func (g *Group) Heeds(h *Handler) bool {
	switch {
	case h.Value() == lua.LNil:
	case g.fired > g.cfg.Limits.Memory/eventShare:
		g.notice("%s: an event was dropped: those of one tick may take half of the group's memory: use fewer handlers", h.neuron.name)
	case h.to == nil && h.neuron.queued >= maxMailbox:
		g.notice("%s: an event was dropped: %s", h.neuron.name, Full.Explain())
	default:
		return true
	}
	return false
}

// fire says whether the event is now last in this group's queue.
func (g *Group) fire(h *Handler, fields []Field) bool {
	if !g.Heeds(h) {
		return false
	}
	msg := sandbox.NewTable(0, len(fields))
	for _, field := range fields {
		if !field.Local {
			setField(msg, field.Name, field.Value)
		}
	}
	size, err := codec.Measure(msg)
	g.fired += size.Weight()
	running, cause := g.trace, cmp.Or(g.trace, h.trace)
	h.trace = nil
	switch {
	case err != nil:
		g.notice("%s: an event was dropped: %v", h.neuron.name, err)
	case h.to != nil:
		g.trace = cause
		sent := g.post(h.neuron, h.to, outgoing{table: msg, size: size, fresh: true})
		g.trace = running
		return sent && h.to.local != nil
	default:
		g.vm.Allocated(size.Weight() + recordBytes + addLocals(msg, fields))
		g.enqueue(job{to: h.neuron, msg: msg, call: &callback{fn: h.value, args: []lua.LValue{msg}},
			trace: g.branch(cause, Hop{Kind: EventHop, From: h.neuron.name, To: h.neuron.name})})
		return true
	}
	return false
}

// addLocals puts the Local fields behind a message, and gives about what that weighs.
func addLocals(msg *lua.LTable, fields []Field) (bytes int64) {
	var locals *lua.LTable
	for _, field := range fields {
		if !field.Local {
			continue
		}
		if locals == nil {
			locals, bytes = sandbox.NewTable(0, 1), 2*recordBytes
			behind := sandbox.NewTable(0, 1)
			setField(behind, "__index", locals)
			msg.Metatable = behind
		}
		setField(locals, field.Name, field.Value)
	}
	return bytes
}

// runWatched is the activation of a job that has a Watcher.
func (g *Group) runWatched(j *job, fn lua.LValue) {
	j.to.setMsg(fn, j.msg)
	g.begin(activation{neuron: j.to, msg: j.msg})
	j.watch.Begin()
	err := g.vm.Run(fn, j.msg)
	ok := err == nil && g.out.overran == ""
	g.end(err)
	j.endWatch(ok)
}

// endWatch tells the job's Watcher how it ended, unless that has been done.
func (j *job) endWatch(ok bool) {
	if w := j.watch; w != nil {
		j.watch = nil
		w.End(ok)
	}
}

// dropQueue empties the queue, and gives what was in it.
func (g *Group) dropQueue() []job {
	dropped := g.queue
	g.queue = nil
	for i := range dropped {
		dropped[i].endWatch(false)
	}
	return dropped
}
