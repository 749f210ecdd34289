package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"paranode/npl/internal/address"
)

// World is a namespace as the runtime sees it.
type World struct {
	// Paths are all its files, and Scripts the neurons among them.
	Paths   []string
	Scripts map[string]*Script
	// Groups has the players' first, whose name is "".
	Groups []Group
	// Prelude is the script that every group loads first, if there is one.
	Prelude string
	// Imports gives the namespace for each short name.
	Imports map[string]string
	// Unplaced says that the manifest could not be read, so that it is not known what
	// is public or imported.
	Unplaced bool

	GroupOf  func(path string) string
	IsPublic func(path string) bool
	// Find gives a file's path as it is stored, or "".
	Find func(path string) string
	// Heir gives the path that takes a gone neuron's mail, or "".
	Heir func(path string) string
	// Builtin gives the scripts of a built-in library.
	Builtin func(name string) []*Script
}

// players is the name of their group.
const players = ""

// file is a script in its world.
type file struct {
	*Script
	// facts are those of the way that it runs.
	*facts
	path, group string
	public      bool
	found       []resolved
	links       []link
	// loaders are the files that load it.
	loaders []*file
	// How others use it. One that is main, or public, counts as mailed.
	mailed, guest, carried, mentioned, prelude bool
	// runsIn has the groups that run its code.
	runsIn []string
	inbox  inbox
}

// link is a reference that has led to a file of the namespace.
type link struct {
	*reference
	to *file
	// node says that the address has a nid.
	node bool
}

func (f *file) isUsed() bool {
	return f.mailed || f.prelude || f.guest || f.carried || len(f.loaders) > 0
}

// sandboxed says that it only ever runs in a VM of its own.
func (f *file) sandboxed() bool { return (f.guest || f.carried) && !f.mailed && len(f.loaders) == 0 }

type linker struct {
	World
	api    *API
	files  []*file
	byPath map[string]*file
	// untraced has the roles for which some address is not known.
	untraced map[Role]bool
	// anywhere is what may be sent to any neuron.
	anywhere inbox
	// foreignCode says that a library of another namespace is loaded.
	foreignCode bool
	// defined and used are those of all files, and usedByPlayers of those that players run.
	defined, used, usedByPlayers set

	tiles    map[string][]*file
	speller  speller
	findings []Finding
	edges    []Edge
}

// Link checks the scripts against each other. The findings are in order of path and line.
func Link(api *API, w World) ([]Finding, Graph) {
	l := &linker{World: w, api: api, byPath: make(map[string]*file, len(w.Scripts)), untraced: map[Role]bool{},
		tiles: map[string][]*file{}, defined: set{}, used: set{}, usedByPlayers: set{}}
	for _, path := range w.Paths {
		if s := w.Scripts[path]; s != nil {
			f := &file{Script: s, facts: s.asNeuron, path: path, group: w.GroupOf(path), public: w.IsPublic(path)}
			f.mailed = f.public
			l.files, l.byPath[path] = append(l.files, f), f
		}
	}
	for _, group := range w.Groups {
		if main := l.byPath[group.Main]; main != nil {
			main.mailed = true
			main.inbox.add(message{fields: []string{"reason"}})
		}
	}
	if prelude := l.byPath[w.Prelude]; prelude != nil {
		prelude.prelude = true
	}
	l.cast()
	for _, f := range l.files {
		l.follow(f)
	}
	l.spread()
	for _, f := range l.files {
		l.checkDoubts(f)
		l.checkLinks(f)
		l.checkAssets(f)
		l.checkConditions(f)
	}
	Sort(l.findings)
	return slices.Compact(l.findings), l.graph()
}

// Sort puts findings in order of path and line.
func Sort(findings []Finding) {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Message, b.Message))
	})
}

// cast works out how each file is used, which decides what its globals mean.
func (l *linker) cast() {
	builtins := set{}
	for _, f := range l.files {
		if f.unread {
			l.untraced[Load], l.untraced[Guest] = true, true
		}
		for i := range f.references {
			r := &f.references[i]
			if r.as == Asset {
				continue
			}
			found := l.resolve(f, r)
			l.untraced[r.as] = l.untraced[r.as] || found.dynamic
			if found.namespace == builtinNamespace && found.fault == "" && !builtins[found.path] {
				builtins[found.path] = true
				for _, part := range l.Builtin(found.path) {
					l.learn(part.asNeuron)
				}
			}
			for _, to := range found.files {
				switch r.as {
				case Load:
					to.loaders = append(to.loaders, f)
				case Guest:
					to.guest = true
				case Behavior:
					to.carried = true
				default:
					to.mailed = true
				}
			}
			f.found = append(f.found, resolved{r, found})
		}
		for _, to := range l.mentionsOf(f) {
			to.file.mentioned = true
		}
		l.learn(f.facts)
	}
	for _, f := range l.files {
		if !f.isUsed() {
			// Nothing says what it is, but it may be what a computed address names.
			f.carried = f.wantsSelf && !f.listens
			f.guest = !f.carried && !f.listens && l.untraced[Guest] && f.mentioned
		}
		if f.sandboxed() && f.guest {
			f.facts, f.found = &facts{}, nil
		} else if f.sandboxed() {
			f.facts, f.found = f.behavior(l.api), nil
		}
	}
}

// learn notes the names of fields that some code of the world has, which are then no slips.
func (l *linker) learn(f *facts) {
	maps.Copy(l.defined, f.defined)
	maps.Copy(l.used, f.used)
}

type mention struct {
	file *file
	line int
}

func (l *linker) mentionsOf(f *file) (all []mention) {
	for text, line := range f.mentions {
		// A nid that is computed comes before such a colon.
		path, _ := address.Clean(f.path, strings.TrimPrefix(text, ":"))
		if to := l.byPath[l.Find(path)]; to != nil {
			all = append(all, mention{to, line})
		}
	}
	return all
}

// spread finds the groups that run each file's code: its own if it takes mail or nothing
// loads it, and those of its loaders.
func (l *linker) spread() {
	for _, root := range l.files {
		if root.sandboxed() || !root.mailed && len(root.loaders) > 0 {
			continue
		}
		for next := []*file{root}; len(next) > 0; {
			f := next[len(next)-1]
			if next = next[:len(next)-1]; slices.Contains(f.runsIn, root.group) {
				continue
			}
			f.runsIn = append(f.runsIn, root.group)
			for _, k := range f.links {
				if k.as == Load {
					next = append(next, k.to)
				}
			}
		}
	}
	for _, f := range l.files {
		if slices.Contains(f.runsIn, players) {
			for name := range f.used {
				l.usedByPlayers[name] = true
			}
		}
	}
}

func (l *linker) report(f *file, line int, severity Severity, rule Rule, message string) {
	l.add(f, Finding{Line: line, Severity: severity, Rule: rule, Message: message})
}

func (l *linker) add(f *file, found Finding) {
	if found.Path = f.path; !f.silenced[found.Line] {
		l.findings = append(l.findings, found)
	}
}

func (l *linker) checkDoubts(f *file) {
	if f.fault != nil {
		fault := *f.fault
		fault.Path = f.path
		l.findings = append(l.findings, fault)
	}
	// One that nothing is seen to use may be a guest, here or in another namespace.
	unsure := !f.isUsed() && !f.listens
	for _, d := range f.doubts {
		guessed := d.unlessDefined != "" || d.unlessUsed != ""
		if guessed && (l.foreignCode || l.defined[d.unlessDefined] || l.used[d.unlessUsed]) || d.ifNeuron && (unsure || f.guest) {
			continue
		}
		l.report(f, d.Line, errorIf(d.IsError() && (!unsure || !l.untraced[Guest])), d.Rule, d.Message)
	}
}
