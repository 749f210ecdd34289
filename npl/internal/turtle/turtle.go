// Package turtle writes RDF in the Turtle syntax. Whatever text it is given stays
// one term, and the same graph gives the same bytes.
package turtle

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Term is an IRI, a literal or a blank node, as it is written. A constant such as
// "rdfs:label" is one; anything else must come from this package.
type Term string

// IRI is an absolute one. What Turtle does not allow in it is percent-encoded.
func IRI(text string) Term {
	var b strings.Builder
	for _, r := range text {
		if r != ' ' && unicode.IsPrint(r) && !strings.ContainsRune("<>\"{}|^`\\", r) {
			b.WriteRune(r)
			continue
		}
		for _, c := range []byte(string(r)) {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return Term("<" + b.String() + ">")
}

// Text is a string. What an xsd:string cannot hold becomes U+FFFD.
func Text(text string) Term {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case r == 0, r == 0xfffe, r == 0xffff:
			b.WriteRune(unicode.ReplacementChar)
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			fmt.Fprintf(&b, `\U%08X`, r)
		}
	}
	return Term(`"` + b.String() + `"`)
}

// Integer is an xsd:integer, of a whole number.
func Integer(n float64) Term { return Term(strconv.FormatFloat(math.Trunc(n), 'f', 0, 64)) }

// Double is an xsd:double, of a finite number.
func Double(n float64) Term { return Term(strconv.FormatFloat(n, 'e', -1, 64)) }

// Bool is an xsd:boolean.
func Bool(b bool) Term { return Term(strconv.FormatBool(b)) }

// List is a collection.
func List(items ...Term) Term {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = string(item)
	}
	return Term("( " + strings.Join(list, " ") + " )")
}

// Properties are what is said of one subject.
type Properties []string

// Add says a predicate of each of the objects.
func (p *Properties) Add(predicate Term, objects ...Term) {
	for _, object := range objects {
		*p = append(*p, indent+string(predicate)+" "+strings.ReplaceAll(string(object), "\n", "\n"+indent))
	}
}

// AddText is Add for a string, unless that is empty.
func (p *Properties) AddText(predicate Term, text string) {
	if text != "" {
		p.Add(predicate, Text(text))
	}
}

const indent = "  "

// Blank is a node with those properties and no name.
func (p Properties) Blank() Term { return Term("[\n" + strings.Join(p, " ;\n") + "\n]") }

// Document is a graph that is being written.
type Document struct{ text strings.Builder }

// Prefix lets terms start with "name:". All must come before the first subject.
func (d *Document) Prefix(name, iri string) {
	fmt.Fprintf(&d.text, "@prefix %s: %s .\n", name, IRI(iri))
}

// Say writes what is known of a subject, which must be something.
func (d *Document) Say(subject Term, p Properties) {
	fmt.Fprintf(&d.text, "\n%s\n%s .\n", subject, strings.Join(p, " ;\n"))
}

// Len is the bytes so far.
func (d *Document) Len() int { return d.text.Len() }

func (d *Document) String() string { return d.text.String() }
