package npl

import (
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

const (
	// MaxFound is how many neurons a search gives: half of the other namespaces that a group may name.
	MaxFound = maxNamespaces / 2
	// A group may search searchBurst times at once, and then once in searchInterval. Each
	// search is many lookups, and what it finds changes slowly.
	searchBurst, searchInterval = 8, 5 * time.Second
	// searchPatience is more than a node gives a search.
	searchPatience = 15 * time.Second
)

// Findings are the outcome of a search of the mesh.
type Findings struct {
	Offers []Offer
	// Failure is empty if the search was made, whatever it found.
	Failure Failure
}

// finder is a group's use of NPL.find and NPL.resolve.
type finder struct {
	turns       allowance
	searches    []*ask
	resolutions []resolution
	// own are the offers of the release ownOf.
	own   []Offer
	ownOf *Namespace
}

// search is what makes an ask a call of NPL.find.
type search struct {
	own     []Offer
	outcome <-chan Findings
}

// nplFind is NPL.find(interface, fn). It is an ask that the mesh answers, so that fn runs
// once, and lasts through a reload, as any callback does.
func (g *Group) nplFind(L *lua.LState) int {
	iri := g.Text(L, 1)
	if err := CheckInterface(iri); err != nil {
		L.ArgError(1, err.Error())
	}
	a := &ask{activation: g.running, fn: L.CheckFunction(2), search: &search{}}
	g.vm.Charge(L, lookupCost+int64(len(iri)), 2*recordBytes)
	g.checkCallbacks(L)
	g.open(a)
	f := &g.finder
	f.turns.burst, f.turns.perSecond = searchBurst, 1/searchInterval.Seconds()
	if !f.turns.take(1, g.now) {
		g.found(a, Findings{Failure: Full})
		return 0
	}
	a.search.own = slices.DeleteFunc(slices.Clone(g.ownOffers()), func(o Offer) bool { return !slices.Contains(o.Implements, iri) })
	if g.cfg.Find == nil {
		g.found(a, Findings{})
		return 0
	}
	a.search.outcome, f.searches = g.cfg.Find(iri), append(f.searches, a)
	g.await(a, searchPatience)
	return 0
}

// ownOffers are found with no network, so a world does the same wherever it runs.
func (g *Group) ownOffers() []Offer {
	if f := &g.finder; f.ownOf != g.cfg.Namespace {
		var err error
		if f.own, err = g.cfg.Namespace.Offers(g.ctx); err != nil {
			g.notice("NPL.find may miss this world's own neurons: %v", err)
		} else {
			f.ownOf = g.cfg.Namespace
		}
	}
	return g.finder.own
}

// pollSearches ends those that have an outcome.
func (g *Group) pollSearches() {
	g.finder.searches = slices.DeleteFunc(g.finder.searches, func(a *ask) bool {
		if g.asks[a.id] != a {
			return true
		}
		select {
		case outcome := <-a.search.outcome:
			g.found(a, outcome)
			return true
		default:
			return false
		}
	})
}

// found queues the callback of a search.
func (g *Group) found(a *ask, outcome Findings) {
	offers := slices.Clone(a.search.own)
	for _, o := range outcome.Offers {
		if o.Namespace != g.cfg.Namespace.ID {
			offers = append(offers, o)
		}
	}
	offers = offers[:min(len(offers), MaxFound)]
	addresses, details := sandbox.NewTable(len(offers), 0), sandbox.NewTable(0, len(offers))
	g.vm.Allocated(2 * recordBytes)
	for i, o := range offers {
		detail := sandbox.NewTable(0, 2)
		setField(detail, "world", lua.LString(o.World))
		setField(detail, "about", lua.LString(o.About))
		setField(details, o.Address, detail)
		sandbox.Set(addresses, lua.LNumber(i+1), lua.LString(o.Address))
		g.vm.Allocated(2*recordBytes + int64(len(o.Address)+len(o.World)+len(o.About)))
	}
	g.answer(a, addresses, outcome.Failure, details)
}
