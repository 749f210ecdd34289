// Package declare reads what a neuron says of itself with NPL.declare from its
// source, without running it, and checks messages against that. It knows no group.
package declare

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Declaration is one neuron's. It is immutable.
type Declaration struct {
	Line int `json:"line"`
	// Exchange holds for every message.
	Exchange
	// Implements are the IRIs of its interfaces, in order.
	Implements []string `json:"implements,omitempty"`
	// By is the field that names a message's request, if there are Requests.
	By string `json:"by,omitempty"`
	// Requests are in the order of their names. Each has the common fields too,
	// and By among its inputs.
	Requests []Request `json:"requests,omitempty"`

	weight int64
}

// Exchange is a message and its reply.
type Exchange struct {
	About   string `json:"about,omitempty"`
	Means   string `json:"means,omitempty"`
	Inputs  Record `json:"inputs"`
	Outputs Record `json:"outputs"`
}

// Request is one of the things that a neuron can be asked.
type Request struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	Exchange
}

// Record is the named fields of a table.
type Record struct {
	// Fields are in the order of their names.
	Fields []Field `json:"fields,omitempty"`
	// Closed says that it may have no others.
	Closed bool `json:"closed,omitempty"`

	required int
}

// Type is the kind of value that a field holds.
type Type string

// The types.
const (
	Any     Type = "any"
	Boolean Type = "boolean"
	Integer Type = "integer"
	List    Type = "list"
	Number  Type = "number"
	String  Type = "string"
	Table   Type = "table"
)

// Field is a field of a Record, or with no name the items of a list.
type Field struct {
	Name     string `json:"name,omitempty"`
	Line     int    `json:"line"`
	Type     Type   `json:"type"`
	Required bool   `json:"required,omitempty"`
	About    string `json:"about,omitempty"`
	Means    string `json:"means,omitempty"`
	// Min and Max bound a number, the characters of a string or the items of a list.
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
	// Choices are strings or numbers.
	Choices []lua.LValue `json:"choices,omitempty"`
	// Of is a list's items, or nil for any.
	Of *Field `json:"of,omitempty"`
	// Record is a table's fields.
	Record

	chosen map[lua.LValue]bool
}

// Weight is about the bytes that it takes. d may be nil.
func (d *Declaration) Weight() int64 {
	if d == nil {
		return 0
	}
	return d.weight
}

// Field finds a field by its name, or gives nil.
func (r *Record) Field(name string) *Field {
	// By hand, since the library's search would copy each Field that it looks at.
	for low, high := 0, len(r.Fields); low < high; {
		switch middle := (low + high) / 2; cmp.Compare(r.Fields[middle].Name, name) {
		case 0:
			return &r.Fields[middle]
		case -1:
			low = middle + 1
		default:
			high = middle
		}
	}
	return nil
}

// seal sorts and counts the fields, once all are there.
func (r *Record) seal() {
	slices.SortFunc(r.Fields, func(a, b Field) int { return cmp.Compare(a.Name, b.Name) })
	r.required = 0
	for i := range r.Fields {
		if r.Fields[i].Required {
			r.required++
		}
	}
}
