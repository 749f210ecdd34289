package diagram

import (
	"encoding/json"
	"encoding/xml"
	"html"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paranode/npl"
)

var oddNames = []string{`a "b" -> c; }.npl`, `back\N\.npl`, `<b>&amp;#35;</b>.npl`, "`*x*` %%{init}%% [end].npl", "Сервер/門.npl"}

// oddGraph has each name as a neuron, a group, an import and a missing address.
func oddGraph(t *testing.T) (g npl.Graph) {
	for _, name := range oddNames {
		q, _ := json.Marshal(name)
		var part npl.Graph
		if err := json.Unmarshal([]byte(strings.ReplaceAll(`{"groups": [{"name": Q, "place": "pinned"}], "imports": [{"name": Q}],
			"neurons": [{"path": Q, "group": Q, "kind": "neuron"}],
			"edges": [{"from": Q, "to": Q, "kind": "ask"}, {"from": Q, "to": Q, "kind": "load", "missing": true}]}`, "Q", string(q))), &part); err != nil {
			t.Fatal(err)
		}
		g.Groups, g.Imports = append(g.Groups, part.Groups...), append(g.Imports, part.Imports...)
		g.Neurons, g.Edges = append(g.Neurons, part.Neurons...), append(g.Edges, part.Edges...)
	}
	return g
}

func expectOddNames(t *testing.T, shown []string) {
	var want []string
	for _, name := range oddNames {
		want = append(want, name+" (pinned)", name, "@"+name, name, "missing", "ask", "load")
	}
	slices.Sort(want)
	if slices.Sort(shown); !slices.Equal(shown, want) {
		t.Errorf("got  %q\nwant %q", shown, want)
	}
}

func TestGraphvizShowsNamesAsTheyAre(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	dot := exec.CommandContext(t.Context(), "dot", "-Tsvg")
	dot.Stdin = strings.NewReader(DOT(oddGraph(t)))
	out, err := dot.Output()
	var svg struct {
		Texts []string `xml:"g>g>text"`
	}
	if err == nil {
		err = xml.Unmarshal(out, &svg)
	}
	if err != nil {
		t.Fatal(err)
	}
	expectOddNames(t, svg.Texts)
}

func TestMermaidHasNamesOnlyAsEntitiesInQuotes(t *testing.T) {
	var shown []string
	entity, plain := regexp.MustCompile(`#\d+;`), regexp.MustCompile(`^(#\d+;|[\pL\d ./,()])*$`)
	for _, m := range regexp.MustCompile(`"([^"]*)"|\|(\w+)\|`).FindAllStringSubmatch(Mermaid(oddGraph(t)), -1) {
		for line := range strings.SplitSeq(m[1]+m[2], "<br>") {
			if !plain.MatchString(line) {
				t.Errorf("%q has syntax in it", line)
			}
			shown = append(shown, entity.ReplaceAllStringFunc(line, func(code string) string { return html.UnescapeString("&" + code) }))
		}
	}
	expectOddNames(t, shown)
}

func TestMermaidTakesNoNameForAStatementAListAFormulaOrAnIcon(t *testing.T) {
	for name, want := range map[string]string{
		"direction TB":      "direction#32;TB",
		"direction\u00a0TB": "direction#160;TB",
		"1. intro":          "1.#32;intro",
		"fa:fa-x":           "fa#58;#8288;fa#45;x",
		"$$x":               "#36;#8288;#36;#8288;x",
	} {
		if got := mermaidText(name); got != `"`+want+`"` {
			t.Errorf("%q is written %s, want %s", name, got, want)
		}
	}
}
