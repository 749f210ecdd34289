package amend

import (
	"maps"
	"slices"
)

// Rename sets the name, which picks the key that publishes the world.
func (m *Manifest) Rename(name string) error {
	return m.change(func(want *meaning) error {
		quoted := m.quote(name, pair{})
		if p, found := m.find("name"); found {
			m.replace(p.value, quoted)
		} else {
			m.insert(0, "name = "+quoted+m.newline)
		}
		want.Name = name
		return nil
	})
}

// Disown takes out every host and gateway, which leaves all to whoever publishes. It
// gives the keys that it has emptied.
func (m *Manifest) Disown() (keys []string, err error) {
	err = m.change(func(want *meaning) error {
		if len(want.gateways) > 0 {
			m.list("gateways").clear()
			keys, want.gateways = append(keys, "gateways"), nil
		}
		for _, name := range slices.Sorted(maps.Keys(want.Groups)) {
			if group := want.Groups[name]; len(group.Hosts) > 0 {
				m.list("groups", name, "hosts").clear()
				group.Hosts = nil
				keys, want.Groups[name] = append(keys, "groups."+m.key(name)+".hosts"), group
			}
		}
		return nil
	})
	return keys, err
}

// clear removes a list, or only its items if a comment would go with it.
func (l list) clear() {
	// The first line has no end of another before it to take along.
	if p := l.pair(); !p.inline && l.lineStart(p.key.from) == 0 || !l.removeKey(p) {
		for i := range slices.Backward(p.items) {
			l.remove(i)
		}
	}
}
