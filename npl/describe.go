package npl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"paranode/npl/internal/turtle"
)

// maxDescription holds some 200,000 fields. Shared definitions can make a description
// far larger than its source.
const maxDescription = 64 << 20

// vocabularies are the prefixes of a description. Ours is a URN, which needs no domain.
var vocabularies = [][2]string{
	{"dcterms", "http://purl.org/dc/terms/"},
	{"pn", "urn:paranode:ontology:"},
	{"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"},
	{"rdfs", "http://www.w3.org/2000/01/rdf-schema#"},
	{"sh", "http://www.w3.org/ns/shacl#"},
	{"xsd", "http://www.w3.org/2001/XMLSchema#"},
}

// description is a namespace on its way to being Turtle.
type description struct {
	turtle.Document
	ns *Namespace
	// base is the namespace's IRI.
	base string
}

// Describe gives the namespace as RDF Turtle: its groups, its neurons and what they declare.
// title serves if the manifest has no name, and release, unless empty, is the CID that was
// read. The Files must have a method Paths. Mistakes in declarations are Faults.
func (ns *Namespace) Describe(ctx context.Context, title, release string) (string, error) {
	paths, err := ns.scripts(ctx)
	if err != nil {
		return "", err
	}
	title = cmp.Or(ns.Manifest.Name, title)
	d := &description{ns: ns, base: Link{Namespace: ns.ID}.String()}
	if ns.ID == "" {
		d.base = "urn:paranode:folder:" + url.PathEscape(title)
	}
	for _, v := range vocabularies {
		d.Prefix(v[0], v[1])
	}
	d.namespace(ctx, title, release, paths)
	d.groups(ctx)
	var faults []error
	interfaces := map[string]bool{}
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		declared, err := ns.declarationOf(ctx, path)
		if d.neuron(path, declared); err != nil {
			faults = append(faults, err)
		} else if declared != nil {
			for _, iri := range declared.Implements {
				interfaces[iri] = true
			}
		}
		if d.Len() > maxDescription {
			return "", fmt.Errorf("the description is larger than the limit of %d MiB: declare less", maxDescription>>20)
		}
	}
	for _, iri := range slices.Sorted(maps.Keys(interfaces)) {
		var p turtle.Properties
		p.Add("a", "pn:Interface")
		d.Say(turtle.IRI(iri), p)
	}
	if faults != nil {
		return "", errors.Join(faults...)
	}
	return d.String(), nil
}

// neuronIRI is the neuron's link, if the namespace has one.
func (d *description) neuronIRI(path string) turtle.Term {
	return turtle.IRI(d.base + strings.TrimPrefix(Link{Path: path}.String(), Link{}.String()))
}

func (d *description) groupIRI(name string) turtle.Term {
	if name == PlayerGroup {
		return turtle.IRI(d.base + "#players")
	}
	return turtle.IRI(d.base + "#groups/" + url.PathEscape(name))
}

func (d *description) namespace(ctx context.Context, title, release string, paths []string) {
	m := d.ns.Manifest
	var p turtle.Properties
	p.Add("a", "pn:Namespace")
	p.AddText("dcterms:title", title)
	p.AddText("dcterms:identifier", d.ns.ID)
	p.AddText("pn:release", release)
	if main, err := d.ns.Main(ctx); err == nil {
		p.Add("pn:main", d.neuronIRI(main))
	}
	for _, short := range slices.Sorted(maps.Keys(m.Imports)) {
		other := turtle.IRI(Link{Namespace: m.Imports[short]}.String())
		var named turtle.Properties
		named.Add("a", "pn:Import")
		named.AddText("rdfs:label", short)
		named.Add("pn:namespace", other)
		p.Add("pn:import", named.Blank())
		p.Add("dcterms:requires", other)
	}
	p.Add("pn:group", d.groupIRI(PlayerGroup))
	for _, group := range m.Groups {
		p.Add("pn:group", d.groupIRI(group.Name))
	}
	for _, path := range paths {
		p.Add("dcterms:hasPart", d.neuronIRI(path))
	}
	d.Say(turtle.IRI(d.base), p)
}

func (d *description) groups(ctx context.Context) {
	var players turtle.Properties
	players.Add("a", "pn:Group")
	players.AddText("pn:place", "player")
	d.Say(d.groupIRI(PlayerGroup), players)
	for _, group := range d.ns.Manifest.Groups {
		var p turtle.Properties
		p.Add("a", "pn:Group")
		p.AddText("rdfs:label", group.Name)
		place := "pinned"
		if group.Roaming {
			place = "roaming"
		}
		p.AddText("pn:place", place)
		p.Add("pn:durable", turtle.Bool(group.Durable))
		for _, host := range group.Hosts {
			p.AddText("pn:host", host)
		}
		if main, err := d.ns.Script(ctx, group.Main); err == nil {
			p.Add("pn:main", d.neuronIRI(main))
		}
		d.Say(d.groupIRI(group.Name), p)
	}
}

func (d *description) neuron(path string, declared *declaration) {
	var p turtle.Properties
	p.Add("a", "pn:Neuron")
	p.AddText("rdfs:label", path)
	p.Add("pn:runsIn", d.groupIRI(d.ns.Manifest.GroupOf(path)))
	if p.Add("pn:public", turtle.Bool(d.ns.Manifest.IsPublic(path))); declared != nil {
		declared.Describe(&p)
	}
	d.Say(d.neuronIRI(path), p)
}
