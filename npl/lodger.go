package npl

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
)

// Guest is a file that runs in a small VM of its own, as one of NPL.guest does,
// but in activations of the group. It has Lua, print, log, NPL.after, NPL.every
// and the globals that it was given. In its activations, Charge and the other
// calls that take a thread work on its budgets.
type Guest struct {
	guest
	group *Group
	// neuron stands for it in the queue and the timers. It is suspended once closed.
	neuron  neuron
	file    *guestFile
	globals []Field
	changed func()
	// serial counts the group's guests from 1.
	serial  uint64
	flooded bool
}

// Defines says whether the guest is open and has a global function of that name.
func (v *Guest) Defines(name string) bool { return v.function(name) != nil }

func (v *Guest) function(name string) *lua.LFunction {
	if v == nil || v.env == nil || v.neuron.state == suspended {
		return nil
	}
	fn, _ := v.env.RawGetString(name).(*lua.LFunction)
	return fn
}

// Fire queues a call of the guest's global function, if it Defines one, with a
// message of those fields, which must share no table with anything. w may be nil.
func (v *Guest) Fire(name string, w Watcher, fields ...Field) {
	j := job{}
	if w != nil {
		j.watch = &watch{w}
	}
	if !v.Defines(name) {
		j.endWatch(false)
		return
	}
	g, msg := v.group, sandbox.NewTable(0, len(fields))
	for _, field := range fields {
		setField(msg, field.Name, field.Value)
	}
	size, err := codec.Measure(msg)
	if err == nil && v.neuron.queued >= maxLodgerQueue {
		err = fmt.Errorf("the guest has reached its limit of %d waiting", maxLodgerQueue)
	}
	if err != nil {
		if !v.flooded {
			g.notice("%s: an event was dropped: %v", v.name, err)
		}
		v.flooded = true
		j.endWatch(false)
		return
	}
	g.vm.Allocated(size.Weight() + recordBytes)
	j.to, j.msg, j.call = &v.neuron, msg, &callback{fn: lua.LString(name)}
	g.enqueue(j)
}

// Close frees the guest, and drops what waits for it. It may be called twice, on
// nil, and from the guest's own activation.
func (v *Guest) Close() {
	if v == nil || v.neuron.state == suspended {
		return
	}
	v.neuron.state = suspended
	for _, t := range v.timers {
		v.group.discard(t)
	}
	v.group.lodging.remove(v)
	if v.globals = nil; !v.neuron.active {
		v.close()
	}
}

// restart drops the guest's VM, and has its top level run again.
func (v *Guest) restart() {
	for _, t := range v.timers {
		v.group.discard(t)
	}
	v.close()
	v.memory = lodgerMemory
	v.group.queueStart(v)
}

// respond runs one job: the start, which has no function, an event, which has the
// name of one, or a timer.
func (v *Guest) respond(j *job) {
	g, call := v.group, j.call
	switch name, isEvent := call.fn.(lua.LString); {
	case call.fn == nil:
		v.start()
	case isEvent:
		// The guest may have changed its mind since the event was fired.
		if fn := v.function(string(name)); fn != nil {
			size, _ := codec.Measure(j.msg) // as Fire did
			v.vm.Allocated(size.Weight())
			if j.watch != nil {
				j.watch.Begin()
			}
			j.endWatch(v.run(fn, j.msg))
		}
	case g.takeTurn(call):
		v.run(call.fn)
	}
	if g.vm.Crowded() {
		g.relieveMemory()
	}
}

// start runs the top level and then onstart, if the file is here.
func (v *Guest) start() {
	g, program := v.group, v.group.programOf(v.file)
	if program == nil {
		if !v.file.coming() {
			v.expel()
		}
		return
	}
	instructions := min(lodgerInstructions, max(g.cfg.Limits.Instructions/guestBudgetShare, 1))
	g.openGuest(&v.guest, instructions, g.cfg.Seed+v.serial, g.print)
	v.furnish()
	v.env = v.vm.NewEnv()
	g.spendOnGuests(guestStartCost)
	if !v.run(v.vm.Load(program, v.env)) {
		v.expel()
	} else if fn := v.function("onstart"); fn != nil {
		v.run(fn)
	}
}

// furnish defines the globals that the guest has besides Lua's.
func (v *Guest) furnish() {
	v.vm.Global("log", v.group.log)
	v.vm.Library("NPL", map[string]lua.LGFunction{
		"after": func(L *lua.LState) int { return v.setTimer(L, false) },
		"every": func(L *lua.LState) int { return v.setTimer(L, true) },
	})
	for _, global := range v.globals {
		v.vm.GlobalValue(global.Name, global.Value)
	}
}

// run is one activation, and says whether it ended well. A guest that overruns a
// budget is closed.
func (v *Guest) run(fn lua.LValue, args ...lua.LValue) bool {
	g := v.group
	g.begin(activation{neuron: &v.neuron})
	err := v.vm.Run(fn, args...)
	g.spendOnGuests(v.vm.Used() + activationWork)
	v.neuron.active, g.running, g.timing = false, activation{}, stopwatch{}
	overran := isOverrun(err)
	if !overran {
		if over := v.crowded(); over != nil {
			err, overran = over, true
		}
	}
	if err != nil {
		g.guestFault(v.file, err, overran)
	}
	switch {
	case v.neuron.state == suspended:
		v.close()
	case overran:
		v.expel()
	default:
		v.changed()
	}
	return err == nil
}

func isOverrun(err error) bool {
	script, ok := errors.AsType[*sandbox.Error](err)
	return ok && script.Limit != sandbox.NoLimit
}

// expel closes a guest without its owner's asking.
func (v *Guest) expel() {
	if v.neuron.state != suspended {
		v.Close()
		v.changed()
	}
}

// setTimer is NPL.after and NPL.every, with a function only.
func (v *Guest) setTimer(L *lua.LState, repeats bool) int {
	L.CheckFunction(2)
	v.timers = slices.DeleteFunc(v.timers, func(t *timer) bool { return !t.live })
	if v.neuron.state == suspended {
		L.RaiseError("the guest is closed")
	} else if len(v.timers) >= maxLodgerTimers {
		L.RaiseError("limit of %d timers reached: cancel some, or use one for many things", maxLodgerTimers)
	}
	results := v.group.nplTimer(L, repeats)
	v.timers = append(v.timers, L.CheckUserData(-1).Value.(*timer))
	return results
}
