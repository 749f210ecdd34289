package amend

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"paranode/npl"
)

// Manifest is one that is being edited. After an error it must be thrown away.
type Manifest struct {
	*document
	scripts []string
}

// Open takes a manifest, which is empty if there is none, and the paths of all its neurons.
func Open(data []byte, scripts []string) (*Manifest, error) {
	if _, err := parse(data); err != nil {
		return nil, err
	}
	d, err := decode(data)
	return &Manifest{d, scripts}, err
}

// Bytes gives the file, encoded as it came.
func (m *Manifest) Bytes() ([]byte, error) { return m.encode() }

// Text gives it as plain UTF-8.
func (m *Manifest) Text() string { return m.text }

// onlyManifest is a namespace with no other file.
type onlyManifest []byte

func (onlyManifest) Find(context.Context, string) (string, error) { return "", fs.ErrNotExist }

func (data onlyManifest) ReadFile(context.Context, string, int64) ([]byte, error) { return data, nil }

func parse(data []byte) (*npl.Manifest, error) {
	ns, err := npl.OpenNamespace(context.Background(), "", onlyManifest(data))
	if err != nil {
		return nil, err
	}
	return ns.Manifest, nil
}

// meaning is all that a manifest says, with its patterns worked out.
type meaning struct {
	Format     int
	Name, Main string
	Imports    map[string]string
	State      map[string]string
	Groups     map[string]groupMeaning
	gateways   []string
	neurons    map[string]neuronMeaning
}

type groupMeaning struct {
	Main, Place string
	Hosts       []string
	Durable     bool
}

type neuronMeaning struct {
	// groups are all whose files name it, which in a sound manifest is at most one.
	groups []string
	public bool
}

func (m *Manifest) meaning() (meaning, error) {
	said := meaning{Groups: map[string]groupMeaning{}, neurons: map[string]neuronMeaning{}}
	parsed, err := parse([]byte(m.text))
	if err == nil {
		err = toml.Unmarshal([]byte(m.text), &said)
	}
	if err != nil {
		return said, err
	}
	said.gateways = parsed.Gateways
	for _, group := range parsed.Groups {
		known := said.Groups[group.Name]
		known.Hosts = group.Hosts
		said.Groups[group.Name] = known
	}
	for _, path := range m.scripts {
		neuron := neuronMeaning{public: parsed.IsPublic(path)}
		for _, group := range parsed.Groups {
			if group.Has(path) {
				neuron.groups = append(neuron.groups, group.Name)
			}
		}
		said.neurons[path] = neuron
	}
	return said, nil
}

// change has edit alter the text and its meaning alike, and checks that they agree.
func (m *Manifest) change(edit func(want *meaning) error) error {
	want, err := m.meaning()
	if err == nil {
		err = edit(&want)
	}
	if err != nil {
		return err
	}
	got, err := m.meaning()
	if err != nil {
		return fmt.Errorf("%s would not be valid: %w", npl.ManifestFile, err)
	}
	for _, path := range slices.Sorted(maps.Keys(want.neurons)) {
		if !reflect.DeepEqual(got.neurons[path], want.neurons[path]) {
			return fmt.Errorf("%s cannot tell %s from a file with a like name: rename one of them", npl.ManifestFile, path)
		}
	}
	if !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%s: %w", npl.ManifestFile, errUnusual)
	}
	return nil
}

// MakePublic lets anyone activate a neuron.
func (m *Manifest) MakePublic(path string) error {
	return m.change(func(want *meaning) error {
		neuron := want.neurons[path]
		if neuron.public {
			return nil
		}
		if _, found := m.find("public"); !found {
			m.addTop("public")
		}
		public := m.list("public")
		public.add(place(public.texts(), path), path)
		neuron.public = true
		want.neurons[path] = neuron
		return nil
	})
}

// Prefer makes a node a pinned group's host, or the first of a roaming group's. publisher
// is the node that hosts a group which names none.
func (m *Manifest) Prefer(group, node, publisher string) error {
	return m.change(func(want *meaning) error {
		said, known := want.Groups[group]
		files, found := m.find("groups", group, "files")
		if !known || !found {
			return fmt.Errorf("%s has no group %q", npl.ManifestFile, group)
		}
		hosts, roaming := m.list("groups", group, "hosts"), strings.EqualFold(said.Place, "roaming")
		if len(said.Hosts) == 0 && node == publisher || slices.Index(said.Hosts, node) == 0 {
			return nil
		}
		if _, found := m.find(hosts.path...); !found {
			m.addBeside(files, "hosts")
		}
		if len(said.Hosts) == 0 && roaming {
			hosts.add(0, publisher)
			said.Hosts = []string{publisher}
		}
		switch at := slices.Index(said.Hosts, node); {
		case at >= 0:
			hosts.promote(at)
			said.Hosts = slices.Insert(slices.Delete(said.Hosts, at, at+1), 0, node)
		case roaming || len(said.Hosts) == 0:
			hosts.add(0, node)
			said.Hosts = slices.Insert(said.Hosts, 0, node)
		case node == publisher && m.removeKey(hosts.pair()):
			said.Hosts = nil
		default:
			hosts.set(0, node)
			said.Hosts = []string{node}
		}
		want.Groups[group] = said
		return nil
	})
}
