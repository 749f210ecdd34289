package diagram

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"paranode/npl"
)

var mermaidShapes = [...]string{
	neuron:  "(%s)",
	public:  "[[%s]]",
	library: "[/%s/]",
	dynamic: "([%s]):::computed",
	missing: "([%s]):::missing",
}

// Mermaid is the graph as a flowchart.
func Mermaid(g npl.Graph) string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	p := arrange(g)
	for i, c := range p.clusters {
		indent := "  "
		if c.label != "" {
			fmt.Fprintf(&out, "  subgraph g%d [%s]\n", i, mermaidText(c.label))
			indent = "    "
		}
		for _, b := range c.boxes {
			fmt.Fprintf(&out, "%s%s"+mermaidShapes[b.shape]+"\n", indent, b.id, mermaidText(b.lines...))
		}
		if c.label != "" {
			out.WriteString("  end\n")
		}
	}
	for _, a := range p.arrows {
		line := "-.->"
		if a.mail {
			line = "-->"
		}
		fmt.Fprintf(&out, "  %s %s|%s| %s\n", a.from, line, a.label, a.to)
	}
	return out.String() + "  classDef computed stroke-dasharray: 4 4\n  classDef missing stroke: red, color: red"
}

// Even in quotes, Mermaid takes a line with "direction TB" for that statement, and Markdown
// takes "1. " for a list.
var mermaidPhrase = regexp.MustCompile(`(direction|\d[.)]) `)

// mermaidText leaves as they are only the characters that mean nothing to Mermaid,
// Markdown or HTML.
func mermaidText(lines ...string) string {
	text := escape(lines, "<br>", func(r rune) string {
		if unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) || strings.ContainsRune(" ./,()…", r) {
			return string(r)
		}
		return fmt.Sprintf("#%d;", r)
	})
	// $$ starts a formula and fa:fa- an icon, however they are spelt, unless a word joiner parts them.
	text = strings.NewReplacer("#36;", "#36;#8288;", "#58;fa", "#58;#8288;fa").Replace(text)
	return `"` + mermaidPhrase.ReplaceAllString(text, "$1#32;") + `"`
}
