package npl

import (
	"errors"
	"fmt"
	"io/fs"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/address"
	"paranode/npl/internal/sandbox"
)

// code is what NPL.activate returns.
type code int

const (
	codeOK         code = 0
	codeError      code = 1
	codeFull       code = 3
	codeMissing    code = 6
	codeDenied     code = 8
	codeUnresolved code = 10
)

// sendError is why a message cannot be sent.
type sendError struct {
	code code
	// cause is nil if the code says it all.
	cause error
}

var (
	errFull   = &sendError{code: codeFull}
	errDenied = &sendError{code: codeDenied}
)

func (e *sendError) failure() Failure {
	switch e.code {
	case codeFull:
		return Full
	case codeDenied:
		return Denied
	case codeUnresolved:
		return Unreachable
	case codeMissing:
		return Missing
	}
	return Failed
}

func (e *sendError) String() string {
	if e.cause != nil {
		return e.cause.Error()
	}
	return e.failure().Explain()
}

// target is an address, resolved as far as it can be yet.
type target struct {
	// text is the address as it was written.
	text string
	// from is the file that wrote it, where that matters.
	from *neuron
	// local is the neuron if it is in this group on this node.
	local *neuron
	to    Endpoint
	path  string
	// pending says that to.Namespace has not been found yet, so to.Group and
	// the stored spelling of path are unknown.
	pending bool
	// refusal is why the address leads nowhere, and always will.
	refusal *sendError
}

type targetKey struct {
	text string
	// from is the file that wrote the address, where that matters.
	from *neuron
}

// targets are the addresses that have been resolved.
type targets struct {
	all map[targetKey]*target
	// last saves the look-up for each of a run of messages.
	last    *target
	lastKey targetKey
}

func (c *targets) find(key targetKey) *target {
	if c.last == nil || key != c.lastKey {
		c.last, c.lastKey = c.all[key], targetKey{}
		if c.last != nil {
			c.lastKey = key
		}
	}
	return c.last
}

func (c *targets) add(key targetKey, t *target) {
	if len(c.all) >= maxTargets {
		c.forget()
	}
	c.all[key], c.last = t, nil
}

func (c *targets) forget() {
	clear(c.all)
	c.last = nil
}

// resolve finds where an address written by the calling script leads.
func (g *Group) resolve(L *lua.LState, text string) (*target, *sendError) {
	key := targetKey{text: text}
	if g.foreign.hasCode || address.MayBeRelative(text) {
		key.from = g.caller(L)
	}
	if t := g.targets.find(key); t != nil {
		return t, t.refusal
	}
	g.vm.Charge(L, lookupCost+int64(len(text)), 0)
	addr, err := g.parse(key.text, key.from)
	if err != nil {
		return nil, err
	}
	t := &target{text: text, from: key.from, path: addr.Path, pending: true, to: Endpoint{Node: addr.Node, Namespace: addr.Namespace}}
	before := g.work
	t, err = g.settle(t)
	g.vm.Charge(L, g.work-before, 0)
	switch {
	case err != nil && (err.code == codeDenied || err.code == codeMissing):
		t = &target{refusal: err}
	case err != nil || t.pending:
		return t, err
	}
	g.targets.add(key, t)
	return t, err
}

// parse reads an address written in the file from, and spells out its namespace.
func (g *Group) parse(text string, from *neuron) (address.Address, *sendError) {
	home, path := g.cfg.Namespace, ""
	if from != nil {
		home, path = from.home, from.path
	}
	addr, err := address.Parse(text, path)
	switch {
	case errors.Is(err, address.ErrNode), err != nil && address.IsLink(text):
		return addr, &sendError{codeUnresolved, err}
	case err != nil:
		return addr, &sendError{codeMissing, err}
	case addr.Namespace == "":
		addr.Namespace = home.ID
	case home.Manifest.Imports[addr.Namespace] != "":
		addr.Namespace = home.Manifest.Imports[addr.Namespace]
	default:
		id, err := address.Namespace(addr.Namespace)
		if err != nil {
			return addr, &sendError{codeUnresolved,
				fmt.Errorf("%.100q is neither a name nor among the imports of %s", addr.Namespace, ManifestFile)}
		}
		addr.Namespace = id
	}
	return addr, nil
}

// settle completes a pending target if its namespace is known by now, and
// checks that the neuron is there and will take this group's mail.
func (g *Group) settle(t *target) (*target, *sendError) {
	ns, err := g.namespace(t.to.Namespace, false)
	if errors.Is(err, ErrPending) {
		return t, nil
	}
	if err != nil {
		return nil, &sendError{codeUnresolved, err}
	}
	settled := &target{text: t.text, from: t.from, to: t.to}
	if settled.path, err = ns.scriptOrHeir(g.ctx, t.path); errors.Is(err, fs.ErrNotExist) {
		return nil, &sendError{codeMissing, err}
	} else if err != nil {
		return nil, &sendError{codeError, err}
	}
	g.work += patternCost * int64(ns.Manifest.patterns())
	to, own := &settled.to, ns == g.cfg.Namespace
	to.Group = ns.Manifest.GroupOf(settled.path)
	if to.Node == "" && to.Group == PlayerGroup {
		to.Node = g.cfg.Node
		if own && g.cfg.Group != PlayerGroup {
			g.notice("%s is a player's file, so without a nid %s reaches it only if its host is playing: write msg.nid .. \":%s\"",
				settled.path, describeGroup(g.cfg.Group), settled.path)
		}
	}
	switch {
	case own && to.Group == g.cfg.Group && (to.Node == "" || to.Node == g.cfg.Node):
		settled.local = g.neuronAt(ns, settled.path)
	case own && g.cfg.Group != PlayerGroup, ns.Manifest.IsPublic(settled.path):
	default:
		return nil, errDenied
	}
	return settled, nil
}

// caller gives the file whose code is calling, which for a library's function
// is not the running neuron.
func (g *Group) caller(L *lua.LState) *neuron {
	if file, ok := sandbox.CallingFile(L, maxNesting); ok {
		if n := g.neurons[file]; n != nil && n.home != builtins {
			return n
		}
	}
	return g.running.neuron
}
