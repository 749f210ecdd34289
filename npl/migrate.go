package npl

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// migration is one NPL.migrate.
type migration struct {
	neuron *neuron
	// version is 0 for one that runs whenever its file has changed.
	version uint64
	fn      lua.LValue
}

// nplMigrate is NPL.migrate([version,] fn).
func (g *Group) nplMigrate(L *lua.LState) int {
	top, m := g.innermost(), migration{neuron: g.running.neuron}
	if top == nil || top.neuron != m.neuron {
		L.RaiseError("NPL.migrate is for the top level of a file")
	}
	if L.Get(1).Type() == lua.LTFunction {
		m.fn = L.Get(1)
	} else {
		number := sandbox.CheckNumber(L, 1)
		version := sandbox.Truncate(number)
		if version < 1 || float64(version) != number {
			L.ArgError(1, "the version must be a whole number from 1")
		}
		m.version, m.fn = uint64(version), L.CheckFunction(2)
	}
	if len(top.migrations) >= maxMigrations {
		g.overrun(L, "limit of %d migrations reached: remove those that have run", maxMigrations)
	}
	g.registers(m.fn)
	top.migrations = append(top.migrations, m)
	return 0
}

// planMigrations hands the reload those that are due. New state is of the latest version.
func (g *Group) planMigrations(n *neuron, migrations []migration) {
	// Those with no version come last, and so find the state in its latest shape.
	slices.SortStableFunc(migrations, func(a, b migration) int { return cmp.Compare(a.version-1, b.version-1) })
	was := g.rerun.before(n)
	for _, m := range migrations {
		if n.broken {
			return
		}
		n.version = max(n.version, m.version)
		if was != nil && was.env != nil && (m.version > was.version || m.version == 0 && n.digest != was.digest) {
			g.rerun.migrations = append(g.rerun.migrations, m)
		}
	}
}

// migrate runs the hooks, each as an activation that is given the state's old version.
func (r *rerun) migrate() {
	for _, m := range r.migrations {
		if r.failure == nil {
			r.g.begin(activation{neuron: m.neuron})
			r.g.end(r.g.vm.Run(m.fn, lua.LNumber(r.before(m.neuron).version)))
		}
	}
}
