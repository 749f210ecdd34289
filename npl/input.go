package npl

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
)

// Keys that every message needs, boxed once.
var nidField, namespaceField, msgGlobal lua.LValue = lua.LString("nid"), lua.LString("namespace"), lua.LString("msg")

// origin is a sender as scripts see it.
type origin struct {
	nid, namespace lua.LValue
	endpoint       Endpoint
	// stranger says that it is neither this group nor a host of this namespace.
	stranger bool
}

func newOrigin(from Endpoint) origin {
	o := origin{nid: lua.LString(from.Node), namespace: lua.LNil, endpoint: from}
	if from.Namespace != "" {
		o.namespace = lua.LString(from.Namespace)
	}
	return o
}

// isStamp says whether a field of a message is the runtime's to set.
func isStamp(key lua.LValue) bool {
	name, ok := key.(lua.LString)
	return ok && (name == "nid" || name == "namespace")
}

// relay is a slice's first phase for one message: it reaches the neuron's
// input, and is stamped with its sender over whatever a script put there.
// One that the neuron's declaration refuses does neither, and does not wake it.
func (g *Group) relay(j *job, overwritten bool) {
	n := j.to
	if j.call != nil || j.relayed {
		return
	}
	j.relayed = true
	if n.state == unloaded && !n.previewed {
		g.preview(n)
	}
	if n.declared != nil {
		if err := g.objection(j); err != nil {
			g.reject(j, err.Error())
			return
		}
		overwritten = false // the next may be refused
	}
	if n.state == suspended || n.state == asleep && !g.wake(n) {
		return
	}
	if !overwritten {
		g.keepInput(j)
	}
	if j.from != nil {
		sandbox.Set(j.msg, nidField, j.from.nid)
		sandbox.Set(j.msg, namespaceField, j.from.namespace)
	}
}

// overwrites says whether relaying a message leaves nothing in input of the one
// before it, as in any stream of like messages.
func (j *job) overwrites(earlier *job) bool {
	return j.to == earlier.to && j.call == nil && !j.relayed && !j.heavy &&
		earlier.msg != nil && sandbox.SameFields(j.msg, earlier.msg)
}

func (g *Group) keepInput(j *job) {
	n := j.to
	input, guarded := n.inputTable(), j.outside || j.heavy || n.inputs != nil
	sandbox.Walk(j.msg, func(key, value lua.LValue) bool {
		if !isStamp(key) && (!guarded || g.admitInput(n, key, value, j.heavy)) {
			g.vm.Allocated(sandbox.Set(input, key, value))
		}
		return true
	})
}

// inputLedger accounts for what large messages, and those of other groups, have
// put in a neuron's input.
type inputLedger struct {
	fields int
	// counted numbers the slice in which fields was last checked.
	counted uint64
	// heavy gives the weight of each large field, and weight their sum.
	heavy  map[lua.LValue]int64
	weight int64
	warned bool
}

// admitInput says whether input has room for a field.
func (g *Group) admitInput(n *neuron, key, value lua.LValue, heavyMessage bool) bool {
	if n.inputs == nil {
		n.inputs = &inputLedger{}
	}
	ledger := n.inputs
	var weight int64
	if heavyMessage {
		if weight = codec.Weigh(key) + codec.Weigh(value); weight < heavyField {
			weight = 0
		}
	}
	isNew := sandbox.Get(n.input, key) == lua.LNil
	if isNew && ledger.fields >= maxInputFields && ledger.counted != g.slice {
		// The script may have removed some since the last slice.
		ledger.fields, ledger.counted = 0, g.slice
		sandbox.Entries(n.input, func(_, _ lua.LValue) { ledger.fields++ })
	}
	total := ledger.weight - ledger.heavy[key] + weight
	if isNew && ledger.fields >= maxInputFields || weight > 0 && total > g.cfg.Limits.Memory/inputShare {
		if !ledger.warned {
			ledger.warned = true
			g.notice("%s: input is at its limit of %d fields or %d MiB: further fields reach msg only",
				n.name, maxInputFields, g.cfg.Limits.Memory/inputShare>>20)
		}
		return false
	}
	if isNew {
		ledger.fields++
	}
	ledger.weight = total
	if weight > 0 {
		if ledger.heavy == nil {
			ledger.heavy = map[lua.LValue]int64{}
		}
		ledger.heavy[key] = weight
	} else if len(ledger.heavy) > 0 {
		delete(ledger.heavy, key)
	}
	return true
}
