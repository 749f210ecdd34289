// Package diagram writes a network of neurons for Graphviz and for Mermaid. Names
// appear only in labels, escaped, so that none can be taken for syntax.
package diagram

import (
	"fmt"
	"strings"
	"unicode"

	"paranode/npl"
)

// picture is a graph with a box for each end of an edge.
type picture struct {
	// clusters are the groups and then the other namespaces. The last has no frame.
	clusters []*cluster
	arrows   []arrow
}

type cluster struct {
	label string
	boxes []box
}

type shape int

const (
	neuron shape = iota
	public
	// library is any file that takes no mail.
	library
	dynamic
	missing
)

type box struct {
	id    string
	lines []string
	shape shape
}

type arrow struct {
	from, to, label string
	// mail is false for code that is loaded, and for an address that is only mentioned.
	mail bool
}

func arrange(g npl.Graph) picture {
	var p picture
	groups, namespaces, loose := map[string]*cluster{}, map[string]*cluster{}, &cluster{}
	frame := func(label string) *cluster {
		p.clusters = append(p.clusters, &cluster{label: label})
		return p.clusters[len(p.clusters)-1]
	}
	type key struct {
		namespace, path string
		shape           shape
	}
	ids := map[key]string{}
	add := func(to *cluster, k key, b box) string {
		if ids[k] == "" {
			b.id = fmt.Sprint("n", len(ids))
			ids[k], to.boxes = b.id, append(to.boxes, b)
		}
		return ids[k]
	}
	mains := map[string]bool{}
	for _, group := range g.Groups {
		label := group.Place
		if group.Name != npl.PlayerGroup {
			label = fmt.Sprintf("%s (%s)", group.Name, group.Place)
		}
		groups[group.Name], mains[group.Main] = frame(label), true
	}
	for _, n := range g.Neurons {
		b := box{lines: []string{n.Path}}
		var notes []string
		if mains[n.Path] {
			notes = append(notes, "main")
		}
		if n.Public {
			b.shape, notes = public, append(notes, "public")
		} else if n.Kind != "neuron" {
			b.shape, notes = library, append(notes, n.Kind)
		}
		if len(notes) > 0 {
			b.lines = append(b.lines, strings.Join(notes, ", "))
		}
		b.lines = append(b.lines, n.Implements...)
		add(groups[n.Group], key{path: n.Path}, b)
	}
	for _, imported := range g.Imports {
		namespaces[imported.Name] = frame("@" + imported.Name)
	}
	for _, e := range g.Edges {
		k, to, b := key{namespace: e.Namespace, path: e.To}, loose, box{lines: []string{e.To}}
		switch {
		case e.Dynamic:
			// Two files' computed addresses need not be the same.
			k.namespace, k.shape, b = e.From, dynamic, box{lines: []string{e.To, "computed"}, shape: dynamic}
		case e.Missing:
			k.shape, b = missing, box{lines: []string{e.To, "missing"}, shape: missing}
		case e.Namespace != "":
			if namespaces[e.Namespace] == nil {
				namespaces[e.Namespace] = frame("@" + e.Namespace)
			}
			if to = namespaces[e.Namespace]; e.Kind == "load" {
				b.shape = library
			} else if e.Kind == "portal" {
				b.lines[0] = "the world"
			}
		}
		mail := e.IsMail()
		p.arrows = append(p.arrows, arrow{ids[key{path: e.From}], add(to, k, b), string(e.Kind), mail})
	}
	p.clusters = append(p.clusters, loose)
	return p
}

// escape joins lines with a break, after spelling each character as spell says. What is no
// text, such as a control character, becomes U+FFFD.
func escape(lines []string, lineBreak string, spell func(rune) string) string {
	var text strings.Builder
	for i, line := range lines {
		if i > 0 {
			text.WriteString(lineBreak)
		}
		for _, r := range line {
			if !unicode.IsGraphic(r) {
				r = unicode.ReplacementChar
			}
			text.WriteString(spell(r))
		}
	}
	return text.String()
}
