package npl

import (
	"context"
	"encoding/json"
	"errors"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/declare"
	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/syntax"
)

// declaration is what a neuron says of itself with NPL.declare.
type declaration = declare.Declaration

// Declaration gives what a neuron's source says of it with NPL.declare, or nil if it says
// nothing. A mistake in the file is a *Fault.
func (ns *Namespace) Declaration(ctx context.Context, path string) (json.RawMessage, error) {
	d, err := ns.declarationOf(ctx, path)
	if d == nil {
		return nil, err
	}
	return json.Marshal(d)
}

func (ns *Namespace) declarationOf(ctx context.Context, path string) (*declaration, error) {
	source, err := ns.files.ReadFile(ctx, path, maxScript)
	if err != nil {
		return nil, err
	}
	d, err := readDeclaration(path, source)
	if err != nil {
		return nil, asFault(err, path)
	}
	return d, nil
}

// Objection says which field of a message's Body the neuron's declaration would refuse,
// and why, or gives "".
func (ns *Namespace) Objection(ctx context.Context, path string, body []byte) string {
	d, _ := ns.declarationOf(ctx, path) // the neuron's own node reports a mistake in it
	msg, _, err := codec.Decode(body)
	if d == nil || err != nil {
		return ""
	}
	if _, err := d.Admit(msg); err != nil {
		return err.Error()
	}
	return ""
}

func readDeclaration(name string, source []byte) (*declaration, error) {
	d, err := declare.ReadFile(source)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, &sandbox.Error{Path: name, Line: fault.Line, Message: fault.Message}
	}
	return d, err
}

// nplDeclare has nothing left to do: the declaration was read before the file ran. It
// fails a call that the reader cannot have seen, which would otherwise check nothing.
func (g *Group) nplDeclare(L *lua.LState) int {
	top := g.innermost()
	if top == nil || top.neuron != g.running.neuron || top.neuron.declared == nil || top.declared {
		L.RaiseError("%s", declare.Misplaced)
	}
	top.declared = true
	return 0
}

// preview reads the declaration of a neuron whose first mail comes before its top level runs.
func (g *Group) preview(n *neuron) {
	n.previewed = true
	if n.declared, _ = n.home.declarationOf(g.ctx, n.path); n.declared != nil { // loading reports a mistake
		g.vm.Allocated(n.declared.Weight())
		g.work += n.declared.Weight()
	}
}

// objection checks a message against its neuron's declaration. The runtime's own, which
// start a group, are not the author's to declare.
func (g *Group) objection(j *job) error {
	if j.from == nil {
		return nil
	}
	outputs, err := j.to.declared.Admit(j.msg)
	if j.asker != nil {
		j.asker.outputs = outputs
	}
	return err
}

// reject tells the sender which field was wrong, and leaves a job that does nothing.
func (g *Group) reject(j *job, objection string) {
	g.settleTrace(j.trace, Outcome{Failure: Denied, Cause: objection})
	switch who := j.asker; {
	case j.outside && who != nil:
		g.cfg.Router.Send(who.endpoint, who.letter.object(objection))
	case j.outside:
		g.cfg.Router.Send(j.from.endpoint, Letter{To: j.to.name, From: j.source}.object(objection))
	case who != nil && g.asks[who.local] != nil:
		g.objected(g.asks[who.local], j.to.name, objection)
	default:
		g.notDelivered(j.source, j.to.name, objection)
	}
	if j.outside {
		j.to.outside--
	}
	*j = job{to: j.to, watch: j.watch, relayed: true}
}

// objected ends an ask whose message was refused for what it held.
func (g *Group) objected(a *ask, to, objection string) {
	g.notDelivered(a.neuron.name, to, objection)
	g.settleTrace(a.trace, Outcome{Failure: Denied, Cause: objection})
	g.answer(a, lua.LNil, Denied, lua.LString(objection))
}

// checkReply fails the activation whose reply breaks its neuron's declared outputs, so that
// the author hears of it and the asker is never given such a reply.
func (a *asker) checkReply(L *lua.LState, reply *lua.LTable) {
	if a.outputs == nil {
		return
	}
	if err := a.outputs.CheckReply(reply); err != nil {
		L.RaiseError("the reply breaks the declared outputs: %s", err.Error())
	}
}
