package npl

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"paranode/npl/internal/sandbox"
)

// destiny is what a release does with one neuron that has been loaded.
type destiny struct {
	neuron *neuron
	// home and path are where it goes on. With no home it is dormant, or else dropped.
	home    *Namespace
	path    string
	dropped bool
	// claim ranks those that want one path.
	claim claim
}

type claim int

const (
	ownClaim claim = iota
	// heirClaim displaces the others, since the author has asked for it.
	heirClaim
	formerClaim
)

// follow gives what find finds at path or else at its heir, and the fate that it went by.
func (m *Manifest) follow(path string, find func(path string) (string, error)) (found string, fate Fate, err error) {
	if found, err = find(path); errors.Is(err, fs.ErrNotExist) {
		if fate, _ = m.FateOf(path); fate.Heir != "" {
			found, err = find(fate.Heir)
		}
	}
	return found, fate, err
}

// scriptOrHeir is Script for mail, which follows a neuron to its heir.
func (ns *Namespace) scriptOrHeir(ctx context.Context, path string) (string, error) {
	found, _, err := ns.Manifest.follow(path, func(path string) (string, error) { return ns.Script(ctx, path) })
	return found, err
}

// destinies decides for all neurons that have been loaded, in the order of their loading.
func (g *Group) destinies(ns *Namespace) ([]destiny, error) {
	var all []destiny
	for _, n := range slices.Concat(g.all, g.dormant) {
		if n.root == 0 {
			continue
		}
		d, err := g.destinyOf(n, ns)
		if err != nil {
			return nil, asFault(err, n.name)
		}
		all = append(all, d)
	}
	settleClaims(all)
	slices.SortStableFunc(all, func(a, b destiny) int { return cmp.Compare(a.neuron.order, b.neuron.order) })
	return all, nil
}

func (g *Group) destinyOf(n *neuron, ns *Namespace) (destiny, error) {
	d := destiny{neuron: n, home: n.home, path: n.path, claim: ownClaim}
	if n.home.ID != g.cfg.Namespace.ID {
		if n.home.files == nil {
			d.home = g.findAgain(n)
		}
		return d, nil
	}
	find := func(path string) (string, error) {
		found, err := ns.Script(g.ctx, path)
		if err == nil && !n.library && ns.Manifest.GroupOf(found) != g.cfg.Group {
			err = fs.ErrNotExist
		}
		return found, err
	}
	path, fate, err := ns.Manifest.follow(n.path, find)
	if err == nil && fate.Heir != "" {
		d.claim = heirClaim
	}
	for _, former := range slices.Backward(n.former) {
		if errors.Is(err, fs.ErrNotExist) && !fate.Drop {
			path, err = find(former)
			d.claim = formerClaim
		}
	}
	if d.home, d.path = ns, path; errors.Is(err, fs.ErrNotExist) {
		return destiny{neuron: n, dropped: fate.Drop}, nil
	}
	return d, err
}

// findAgain gives the namespace of another's library that a checkpoint had, or nil.
func (g *Group) findAgain(n *neuron) *Namespace {
	home, err := g.namespace(n.home.ID, true)
	if err == nil {
		_, err = home.Script(g.ctx, n.path)
	}
	if err != nil {
		return nil
	}
	g.foreign.hasCode = true
	return home
}

// settleClaims leaves each path to one neuron, and the others dormant.
func settleClaims(all []destiny) {
	// The live come first, and then those that were last live.
	slices.SortStableFunc(all, func(a, b destiny) int {
		return cmp.Or(cmp.Compare(b.neuron.rested-1, a.neuron.rested-1), cmp.Compare(a.claim, b.claim))
	})
	type file struct{ home, path string }
	holders := map[file]*destiny{}
	for i := range all {
		d := &all[i]
		if d.home == nil {
			continue
		}
		at := file{d.home.ID, d.path}
		holder := holders[at]
		// A neuron that has taken over from a path does not do so twice.
		if holder != nil && (d.claim != heirClaim || holder.claim == heirClaim || slices.Contains(holder.neuron.former, d.neuron.path)) {
			d.home = nil
			continue
		}
		if holders[at] = d; holder != nil {
			holder.home = nil
		}
	}
}

// differs says whether a release changes what the group runs. It compiles the scripts that
// do, so that most mistakes are found before anything has been touched.
func (g *Group) differs(ns *Namespace, destinies []destiny) (differs bool, err error) {
	_, differs = g.unloadedEdits(ns)
	for _, d := range destinies {
		n := d.neuron
		if d.home == nil {
			differs = differs || n.state != dormant
			continue
		}
		name := n.name
		if d.home.ID != n.home.ID || d.path != n.path {
			name = d.path
		}
		source, err := d.home.files.ReadFile(g.ctx, d.path, maxScript)
		edited := err == nil && digestOf(source) != n.digest
		if edited {
			_, err = sandbox.Compile(name, source)
		}
		if err != nil {
			return false, asFault(err, name)
		}
		differs = differs || edited || name != n.name || n.state == dormant
		for path, digest := range n.guestFiles {
			source, err := ns.files.ReadFile(g.ctx, path, maxScript)
			differs = differs || err != nil || digestOf(source) != digest
		}
	}
	return differs, nil
}

// renames is what a Scene is told.
func renames(destinies []destiny) map[string]string {
	renamed := map[string]string{}
	for _, d := range destinies {
		if d.dropped || d.home != nil && d.path != d.neuron.path {
			renamed[d.neuron.name] = d.path
		}
	}
	return renamed
}

// moveTo gives a neuron its place in the group's release.
func (g *Group) moveTo(d destiny) {
	n := d.neuron
	if d.path != n.path {
		former := slices.DeleteFunc(append(slices.Clone(n.former), n.path), func(path string) bool { return path == d.path })
		n.former = former[max(len(former)-maxFormer, 0):]
	}
	n.home, n.path, n.name, n.rested = d.home, d.path, g.nameOf(d.home, d.path), 0
	g.place(n)
	g.neurons[n.name], g.all = n, append(g.all, n)
}
