package diagram

import (
	"fmt"
	"strings"

	"paranode/npl"
)

var dotShapes = [...]string{
	public:  ", peripheries=2",
	library: ", shape=note, style=filled",
	dynamic: ", shape=ellipse, style=dashed",
	missing: ", shape=ellipse, color=red, fontcolor=red",
}

// DOT is the graph in Graphviz's language.
func DOT(g npl.Graph) string {
	var out strings.Builder
	out.WriteString(`digraph neurons {
  graph [rankdir=LR, fontname="sans-serif", style="rounded,filled", color=gray70, fillcolor=gray96, labeljust=l];
  node [shape=box, style="rounded,filled", fillcolor=white, fontname="sans-serif", fontsize=11];
  edge [fontname="sans-serif", fontsize=9];
`)
	p := arrange(g)
	for i, c := range p.clusters {
		indent := "  "
		if c.label != "" {
			fmt.Fprintf(&out, "  subgraph cluster%d {\n    label=%s;\n", i, dotText(c.label))
			if indent = "    "; len(c.boxes) == 0 {
				fmt.Fprintf(&out, "    empty%d [shape=point, style=invis];\n", i) // or the frame is not drawn
			}
		}
		for _, b := range c.boxes {
			fmt.Fprintf(&out, "%s%s [label=%s%s];\n", indent, b.id, dotText(b.lines...), dotShapes[b.shape])
		}
		if c.label != "" {
			out.WriteString("  }\n")
		}
	}
	for _, a := range p.arrows {
		style := ""
		if !a.mail {
			style = ", style=dashed"
		}
		fmt.Fprintf(&out, "  %s -> %s [label=%s%s];\n", a.from, a.to, dotText(a.label), style)
	}
	return out.String() + "}"
}

// dotText escapes & too, since Graphviz reads entities even in plain labels.
func dotText(lines ...string) string {
	return `"` + escape(lines, `\n`, func(r rune) string {
		switch r {
		case '"', '\\':
			return `\` + string(r)
		case '&':
			return "&amp;"
		}
		return string(r)
	}) + `"`
}
