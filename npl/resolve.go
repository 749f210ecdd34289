package npl

import (
	"errors"
	"slices"

	"github.com/ipfs/go-cid"
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/address"
	"paranode/npl/internal/sandbox"
)

// resolution is a call of NPL.resolve that waits for its namespace.
type resolution struct {
	*ask
	link Link
}

// nplResolve is NPL.resolve(link, fn). Like a search, it is an ask that the mesh answers.
func (g *Group) nplResolve(L *lua.LState) int {
	text := g.Text(L, 1)
	a := &ask{activation: g.running, fn: L.CheckFunction(2)}
	g.vm.Charge(L, lookupCost+int64(len(text)), 2*recordBytes)
	g.checkCallbacks(L)
	g.open(a)
	link, err := address.ParseLink(text)
	if err != nil {
		g.answer(a, lua.LNil, Missing)
	} else if r := (resolution{a, Link{Namespace: link.Namespace, Path: link.Path}}); !g.resolved(r) {
		g.finder.resolutions = append(g.finder.resolutions, r)
		g.await(a, searchPatience)
	}
	return 0
}

func (g *Group) pollResolutions() {
	g.finder.resolutions = slices.DeleteFunc(g.finder.resolutions, func(r resolution) bool {
		return g.asks[r.id] != r.ask || g.resolved(r)
	})
}

// resolved queues the callback, unless the namespace is still being looked for.
func (g *Group) resolved(r resolution) bool {
	ns, err := g.namespace(r.link.Namespace, false)
	if errors.Is(err, ErrPending) {
		return false
	}
	var release interface{ Root() cid.Cid }
	if err == nil {
		release, _ = ns.files.(interface{ Root() cid.Cid })
	}
	if release == nil {
		g.answer(r.ask, lua.LNil, Unreachable)
		return true
	}
	r.link.Namespace = release.Root().String()
	fixed, detail := r.link.String(), sandbox.NewTable(0, 2)
	setField(detail, "world", lua.LString(ns.Manifest.Name))
	setField(detail, "release", lua.LString(r.link.Namespace))
	g.vm.Allocated(2*recordBytes + int64(len(fixed)+len(ns.Manifest.Name)))
	g.answer(r.ask, lua.LString(fixed), "", detail)
	return true
}
