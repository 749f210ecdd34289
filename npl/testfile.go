package npl

import (
	"context"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/address"
)

// IsTest says whether a file of that name holds a world's tests. It is no neuron.
func IsTest(path string) bool { return address.IsTest(path) }

// NewTestGroup makes a group for a namespace's test files, outside its world, with those
// further globals. Scripts run there only by Evaluate, so the caller gives it no Router
// and no slices, and the calls that need them are errors.
func NewTestGroup(ctx context.Context, cfg Config, globals map[string]lua.LGFunction) *Group {
	cfg.Namespace = &Namespace{ID: cfg.Namespace.ID, Manifest: &Manifest{}, files: cfg.Namespace.files, tests: true}
	cfg.Router = nowhere{}
	g := NewGroup(ctx, cfg)
	refusals := map[string]lua.LGFunction{}
	for _, name := range []string{"this", "when", "activate", "ask", "reply", "after", "every", "call", "SetTimer", "find", "resolve"} {
		refusals[name] = func(L *lua.LState) int {
			L.RaiseError("NPL.%s does not work in a test, which is outside the world: use player:send, player:ask, world:wait or world:eval", name)
			return 0
		}
	}
	g.vm.Library("NPL", refusals)
	for name, fn := range globals {
		g.vm.Global(name, fn)
	}
	return g
}

type nowhere struct{}

func (nowhere) Send(Endpoint, Letter) bool   { return false }
func (nowhere) Recall(Endpoint, uint64) bool { return false }

func (nowhere) Namespace(id string, _ bool) (*Namespace, error) {
	return nil, missingError("cannot resolve " + id + ": a test has no network")
}
