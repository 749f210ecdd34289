package npl

import (
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// graph is what a standard parser has read: the objects of each "subject predicate".
type graph map[string][]string

var triple = regexp.MustCompile(`(?m)^(\S+) (\S+) (.*) \.$`)

func parseTurtle(t *testing.T, text string) graph {
	t.Helper()
	if _, err := exec.LookPath("rapper"); err != nil {
		t.Skip("rapper, of raptor2-utils, is not installed")
	}
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), "rapper", "-q", "-i", "turtle", "-o", "ntriples", "-", "urn:base")
	cmd.Stdin, cmd.Stderr = strings.NewReader(text), &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("rapper: %v\n%s\n%s", err, &complaints, text)
	}
	short := strings.NewReplacer("http://purl.org/dc/terms/", "dcterms:", "urn:paranode:ontology:", "pn:", "http://www.w3.org/ns/shacl#", "sh:",
		"http://www.w3.org/1999/02/22-rdf-syntax-ns#", "rdf:", "http://www.w3.org/2000/01/rdf-schema#", "rdfs:",
		"http://www.w3.org/2001/XMLSchema#", "xsd:", "para://"+thisName, "", "para://"+otherName, "other")
	g := graph{}
	for _, terms := range triple.FindAllStringSubmatch(short.Replace(string(out)), -1) {
		key := terms[1] + " " + strings.Trim(terms[2], "<>")
		g[key] = append(g[key], terms[3])
	}
	return g
}

// follow takes a path of predicates. A step "predicate=object" keeps the nodes that have that.
func (g graph) follow(from, path string) []string {
	nodes := []string{from}
	for step := range strings.FieldsSeq(path) {
		var next []string
		for _, node := range nodes {
			if predicate, object, filters := strings.Cut(step, "="); !filters {
				next = append(next, g[node+" "+step]...)
			} else if slices.Contains(g[node+" "+predicate], object) {
				next = append(next, node)
			}
		}
		nodes = next
	}
	slices.Sort(nodes)
	return nodes
}

func describe(t *testing.T, source files) string {
	t.Helper()
	text, err := source.open(t, thisName).Describe(t.Context(), "", "bafy")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestAStandardParserReadsTheDescription(t *testing.T) {
	source := parseFiles(`
-- server/shop.npl --
NPL.declare{about = "Sells.", implements = {"urn:example:Shop", "https://example.org/Läden#Stall"}, closed = true, requests = {
  buy = {means = "https://schema.org/BuyAction", inputs = {
    count = {type = "integer", required = true, min = 1, means = "https://schema.org/amount"},
    tip = {type = "number", max = 0.5}, pay = {choices = {"cash", "card"}, max = 4},
  }},
  list = {outputs = {wares = {max = 9, of = {fields = {name = "string"}}}}},
}}
-- notes.txt --
-- paranode.toml --
name = "market"
public = ["server/shop.npl"]
imports = {bank = "para://$SHOP", mint = "para://$SHOP"}
[groups.server]
files = ["server/**"]
main = "server/shop.npl"
place = "roaming"
hosts = ["$OTHER"]
`)
	text := describe(t, source)
	if again := describe(t, source); again != text {
		t.Errorf("the second description differs:\n%s", again)
	}
	const (
		shop  = `dcterms:hasPart rdfs:label="server/shop.npl" `
		buy   = shop + `pn:request rdfs:label="buy" `
		field = buy + "pn:inputs sh:property sh:name="
		wares = shop + `pn:request rdfs:label="list" pn:outputs sh:property sh:name="wares" `
	)
	g := parseTurtle(t, text)
	for path, want := range map[string]string{
		"rdf:type": "<pn:Namespace>", "dcterms:title": `"market"`, "pn:release": `"bafy"`, "pn:main": "</main.npl>",
		"dcterms:hasPart": "</main.npl> </server/shop.npl>", `pn:import rdfs:label="bank" pn:namespace`: "<other>",
		"pn:group pn:place": `"player" "roaming"`, "pn:group pn:host": `"` + otherNode + `"`, "pn:group pn:main": "</server/shop.npl>",
		"pn:main pn:public": `"false"^^<xsd:boolean>`, "pn:main pn:runsIn": "<#players>",

		shop + "pn:public":                                    `"true"^^<xsd:boolean>`,
		shop + "pn:runsIn rdfs:label":                         `"server"`,
		shop + "dcterms:description":                          `"Sells."`,
		shop + "pn:implements":                                `<https://example.org/L\u00E4den#Stall> <urn:example:Shop>`,
		shop + "pn:implements rdf:type":                       "<pn:Interface> <pn:Interface>",
		shop + "pn:requestField":                              `"request"`,
		buy + "pn:means":                                      "<https://schema.org/BuyAction>",
		buy + "pn:inputs sh:closed":                           `"true"^^<xsd:boolean>`,
		buy + "pn:inputs sh:property sh:name":                 `"count" "pay" "request" "tip"`,
		field + `"count" sh:datatype`:                         "<xsd:integer>",
		field + `"count" sh:minCount`:                         `"1"^^<xsd:integer>`,
		field + `"count" sh:minInclusive`:                     `"1"^^<xsd:integer>`,
		field + `"count" pn:means`:                            "<https://schema.org/amount>",
		field + `"tip" sh:minCount`:                           "",
		field + `"tip" sh:maxInclusive`:                       `"5e-01"^^<xsd:double>`,
		field + `"pay" sh:maxLength`:                          `"4"^^<xsd:integer>`,
		field + `"pay" sh:in rdf:rest rdf:first`:              `"card"`,
		wares + "pn:maxItems":                                 `"9"^^<xsd:integer>`,
		wares + "sh:property sh:node sh:property sh:datatype": "<xsd:string>",
	} {
		if got := strings.Join(g.follow("<>", path), " "); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestAnyNameOrTextStaysOneTerm(t *testing.T) {
	for _, odd := range []string{`"> . <urn:a> <urn:b> """c`, `back\slash %41 #?&;{}|^` + "`", "tab\tline\nreturn\r\x1b[2J\x7f", "Größe 日本 😀 \u202e\U000e0001"} {
		path := odd + ".npl"
		g := parseTurtle(t, describe(t, files{path: "local s = [==[" + strings.ReplaceAll(odd, "\r", "") + "]==] NPL.declare{about = s, inputs = {[s] = {choices = {s}}}}"}))
		neuron := g.follow("<>", "dcterms:hasPart")
		if link, err := ParseLink("para://" + thisName + strings.Trim(neuron[0], "<>")); !strings.Contains(odd, `\`) && (err != nil || link.Path != path) {
			t.Errorf("the IRI %s leads to %q, %v", neuron, link.Path, err)
		}
		inLua := strings.ReplaceAll(odd, "\r", "")
		for route, want := range map[string]string{
			"rdfs:label": path, "dcterms:description": inLua, "pn:inputs sh:property sh:name": inLua, "pn:inputs sh:property sh:in rdf:first": inLua,
		} {
			if got, err := strconv.Unquote(strings.Join(g.follow(neuron[0], route), " ")); err != nil || got != want {
				t.Errorf("%s: got %q, %v; want %q", route, got, err, want)
			}
		}
	}
	parseTurtle(t, describe(t, files{"a\xff.npl": `NPL.declare{about = "\0\239\191\191", inputs = {n = {type = "integer", min = -0, max = 2e15}}}`}))
}
