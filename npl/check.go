package npl

import (
	"context"
	"errors"
	"io/fs"

	"paranode/npl/internal/analysis"
)

type (
	// Finding is a mistake that a Checker has found.
	Finding = analysis.Finding
	// Graph is the network of a namespace's neurons, as far as their source shows it.
	Graph = analysis.Graph
	// HostAPI is what a Checker must know of the calls that a host adds.
	HostAPI = analysis.API
	// FileUse is an argument of such a call that names a file.
	FileUse = analysis.Use
)

// Checker studies a namespace without running it. It remembers the scripts of its last
// Check, and belongs to one goroutine at a time.
type Checker struct {
	api     *HostAPI
	scripts map[string]*analysis.Script
	// builtins are read when a world first loads them.
	builtins map[string][]*analysis.Script
}

// NewChecker makes one for scripts that have that API.
func NewChecker(api HostAPI) *Checker {
	return &Checker{api: analysis.Complete(api), builtins: map[string][]*analysis.Script{}}
}

// Check gives the findings in order of path and line, and the graph. paths are all the
// files, in order. Unless changed is nil, a script that it is false for is not read again.
// An error is no mistake of the author's.
func (c *Checker) Check(ctx context.Context, files Files, paths []string, changed func(path string) bool) ([]Finding, Graph, error) {
	known, scripts := c.scripts, make(map[string]*analysis.Script, len(c.scripts))
	c.scripts = nil
	for _, path := range paths {
		if !IsScript(path) {
			continue
		}
		if scripts[path] = known[path]; scripts[path] != nil && changed != nil && !changed(path) {
			continue
		}
		source, err := files.ReadFile(ctx, path, maxScript)
		switch {
		case ctx.Err() != nil:
			return nil, Graph{}, ctx.Err()
		case err != nil:
			scripts[path] = analysis.Unreadable(err)
		default:
			scripts[path] = analysis.Read(c.api, source)
		}
	}
	c.scripts = scripts

	ns, faults := openLeniently(ctx, files, paths)
	world := ns.world(ctx)
	world.Paths, world.Scripts, world.Builtin = paths, scripts, c.builtin
	findings, graph := analysis.Link(c.api, world)
	findings = append(appendFaults(findings, faults), ns.oversights(ctx, paths)...)
	analysis.Sort(findings)
	return findings, graph, ctx.Err()
}

// builtin reads a built-in library and its parts.
func (c *Checker) builtin(name string) []*analysis.Script {
	if c.builtins[name] == nil {
		// The files are embedded, so nothing fails.
		parts, _ := fs.Glob(builtinFiles, "builtin/"+name+"/*.lua")
		for _, path := range append(parts, "builtin/"+name+".lua") {
			source, _ := fs.ReadFile(builtinFiles, path)
			c.builtins[name] = append(c.builtins[name], analysis.Read(c.api, source))
		}
	}
	return c.builtins[name]
}

// openLeniently reads as much of a manifest as it can, and gives all its mistakes.
func openLeniently(ctx context.Context, files Files, paths []string) (*Namespace, error) {
	ns := &Namespace{Manifest: &Manifest{}, files: files}
	data, err := files.ReadFile(ctx, ManifestFile, maxManifest)
	if errors.Is(err, fs.ErrNotExist) {
		return ns, nil
	}
	var m *Manifest
	if err == nil {
		m, err = readManifest(data)
	}
	if m == nil {
		ns.Manifest.partial = true
		return ns, err
	}
	ns.Manifest = m
	return ns, errors.Join(err, ns.CheckManifest(ctx, paths))
}

func appendFaults(findings []Finding, err error) []Finding {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			findings = appendFaults(findings, one)
		}
		return findings
	} else if err == nil {
		return findings
	}
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		fault = asFault(err, ManifestFile)
	}
	return append(findings, Finding{Path: fault.Path, Line: max(fault.Line, 1), Severity: analysis.Error, Rule: analysis.ManifestRule, Message: fault.Message})
}

// world is the namespace as the analysis asks about it.
func (ns *Namespace) world(ctx context.Context) analysis.World {
	m := ns.Manifest
	main, _ := ns.Main(ctx) // a service has none
	w := analysis.World{
		Groups:  []analysis.Group{{Name: PlayerGroup, Place: "players", Main: main}},
		Imports: m.Imports, Unplaced: m.partial, GroupOf: m.GroupOf, IsPublic: m.IsPublic,
		Find: func(path string) string {
			if found, err := ns.files.Find(ctx, path); err == nil {
				return found
			}
			return ""
		},
		Heir: func(path string) string {
			fate, _ := m.FateOf(path)
			return fate.Heir
		},
	}
	w.Prelude = w.Find(EditsFile)
	for _, hosted := range m.Groups {
		group := analysis.Group{Name: hosted.Name, Place: "pinned"}
		if group.Main = w.Find(hosted.Main); hosted.Roaming {
			group.Place = "roaming"
		}
		w.Groups = append(w.Groups, group)
	}
	return w
}
