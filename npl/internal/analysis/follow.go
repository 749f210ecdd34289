package analysis

import (
	"fmt"
	"slices"

	"paranode/npl/internal/address"
)

// follow reports a file's addresses that lead nowhere, and notes where the others do.
func (l *linker) follow(f *file) {
	l.anywhere.open = l.anywhere.open || f.opaque
	for _, r := range f.found {
		if r.guessed != "" && r.as != Handler && l.defined[r.guessed] {
			continue
		}
		edge := Edge{From: f.path, Kind: r.as, Line: r.line}
		switch {
		case r.fault != "":
			if caught := r.protected && r.as.raises(); !caught && !r.excused {
				l.report(f, r.line, errorIf(r.certain() && !r.unsure), AddressRule, r.fault)
			}
			edge.To, edge.Missing = r.text.String(), true
		case r.dynamic:
			if edge.To, edge.Dynamic = r.text.String(), true; r.as.sends() {
				l.anywhere.add(r.message)
			}
		case r.namespace != "":
			edge.To, edge.Namespace = r.path, r.namespace
			l.foreignCode = l.foreignCode || r.as == Load && r.namespace != builtinNamespace
		}
		if edge.To != "" {
			l.edges = append(l.edges, edge)
		}
		for _, to := range r.files {
			edge.To = to.path
			f.links, l.edges = append(f.links, link{r.reference, to, r.node}), append(l.edges, edge)
			if r.as.sends() {
				to.inbox.add(r.message)
			}
		}
	}
	for _, m := range l.mentionsOf(f) {
		l.edges = append(l.edges, Edge{From: f.path, To: m.file.path, Kind: Mention, Line: m.line})
	}
}

// certain says that nothing suggests that the script is ready for the reference to fail.
func (r *reference) certain() bool { return !r.protected && !r.probing && r.guessed == "" }

// checkAssets looks for each from the running neuron's folder, which for a library's
// function is its caller's.
func (l *linker) checkAssets(f *file) {
	for i := range f.references {
		r := &f.references[i]
		if r.as != Asset || r.excused || r.guessed != "" && l.defined[r.guessed] && l.used[r.guessed] {
			continue
		}
		name, err := l.api.AssetPath(f.path, r.text.head)
		if err == nil && (name == "" || l.Find(name) != "") {
			continue
		}
		roving := r.inFunction && !r.inActivation && address.MayBeRelative(r.text.head) && (len(f.loaders) > 0 || l.untraced[Load])
		if roving && slices.ContainsFunc(f.loaders, func(loader *file) bool {
			name, err := l.api.AssetPath(loader.path, r.text.head)
			return err == nil && l.Find(name) != ""
		}) {
			continue
		}
		if err == nil {
			err = fmt.Errorf("there is no file %.200q: %s", name, l.adviseFile(name, false, "add it or correct the path"))
		}
		l.report(f, r.line, errorIf(r.certain() && !roving), AssetRule, err.Error())
	}
}
