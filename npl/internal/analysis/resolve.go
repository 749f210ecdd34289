package analysis

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"paranode/npl/internal/address"
	"paranode/npl/internal/spell"
)

// destination is where an address leads.
type destination struct {
	// files has one, or for a pattern of tiles any number.
	files []*file
	// node says that the address has a nid.
	node bool
	// namespace and path are set for a file of another namespace, or a built-in library.
	namespace, path string
	dynamic         bool
	// fault says why it leads nowhere. unsure says that it might, in time.
	fault  string
	unsure bool
}

type resolved struct {
	*reference
	destination
}

// resolve reads an address as the runtime would in the file from.
func (l *linker) resolve(from *file, r *reference) (d destination) {
	text := r.text.head
	if r.as == Portal {
		return l.resolveWorld(text)
	}
	if r.text.partial {
		// Only a nid can come before a colon.
		before, rest, found := strings.Cut(r.text.tail, ":")
		if !found || strings.ContainsAny(r.text.head+before, `/\`) || strings.HasPrefix(rest, "//") || !r.as.sends() {
			return destination{dynamic: true}
		}
		text, d.node = rest, true
	}
	if name, ok := strings.CutPrefix(text, BuiltinPrefix); ok && (r.as == Load || r.as == Guest) {
		if _, found := l.api.Builtins[name]; !found {
			names := slices.Sorted(maps.Keys(l.api.Builtins))
			meant := l.speller.nearest(name, func() []string { return names })
			d.fault = fmt.Sprintf("there is no built-in library %.100q: %s", name, advice(quoted(meant), "there are "+strings.Join(names, ", ")))
		}
		d.namespace, d.path = builtinNamespace, name
		return d
	}
	addr, err := address.Parse(text, from.path)
	d.node = d.node || addr.Node != ""
	switch {
	case err != nil:
		d.fault = fmt.Sprintf("%.200q is no address: %v", text, err)
	case d.node && r.as == Behavior:
		d.fault = "a behaviour runs with its object, so its address can have no nid"
	case addr.Namespace != "":
		d.namespace, d.path, d.fault = addr.Namespace, addr.Path, l.namespaceFault(addr.Namespace)
	case r.as == Tile && (strings.Contains(text, "{i}") || strings.Contains(text, "{j}")):
		l.findTiles(&d, addr.Path)
	default:
		l.findNeuron(&d, addr.Path, r.as)
	}
	return d
}

func (l *linker) resolveWorld(link string) (d destination) {
	name, _, _ := strings.Cut(link, "?")
	namespace, err := l.api.WorldOf(l.Imports, link)
	switch _, imported := l.Imports[name]; {
	case err != nil && !l.Unplaced:
		meant := l.speller.nearest(name, func() []string { return slices.Sorted(maps.Keys(l.Imports)) })
		if d.fault = err.Error(); meant != "" {
			d.fault = fmt.Sprintf("%.100q is neither a link nor an import: %s", name, advice(quoted(meant), ""))
		}
	case imported:
		d.namespace, d.path = name, "/"
	case err == nil && namespace != "":
		d.namespace, d.path = namespace, "/"
	}
	return d
}

func (l *linker) namespaceFault(name string) string {
	if _, imported := l.Imports[name]; imported || l.Unplaced {
		return ""
	}
	if _, err := address.Namespace(name); err == nil {
		return ""
	}
	meant := l.speller.nearest(name, func() []string { return slices.Sorted(maps.Keys(l.Imports)) })
	return fmt.Sprintf("%.100q is neither a namespace's name nor an import: %s", name, advice(quoted(meant), "add it to [imports] in paranode.toml"))
}

func (l *linker) findNeuron(d *destination, name string, as Role) {
	to := l.byPath[name]
	if to == nil {
		to = l.byPath[l.Find(name)]
	}
	if to == nil && as.sends() {
		to = l.byPath[l.Find(l.Heir(name))]
	}
	switch {
	case to != nil:
		d.files = []*file{to}
	case strings.Contains(name, ";"):
		d.fault = fmt.Sprintf("there is no neuron %.200q: code after a semicolon is not run: give a function or a neuron's address", name)
	case address.IsTest(name):
		d.fault = fmt.Sprintf("%.200q is no neuron but a test, which only paranode test runs: use another file", name)
	default:
		d.fault = fmt.Sprintf("there is no neuron %.200q: %s", name, l.adviseFile(name, true, "create it or correct the address"))
	}
}

func (l *linker) findTiles(d *destination, pattern string) {
	if !strings.Contains(pattern, "{i}") || !strings.Contains(pattern, "{j}") {
		d.fault = fmt.Sprintf("%.200q must have both {i} and {j}, or neither", pattern)
		return
	}
	if _, done := l.tiles[pattern]; !done {
		numbers := strings.NewReplacer(`\{i\}`, `-?\d+`, `\{j\}`, `-?\d+`)
		// A pattern that is not UTF-8 matches nothing.
		matcher, err := regexp.Compile("(?i)^" + numbers.Replace(regexp.QuoteMeta(pattern)) + "$")
		l.tiles[pattern] = slices.DeleteFunc(slices.Clone(l.files), func(f *file) bool { return err != nil || !matcher.MatchString(f.path) })
	}
	if d.files = l.tiles[pattern]; len(d.files) == 0 {
		d.fault, d.unsure = fmt.Sprintf("no neuron has a name like %.200q: create one or correct the address", pattern), true
	}
}

// adviseFile ends a message about a neuron or an asset that is missing.
func (l *linker) adviseFile(name string, script bool, otherwise string) string {
	if strings.Contains("/"+name, "/.") {
		return "what has a name that starts with a dot is never published: rename it"
	}
	if !l.speller.willing() {
		return otherwise
	}
	alike := slices.DeleteFunc(slices.Clone(l.Paths), func(path string) bool { return (l.byPath[path] != nil) != script })
	return advice(quoted(spell.NearestPath(name, alike)), otherwise)
}

func quoted(name string) string {
	if name == "" {
		return ""
	}
	return strconv.Quote(name)
}
