package node

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"paranode/node/internal/pause"
	"paranode/npl"
)

func (d *deployment) planNeuron(ctx context.Context, move DeployOptions) error {
	ns, to := d.current.ns, move.ToGroup
	path, err := ns.Script(ctx, strings.TrimPrefix(strings.ReplaceAll(move.Path, `\`, "/"), "./"))
	if err != nil {
		return fmt.Errorf("%w: give its path from the world's folder", err)
	}
	from := ns.Manifest.GroupOf(path)
	if from == to {
		d.note("%s is there already.", path)
		return nil
	}
	if npl.SamePath(path, npl.EditsFile) && to != npl.PlayerGroup {
		return errors.New("it is the editor's file, which every group runs wherever it is listed")
	}
	if main, _ := ns.Main(ctx); main == path {
		return fmt.Errorf("it is the players' main neuron, which runs on their nodes: name another as main in %s first", npl.ManifestFile)
	}
	if slices.ContainsFunc(ns.Manifest.Groups, func(g npl.HostedGroup) bool { return npl.SamePath(g.Main, path) }) {
		return fmt.Errorf("it is the main neuron of group %q: change or remove that group's main in %s first", from, npl.ManifestFile)
	}
	if err := d.manifest.Assign(path, to); err != nil {
		return err
	}
	if err := d.keepReachable(ctx, move.Public); err != nil {
		return err
	}
	d.foretell(ctx, path, from, to)
	return nil
}

// foretell notes what becomes of a neuron's state.
func (d *deployment) foretell(ctx context.Context, path, from, to string) {
	manifest := d.current.ns.Manifest
	if from == npl.PlayerGroup {
		d.note("What %s holds on players' nodes does not follow it: it lies unused there for the rest of their visits.", path)
		return
	}
	group, _ := hostedRelease{ns: d.current.ns}.group(from)
	stateful, known := d.node.statefulNeurons(d.name(), group)
	fate, told := manifest.FateOf(path)
	switch {
	case known && !slices.Contains(stateful, path):
	case told && fate.Drop:
		d.note("The state of %s is forgotten, as line %d of %s says.", path, fate.Line, npl.ManifestFile)
	case to == npl.PlayerGroup:
		d.note("The state of %s cannot follow it to players' nodes, where it starts afresh. It lies unused in group %q, and returns if the file does.", path, from)
	case told:
		d.note("The state of %s lies unused in group %q, as line %d of %s says.", path, from, fate.Line, npl.ManifestFile)
	default:
		d.note("The globals, input and data timers of %s follow it. Group %q keeps the objects that its activations made, the tables of gettable, "+
			"and the state of libraries, which this file is too if NPL.load has run it.", path, from)
	}
	if to == npl.PlayerGroup {
		d.note("A hosted group now reaches %s only with a player's nid, as in msg.nid .. %q.", path, ":"+path)
		return
	}
	if !slices.ContainsFunc(d.current.scripts(ctx), func(other string) bool { return other != path && manifest.GroupOf(other) == from }) {
		d.note("Group %q is now empty. It runs on to pass on state and mail: remove it from %s when you like.", from, npl.ManifestFile)
	}
	d.await = func(ctx context.Context) { d.awaitState(ctx, from, to) }
}

// awaitState waits until the two groups have done, as far as they run on this node.
func (d *deployment) awaitState(ctx context.Context, from, to string) {
	ctx, cancel := context.WithTimeout(ctx, deployPatience)
	defer cancel()
	for w := d.node.hostedWorld(d.name()); w != nil; {
		here := slices.DeleteFunc(w.running(), func(g *hostedGroup) bool { return g.name != from && g.name != to })
		if len(here) == 0 {
			d.note("Groups %q and %q run on other nodes, which make the move once they both have the release.", from, to)
		}
		if !slices.ContainsFunc(here, func(g *hostedGroup) bool { return g.running.InTransit() }) {
			return
		}
		if !pause.For(ctx, deployPoll) {
			d.note("The state has not arrived yet, so its mail waits. Groups %q and %q must both be running this release: see `paranode groups` and their logs.", from, to)
			return
		}
	}
}
