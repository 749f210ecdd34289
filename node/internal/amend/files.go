package amend

import (
	"fmt"
	"slices"
	"strings"

	"paranode/npl"
)

// Assign puts a neuron in a group, which is added if it is new, or with npl.PlayerGroup in none.
func (m *Manifest) Assign(path, group string) error {
	return m.change(func(want *meaning) error {
		neuron, known := want.neurons[path]
		if !known {
			return fmt.Errorf("there is no neuron %q", path)
		}
		left := slices.DeleteFunc(neuron.groups, func(name string) bool { return name == group })
		touched := left
		if neuron.groups = nil; group != npl.PlayerGroup {
			if _, known := want.Groups[group]; !known {
				m.addGroup(group)
				want.Groups[group] = groupMeaning{}
			}
			neuron.groups, touched = []string{group}, append(touched, group)
		}
		want.neurons[path] = neuron
		for _, name := range touched {
			if err := m.settle(name, path, want); err != nil {
				return err
			}
		}
		// One that hands a neuron to another hosted group must run on, to pass on its state.
		for _, name := range left {
			if before := m.text; group == npl.PlayerGroup {
				if m.removeGroup(name); m.text != before {
					delete(want.Groups, name)
				}
			}
		}
		return nil
	})
}

// settle mends a group's files for a path, and then for any others that its entry caught,
// as one with a star in its name does.
func (m *Manifest) settle(name, path string, want *meaning) error {
	group, err := m.group(name)
	for _, path := range append([]string{path}, m.scripts...) {
		if in := slices.Contains(want.neurons[path].groups, name); err == nil && group.Has(path) != in {
			m.mend(name, path, in)
			group, err = m.group(name)
		}
	}
	return err
}

func (m *Manifest) group(name string) (npl.HostedGroup, error) {
	parsed, err := parse([]byte(m.text))
	if err != nil {
		return npl.HostedGroup{}, fmt.Errorf("%s would not be valid: %w", npl.ManifestFile, err)
	}
	at := slices.IndexFunc(parsed.Groups, func(g npl.HostedGroup) bool { return g.Name == name })
	if _, found := m.find("groups", name, "files"); at < 0 || !found {
		return npl.HostedGroup{}, fmt.Errorf("%s: %w", npl.ManifestFile, errUnusual)
	}
	return parsed.Groups[at], nil
}

// mend puts a path in or out of a group. It takes away an entry if that is enough, and
// otherwise adds one. An entry with a comment is negated instead, so the two stay together.
func (m *Manifest) mend(name, path string, in bool) {
	files := m.list("groups", name, "files")
	done := func() bool {
		group, err := m.group(name)
		return err == nil && group.Has(path) == in
	}
	for index, text := range slices.Backward(files.texts()) {
		if isExclusion(text) != in || !npl.SamePath(strings.TrimPrefix(text, exclusion), path) {
			continue
		}
		before := m.text
		if !files.remarked(index) {
			if files.remove(index); done() {
				return
			}
			m.text = before
		}
		if files.set(index, negate(text)); done() {
			return
		}
		m.text = before
		break
	}
	entry := path
	if isExclusion(path) {
		entry = "./" + path
	}
	if texts := files.texts(); in {
		files.add(place(texts, entry), entry)
	} else {
		files.add(len(texts), negate(entry))
	}
}

const exclusion = "!"

func isExclusion(entry string) bool { return strings.HasPrefix(entry, exclusion) }

func negate(entry string) string {
	if rest, ok := strings.CutPrefix(entry, exclusion); ok {
		return rest
	}
	return exclusion + entry
}
