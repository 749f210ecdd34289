package analysis

import (
	"fmt"
	"maps"
	"slices"

	"paranode/npl/internal/declare"
)

// inbox is the fields that are sent somewhere. If it is open, any may be.
type inbox struct {
	fields set
	open   bool
}

func (in *inbox) add(m message) {
	if in.open = in.open || m.open; in.fields == nil && len(m.fields) > 0 {
		in.fields = set{}
	}
	for _, name := range m.fields {
		in.fields[name] = true
	}
}

// checkConditions finds the fields that are waited for in vain.
func (l *linker) checkConditions(f *file) {
	if len(f.conditions) == 0 || f.inbox.open || l.anywhere.open || l.foreignCode || l.Unplaced {
		return
	}
	awaited := set{}
	for _, c := range f.conditions {
		for _, name := range c.fields {
			awaited[name] = true
		}
	}
	for _, c := range f.conditions {
		// A library's function sets a condition of whichever neuron calls it.
		if c.excused || c.inFunction && !c.inActivation && (len(f.loaders) > 0 || l.untraced[Load]) {
			continue
		}
		for _, name := range c.fields {
			if name == "nid" || name == "namespace" || f.inbox.fields[name] || l.anywhere.fields[name] || declares(f.declaration, name) {
				continue
			}
			meant := l.speller.nearest(name, func() []string {
				return slices.DeleteFunc(slices.Sorted(maps.Keys(f.inbox.fields)), func(sent string) bool { return awaited[sent] })
			})
			// Strangers may send a public neuron anything, unless it says otherwise.
			closed := f.declaration != nil && f.declaration.Inputs.Closed
			if !f.public || closed || meant != "" && len(name) >= minGuessable {
				l.report(f, c.line, Warning, ConditionRule, fmt.Sprintf("nothing sends the field %.100q to this neuron, so the condition is never met: %s",
					name, advice(quoted(meant), "send it, or take it out")))
			}
		}
	}
}

func declares(d *declare.Declaration, field string) bool {
	return d != nil && (d.Inputs.Field(field) != nil ||
		slices.ContainsFunc(d.Requests, func(r declare.Request) bool { return r.Inputs.Field(field) != nil }))
}
