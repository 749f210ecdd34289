package insight

import (
	"context"
	"fmt"
	"sync/atomic"

	"paranode/node/internal/runner"
	"paranode/node/internal/stage"
	"paranode/npl"
)

// Probe is a Service's hold on one group that runs here, and that group's npl.Observer.
type Probe struct {
	service *Service
	world   *world
	group   string
	runner  *runner.Runner
	// last is shown while the group is busy.
	last atomic.Pointer[report]
}

// Probe is for a group that is about to start.
func (s *Service) Probe(world, group string) *Probe {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &Probe{service: s, world: s.world(world), group: group}
}

// Attach shows the group until detach is called.
func (p *Probe) Attach(r *runner.Runner) (detach func()) {
	s := p.service
	s.mu.Lock()
	defer s.mu.Unlock()
	p.runner, p.world = r, s.world(p.world.id)
	p.world.probes[p.group] = p
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if p.world.probes[p.group] == p {
			delete(p.world.probes, p.group)
		}
	}
}

// look runs work between two slices, unless the next is too long in coming. p may be nil.
func (p *Probe) look(ctx context.Context, work func(*npl.Group, *stage.Stage)) error {
	if p == nil {
		return errNotRunning
	}
	ctx, cancel := context.WithTimeout(ctx, groupPatience)
	defer cancel()
	switch {
	case p.runner.Look(ctx, work):
		return nil
	case ctx.Err() != nil:
		return errBusy
	}
	return errNotRunning
}

func (p *Probe) report(ctx context.Context) report {
	var survey npl.Survey
	r := report{Group: p.group}
	err := p.look(ctx, func(g *npl.Group, st *stage.Stage) {
		survey = g.Survey(maxNeurons)
		r.Memory = survey.Memory + st.SceneBytes()
		for _, joined := range st.Member().Commons.Players() {
			r.Players = append(r.Players, player{joined.Node, joined.Nick})
		}
	})
	if err != nil {
		if last := p.last.Load(); last != nil {
			r = *last
			r.Stale = true
		} else {
			r.Unseen = err.Error()
		}
		return r
	}
	r.take(survey)
	for _, standby := range p.service.cfg.Standbys(p.world.id, p.group) {
		r.Standbys = append(r.Standbys, standby.String())
	}
	p.last.Store(&r)
	return r
}

func (r *report) take(survey npl.Survey) {
	r.Neurons = make([]Neuron, len(survey.Neurons))
	for i, f := range survey.Neurons {
		r.Neurons[i] = Neuron{Path: f.Path, Condition: conditionOf(f),
			Received: f.Received, Sent: f.Sent, Queued: f.Queued, Instructions: f.Instructions, Errors: f.Errors}
	}
	r.Edges = make([]countedEdge, len(survey.Edges))
	for i, e := range survey.Edges {
		r.Edges[i] = countedEdge{From: e.From, To: e.To, Messages: e.Messages, Incoming: e.Incoming,
			World: e.Other.Namespace, Node: e.Other.Node, Group: e.Other.Group}
	}
}

func conditionOf(f npl.Figures) Condition {
	switch {
	case f.Suspended:
		return Suspended
	case !f.Loaded:
		return Unloaded
	case f.Library:
		return Library
	case f.Asleep:
		return Asleep
	}
	return Awake
}

func (p *Probe) state(ctx context.Context, path string) (a answer, err error) {
	err = p.look(ctx, func(g *npl.Group, _ *stage.Stage) { a.State, a.Cut = g.Globals(path, maxState) })
	return a, err
}

func (p *Probe) chart(ctx context.Context, x, z float64) (a answer, err error) {
	var spots []stage.Footprint
	err = p.look(ctx, func(_ *npl.Group, st *stage.Stage) { spots, a.Map.Omitted = st.Chart(x, z, maxThings) })
	a.Map.Things = make([]Thing, len(spots))
	for i, f := range spots {
		kind := "object"
		if f.Player {
			kind = "player"
		} else if f.Character {
			kind = "character"
		}
		shade := func(part int) uint8 { return uint8(min(max(f.Color[part], 0), 1)*255 + 0.5) }
		a.Map.Things[i] = Thing{Name: clip(f.Name, maxName), Kind: kind, Ghost: f.Ghost, Neuron: f.Neuron,
			X: f.X, Z: f.Z, Facing: f.Facing, Length: f.Length, Width: f.Width,
			Color: fmt.Sprintf("#%02x%02x%02x", shade(0), shade(1), shade(2))}
	}
	return a, err
}

// Wrote is npl.Observer's.
func (p *Probe) Wrote(out npl.Output) {
	p.world.journal.write(LogLine{Kind: string(out.Kind), Neuron: out.Neuron, Path: out.Path, Line: out.Line, Text: out.Text,
		Node: p.service.self, Group: p.group})
}

// Hear takes a line of talk that has reached the group.
func (p *Probe) Hear(manner, nick, text string) {
	p.world.journal.hear(LogLine{Kind: chatKind, Manner: manner, Nick: nick, Text: text, Node: p.service.self, Group: p.group})
}
