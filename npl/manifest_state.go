package npl

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"paranode/npl/internal/address"
)

// What the table state may say of a neuron, other than its heir.
const (
	fateDrop = "drop"
	fateKeep = "keep"
)

// FateOf finds what the table state says of a neuron. An exact spelling comes first.
func (m *Manifest) FateOf(path string) (Fate, bool) {
	i := slices.IndexFunc(m.Fates, func(f Fate) bool { return f.Neuron == path })
	if folded := fold(path); i < 0 {
		i = slices.IndexFunc(m.Fates, func(f Fate) bool { return fold(f.Neuron) == folded })
	}
	if i < 0 {
		return Fate{}, false
	}
	return m.Fates[i], true
}

func (m *Manifest) readFates(table map[string]string) error {
	if len(table) > maxFates {
		return m.fault("state", "state has more than %d lines: remove those that every host has carried out", maxFates)
	}
	written := map[string]Fate{}
	var faults []error
	for _, text := range slices.Sorted(maps.Keys(table)) {
		key := "state." + text
		fate, err := m.readFate(key, text, strings.TrimSpace(table[text]))
		if _, twice := written[fate.Neuron]; twice && err == nil {
			err = m.fault(key, "state has two lines for %s: remove one", fate.Neuron)
		}
		if err != nil {
			faults = append(faults, err)
			continue
		}
		fate.Line = cmp.Or(m.lines[key], m.lines["state"], 1)
		written[fate.Neuron], m.Fates = fate, append(m.Fates, fate)
	}
	// A neuron that was renamed twice goes straight to its last name, so that a node
	// which has skipped a release ends up with the same.
	for i := range m.Fates {
		fate := &m.Fates[i]
		for steps := 0; written[fate.Heir].Neuron != ""; steps++ {
			if steps == len(written) {
				circle := manifestFault(fate.Line, "state: the heirs of %s lead in a circle: remove the line of the neuron that exists", fate.Neuron)
				m.Fates = nil
				return errors.Join(append(faults, circle)...)
			}
			next := written[fate.Heir]
			fate.Heir, fate.Drop = next.Heir, next.Drop
		}
	}
	return errors.Join(faults...)
}

func (m *Manifest) readFate(key, neuron, value string) (fate Fate, err error) {
	if fate.Neuron, err = address.Clean("", neuron); err != nil {
		return fate, m.fault(key, "state: %v", err)
	}
	if !address.IsScript(fate.Neuron) || strings.Contains(fate.Neuron, "*") {
		return fate, m.fault(key, "state: %.200q is no neuron: name one .npl or .lua file on each line", neuron)
	}
	if fate.Drop = strings.EqualFold(value, fateDrop); fate.Drop || strings.EqualFold(value, fateKeep) {
		return fate, nil
	}
	if fate.Heir, err = address.Clean("", value); err != nil {
		return fate, m.fault(key, "state: %v", err)
	}
	if !address.IsScript(fate.Heir) {
		return fate, m.fault(key, "state: %s is given %.200q: it must be the neuron's new path, %q or %q", fate.Neuron, value, fateDrop, fateKeep)
	}
	return fate, nil
}

// checkFates finds the lines of state that disagree with the files.
func (ns *Namespace) checkFates(ctx context.Context, paths []string) (faults []error) {
	m := ns.Manifest
	for _, fate := range m.Fates {
		if fate.Heir == "" {
			continue
		}
		heir, err := ns.Script(ctx, fate.Heir)
		if err != nil {
			faults = append(faults, manifestFault(fate.Line, "state: the heir of %s: %v: %s", fate.Neuron, err, adviseScript(fate.Heir, paths)))
		} else if old, err := ns.Script(ctx, fate.Neuron); err == nil && (old != heir || old == fate.Neuron) {
			faults = append(faults, manifestFault(fate.Line, "state: %s still exists, so it cannot have an heir: delete the file or this line", old))
		}
	}
	return faults
}

// bareFate reports whether a line is in the table state and has no quotes round its
// key, which TOML then splits at the dot.
func (m *Manifest) bareFate(data []byte, line int) bool {
	lines := bytes.Split(data, []byte("\n"))
	header := m.lines["state"]
	if header == 0 || line <= header || line > len(lines) {
		return false
	}
	opens := func(text []byte, marks string) bool { return bytes.IndexAny(bytes.TrimSpace(text), marks) == 0 }
	return !opens(lines[line-1], `"'“‘`) && !slices.ContainsFunc(lines[header:line], func(text []byte) bool { return opens(text, "[") })
}
