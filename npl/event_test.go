package npl

import (
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// Begin and End make a rig a Watcher that prints.
func (r *rig) Begin()      { r.printed = append(r.printed, "begin") }
func (r *rig) End(ok bool) { r.printed = append(r.printed, fmt.Sprint("end ", ok)) }

const eventWorld = `
-- paranode.toml --
public = ["server/far.npl"]
[groups.server]
files = ["server/**"]
-- land/owner.npl --
Host.on(function() end)
-- land/tile.npl --
print("top")
NPL.this(function() print("tile", msg.x) end)
-- blank.npl --
-- broken.npl --
NPL.this(function() print("ran") end)
error("at the top")
-- server/far.npl --
`

// withHandler runs a main neuron that passes a handler to Host.on.
func withHandler(t *testing.T, main string) (*rig, *Handler) {
	t.Helper()
	var h *Handler
	r := newRig(t, parseFiles(main+eventWorld), tight)
	r.Library("Host", map[string]lua.LGFunction{"on": func(L *lua.LState) int {
		h = r.Handler(L, 1)
		return 0
	}})
	r.start()
	return r, h
}

func (r *rig) fireWatched(h *Handler) *rig {
	r.FireWatched(h, r, Field{Name: "x", Value: lua.LNumber(7)})
	return r
}

func TestWatcherBracketsTheHandlersOwnActivation(t *testing.T) {
	for _, c := range []struct {
		handler      string
		want, faults []string
		sent         int
	}{
		{handler: `function() print(msg.x) end`, want: []string{"begin", "7", "end true"}},
		{handler: `"land/tile.npl"`, want: []string{"top", "begin", "tile 7", "end true"}},
		{handler: `function() error("no") end`, want: []string{"begin", "end false"}, faults: []string{"no"}},
		{handler: `function() while true do end end`, want: []string{"begin", "end false"}, faults: []string{"instruction limit"}},
		{handler: `"blank.npl"`, want: []string{"end false"}},
		{handler: `"broken.npl"`, want: []string{"end false"}, faults: []string{"at the top"}},
		{handler: `"server/far.npl"`, want: []string{"end false"}, sent: 1},
		{handler: `nil`, want: []string{"end false"}},
	} {
		t.Run(c.handler, func(t *testing.T) {
			r, h := withHandler(t, "Host.on("+c.handler+")")
			r.fireWatched(h).run(0).expect(c.want...).expectFaults(c.faults...)
			if local := h != nil && c.sent == 0; h.Local() != local || len(r.sent) != c.sent {
				t.Errorf("Local is %v, and %d letters left", h.Local(), len(r.sent))
			}
		})
	}
}

func TestWatcherHearsOnceOfAnEventThatNeverRuns(t *testing.T) {
	for name, drop := range map[string]func(*rig, *Handler){
		"abandoned": func(r *rig, h *Handler) { r.fireWatched(h).Abandon() },
		"closed":    func(r *rig, h *Handler) { r.fireWatched(h).Close() },
		"released":  func(r *rig, h *Handler) { h.Release(); r.fireWatched(h) },
		"not data":  func(r *rig, h *Handler) { r.FireWatched(h, r, Field{Name: "x", Value: h.Value()}) },
		"full":      func(r *rig, h *Handler) { h.neuron.queued = maxMailbox; r.fireWatched(h) },
		"suspended": func(r *rig, h *Handler) {
			r.fireWatched(h).suspend(h.neuron, "for the test")
			r.sweepSuspended()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, h := withHandler(t, `Host.on(function() print("ran") end)`)
			drop(r, h)
			r.run(0).expect("end false")
		})
	}
}

func TestWatchedEventSkipsANeuronThatBrokeEarlier(t *testing.T) {
	r, h := withHandler(t, `Host.on("broken.npl") NPL.activate("broken.npl")`)
	r.fireWatched(h).run(0).expect("end false")
}

func TestHandlerAtReachesOnlyThisGroup(t *testing.T) {
	r, owner := withHandler(t, `NPL.activate("land/owner.npl")`)
	for _, address := range []string{"", "./none.npl", "server/far.npl", otherNode + ":land/tile.npl", "land/tile.npl@" + otherName} {
		if h, ok := r.HandlerAt(owner, address); ok || h != nil {
			t.Errorf("%q has a handler", address)
		}
	}
	h, ok := r.HandlerAt(owner, "./tile.npl")
	if !ok || !h.Local() {
		t.Fatal("./tile.npl has no local handler")
	}
	r.fireWatched(h).run(0).expect("top", "begin", "tile 7", "end true").expectLog()
	if h.Release(); len(r.handlers) != 1 || owner.neuron.handlers != 1 {
		t.Errorf("%d handlers are left, want only the owner", len(r.handlers))
	}
}

func TestEventsForAnotherGroupAskForTheSliceThatRenewsTheirAllowance(t *testing.T) {
	r, h := withHandler(t, `Host.on("server/far.npl")`)
	text := lua.LString(strings.Repeat("x", 100_000))
	for range 200 {
		r.Fire(h, Field{Name: "text", Value: text})
		if _, wanted := r.Next(); wanted {
			r.Slice(0)
		}
	}
	if len(r.sent) != 200 {
		t.Errorf("%d were sent: %q", len(r.sent), r.logged[:1])
	}
}
