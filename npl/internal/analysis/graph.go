package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Graph is the network of a namespace's neurons. All its lists are in order.
type Graph struct {
	Groups  []Group  `json:"groups"`
	Neurons []Neuron `json:"neurons"`
	Imports []Import `json:"imports"`
	Edges   []Edge   `json:"edges"`
}

// Group is files that run together. The players' has the name "".
type Group struct {
	Name string `json:"name"`
	// Place is "players", "pinned" or "roaming".
	Place string `json:"place"`
	Main  string `json:"main,omitempty"`
}

// Neuron is one script.
type Neuron struct {
	Path  string `json:"path"`
	Group string `json:"group"`
	// Kind is "neuron", or for a file that takes no mail "library", "guest" or "behavior".
	Kind       string   `json:"kind"`
	Public     bool     `json:"public"`
	Implements []string `json:"implements,omitempty"`
}

// Import is a short name of the manifest.
type Import struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// Edge is the uses of one kind that a file makes of another. Line is that of the first.
type Edge struct {
	From string `json:"from"`
	// To is a path, "/" for a whole world, or if the edge is Dynamic or Missing the address,
	// with … for what is computed.
	To   string `json:"to"`
	Kind Role   `json:"kind"`
	Line int    `json:"line"`
	// Namespace, unless empty, has the file: an import, a name, a release or "builtin".
	Namespace string `json:"namespace,omitempty"`
	Dynamic   bool   `json:"dynamic,omitempty"`
	Missing   bool   `json:"missing,omitempty"`
}

// IsMail says whether messages go along the edge.
func (e Edge) IsMail() bool { return e.Kind.sends() }

func (l *linker) graph() Graph {
	g := Graph{Groups: l.Groups, Neurons: make([]Neuron, 0, len(l.files)), Imports: []Import{}, Edges: make([]Edge, 0, len(l.edges))}
	for _, f := range l.files {
		n := Neuron{Path: f.path, Group: f.group, Kind: f.kind(), Public: f.public}
		if f.declaration != nil {
			n.Implements = f.declaration.Implements
		}
		g.Neurons = append(g.Neurons, n)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Imports)) {
		g.Imports = append(g.Imports, Import{name, l.Imports[name]})
	}
	slices.SortFunc(l.edges, func(a, b Edge) int {
		if a.From != b.From {
			return strings.Compare(a.From, b.From)
		}
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.To, b.To),
			compareKinds(a.Kind, b.Kind), a.Line-b.Line)
	})
	for i, e := range l.edges {
		if i > 0 {
			last := l.edges[i-1]
			// A mention adds nothing to a use that was followed.
			if last.From == e.From && last.To == e.To && last.Namespace == e.Namespace && (last.Kind == e.Kind || e.Kind == Mention) {
				continue
			}
		}
		g.Edges = append(g.Edges, e)
	}
	return g
}

// compareKinds puts Mention last.
func compareKinds(a, b Role) int {
	switch {
	case a == b:
		return 0
	case a == Mention:
		return 1
	case b == Mention:
		return -1
	}
	return cmp.Compare(a, b)
}

func (f *file) kind() string {
	switch {
	case f.mailed || !f.isUsed():
		return "neuron"
	case f.prelude || len(f.loaders) > 0:
		return "library"
	case f.carried:
		return "behavior"
	}
	return "guest"
}
