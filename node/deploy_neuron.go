package node

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	if main, _ := ns.Main(ctx); main == path {
		return fmt.Errorf("it is the players' main neuron, which runs on their nodes: name another as main in %s first", npl.ManifestFile)
	}
	if slices.ContainsFunc(ns.Manifest.Groups, func(g npl.HostedGroup) bool { return npl.SamePath(g.Main, path) }) {
		return fmt.Errorf("it is the main neuron of group %q: change or remove that group's main in %s first", from, npl.ManifestFile)
	}
	return d.manifest.Assign(path, to)
}
