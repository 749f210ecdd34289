package declare

import (
	"net/url"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/turtle"
)

// fieldIRI and a field's name make its property in SHACL. Its meaning would not
// do, since two fields may have the same.
const fieldIRI = "urn:paranode:field:"

// eachItem is SHACL's path to the members of a list.
const eachItem turtle.Term = "( [ sh:zeroOrMorePath rdf:rest ] rdf:first )"

var datatypes = map[Type]turtle.Term{String: "xsd:string", Number: "xsd:double", Integer: "xsd:integer", Boolean: "xsd:boolean"}

// Describe adds the declaration to what is said of its neuron, with the prefixes rdf,
// rdfs, xsd, dcterms, sh and pn.
func (d *Declaration) Describe(neuron *turtle.Properties) {
	for _, iri := range d.Implements {
		neuron.Add("pn:implements", turtle.IRI(iri))
	}
	d.describe(neuron)
	neuron.AddText("pn:requestField", d.By)
	for _, q := range d.Requests {
		var request turtle.Properties
		request.Add("a", "pn:Request")
		request.AddText("rdfs:label", q.Name)
		q.describe(&request)
		neuron.Add("pn:request", request.Blank())
	}
}

func (x *Exchange) describe(p *turtle.Properties) {
	p.AddText("dcterms:description", x.About)
	addMeaning(p, x.Means)
	x.Inputs.describe(p, "pn:inputs")
	x.Outputs.describe(p, "pn:outputs")
}

func addMeaning(p *turtle.Properties, iri string) {
	if iri != "" {
		p.Add("pn:means", turtle.IRI(iri))
	}
}

// describe adds the record as a shape, if it asks anything.
func (r *Record) describe(to *turtle.Properties, predicate turtle.Term) {
	if len(r.Fields) == 0 && !r.Closed {
		return
	}
	var shape turtle.Properties
	if shape.Add("a", "sh:NodeShape"); r.Closed {
		shape.Add("sh:closed", "true")
	}
	for _, f := range r.Fields {
		var property turtle.Properties
		property.AddText("sh:name", f.Name)
		if property.Add("sh:path", turtle.IRI(fieldIRI+url.PathEscape(f.Name))); f.Required {
			property.Add("sh:minCount", "1")
		}
		property.Add("sh:maxCount", "1")
		f.describeValue(&property)
		shape.Add("sh:property", property.Blank())
	}
	to.Add(predicate, shape.Blank())
}

func (f *Field) describeValue(p *turtle.Properties) {
	if p.AddText("pn:type", string(f.Type)); datatypes[f.Type] != "" {
		p.Add("sh:datatype", datatypes[f.Type])
	}
	p.AddText("sh:description", f.About)
	addMeaning(p, f.Means)
	var least, most turtle.Term = "sh:minInclusive", "sh:maxInclusive"
	number := turtle.Integer
	switch f.Type {
	case Number:
		number = turtle.Double
	case String:
		least, most = "sh:minLength", "sh:maxLength"
	case List:
		least, most = "pn:minItems", "pn:maxItems"
	}
	if f.Min != nil {
		p.Add(least, number(*f.Min))
	}
	if f.Max != nil {
		p.Add(most, number(*f.Max))
	}
	var choices []turtle.Term
	for _, choice := range f.Choices {
		if n, ok := choice.(lua.LNumber); ok {
			choices = append(choices, number(float64(n)))
		} else {
			choices = append(choices, turtle.Text(choice.String()))
		}
	}
	if choices != nil {
		p.Add("sh:in", turtle.List(choices...))
	}
	if f.Of != nil {
		var items turtle.Properties
		items.Add("sh:path", eachItem)
		f.Of.describeValue(&items)
		p.Add("sh:property", items.Blank())
	}
	f.describe(p, "sh:node")
}
