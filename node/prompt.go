package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"paranode/node/internal/control"
	"paranode/node/internal/insight"
	"paranode/node/internal/runner"
	"paranode/npl"
)

// maxOffered neurons are named when the one that was asked for is not here.
const maxOffered = 12

// Entry is Lua for a neuron that runs on this node.
type Entry struct {
	// Neuron is a link with a path, or a path alone if only one world here has it.
	Neuron string `json:"neuron"`
	// Group, unless empty, is the hosted group to run it in, for a library that several have loaded.
	Group string `json:"group,omitempty"`
	// Code is an expression or statements. It may be empty.
	Code string `json:"code"`
}

// Evaluation is what came of an Entry.
type Evaluation struct {
	World string `json:"world"`
	// Group is empty for the player's.
	Group  string `json:"group"`
	Neuron string `json:"neuron"`
	// Printed has the lines of print and of the log, and Values the results, spelt for a person.
	Printed []string `json:"printed,omitempty"`
	Values  []string `json:"values,omitempty"`
	// Error is "path:line: message" if the code failed, and perhaps a traceback.
	Error string `json:"error,omitempty"`
}

// Evaluate runs Lua as an activation of a live neuron. It is for the node's owner: no peer
// or script can reach it. Code that fails is no error of Evaluate's.
func (n *Node) Evaluate(ctx context.Context, entry Entry) (Evaluation, error) {
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Evaluation{}, err
	}
	defer done()
	link, err := npl.ParseLink(entry.Neuron)
	if err != nil && strings.Contains(entry.Neuron, "://") {
		return Evaluation{}, err
	} else if err != nil {
		link = npl.Link{Path: strings.TrimPrefix(strings.ReplaceAll(entry.Neuron, `\`, "/"), "./")}
	}
	groups := slices.DeleteFunc(n.insight.Running(link.Namespace), func(g insight.Running) bool { return entry.Group != "" && g.Group != entry.Group })
	at, path, err := findNeuron(ctx, groups, link.Path)
	if err != nil {
		return Evaluation{}, fmt.Errorf("cannot reach %s: %w", entry.Neuron, err)
	}
	answer, err := at.Prompt(ctx, path, entry.Code)
	result := Evaluation{World: at.World, Group: at.Group, Neuron: path, Printed: answer.Printed, Values: answer.Values}
	if fault, failed := errors.AsType[*npl.Fault](answer.Err); failed {
		result.Error = strings.TrimSpace(fault.Error() + "\n" + fault.Traceback)
	} else if answer.Err != nil {
		result.Error = answer.Err.Error()
	}
	return result, err
}

// Evaluate is Node.Evaluate.
func (c Client) Evaluate(ctx context.Context, entry Entry) (Evaluation, error) {
	return call[Evaluation](ctx, c, "evaluate", entry, nil)
}

func (n *Node) servePrompt(s *control.Server) {
	control.Handle(s, "evaluate", func(ctx context.Context, entry Entry, _ progressFunc) (Evaluation, error) {
		return n.Evaluate(ctx, entry)
	})
}

// findNeuron gives the group that a file belongs to, or else one that has it as a library.
func findNeuron(ctx context.Context, groups []insight.Running, path string) (insight.Running, string, error) {
	var members, loaders []insight.Running
	stored, exists := map[*runner.Runner]string{}, false
	for _, g := range groups {
		// One that has stopped is simply not among them.
		_ = g.WithNeurons(ctx, func(neurons *npl.Group) {
			found, member, err := neurons.Find(path)
			if stored[g.Runner], exists = found, exists || err == nil; member {
				members = append(members, g)
			} else if _, loaded := neurons.Editions()[found]; loaded {
				loaders = append(loaders, g)
			}
		})
	}
	if len(members) == 0 {
		members = loaders
	}
	switch {
	case ctx.Err() != nil:
		return insight.Running{}, "", ctx.Err()
	case len(members) == 1:
		return members[0], stored[members[0].Runner], nil
	case len(members) > 1:
		return insight.Running{}, "", severalPlaces(members, path)
	case len(groups) == 0:
		return insight.Running{}, "", errors.New("no such group runs on this node: publish, pin or play its world here first")
	case exists:
		return insight.Running{}, "", errors.New("its group does not run on this node: use the prompt on the node that hosts or plays it")
	}
	names := loadedNeurons(ctx, groups)
	if len(names) > maxOffered {
		names = append(names[:maxOffered], "…")
	}
	return insight.Running{}, "", fmt.Errorf("there is no such neuron on this node: those that have started are %s", cmp.Or(strings.Join(names, ", "), "none"))
}

func severalPlaces(groups []insight.Running, path string) error {
	var places []string
	for _, g := range groups {
		place := npl.Link{Namespace: g.World, Path: path}.String()
		if g.Group != npl.PlayerGroup {
			place += " --group " + g.Group
		}
		places = append(places, place)
	}
	return fmt.Errorf("several groups on this node have it: give one of\n  %s", strings.Join(places, "\n  "))
}

// loadedNeurons are the files of their own worlds that the groups have run, in order.
func loadedNeurons(ctx context.Context, groups []insight.Running) (paths []string) {
	for _, g := range groups {
		_ = g.WithNeurons(ctx, func(neurons *npl.Group) { paths = slices.AppendSeq(paths, maps.Keys(neurons.Editions())) })
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return !npl.IsScript(path) })
}

// prompted is the prompt as a session's dialog has it: on the world that the player is in.
type prompted struct{ session *Session }

func (p prompted) Main() (world, path string) {
	l := p.session.here()
	return l.id, l.playable.Load().main
}

func (p prompted) Neurons() []string {
	return loadedNeurons(p.session.ctx, p.session.node.insight.Running(p.session.World()))
}

func (p prompted) Evaluate(path, code string) (npl.Answer, error) {
	s := p.session
	at, path, err := findNeuron(s.ctx, s.node.insight.Running(s.World()), path)
	if err != nil {
		return npl.Answer{}, err
	}
	return at.Prompt(s.ctx, path, code)
}
