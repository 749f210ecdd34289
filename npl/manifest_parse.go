package npl

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paranode/npl/internal/address"
)

// manifestFormat is the newest value of the format key that this version
// reads. A manifest without the key has format 1.
const manifestFormat = 1

type manifestText struct {
	Format  int                  `toml:"format"`
	Name    string               `toml:"name"`
	Main    string               `toml:"main"`
	Public  []string             `toml:"public"`
	Imports map[string]string    `toml:"imports"`
	Groups  map[string]groupText `toml:"groups"`
	State   map[string]string    `toml:"state"`
}

type groupText struct {
	Files   []string `toml:"files"`
	Main    string   `toml:"main"`
	Place   string   `toml:"place"`
	Hosts   []string `toml:"hosts"`
	Durable bool     `toml:"durable"`
}

// parseManifest reads paranode.toml. Its errors are Faults.
func parseManifest(data []byte) (*Manifest, error) {
	data, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, manifestFault(1, "%v: save it as UTF-8", err)
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxManifestBrackets {
		return nil, manifestFault(1, "more than %d tables and lists", maxManifestBrackets)
	}
	m := &Manifest{lines: findKeyLines(data)}
	var text manifestText
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&text); {
	case text.Format > manifestFormat:
		return nil, m.fault("format", "format %d is newer than this version reads (%d): upgrade paranode", text.Format, manifestFormat)
	case errors.As(err, &unknown):
		for _, key := range unknown.Errors {
			line, _ := key.Position()
			m.unknown = append(m.unknown, manifestFault(line,
				"unknown key %q: the keys are name, main, public, imports, groups and state, and in a group files, main, place, hosts and durable",
				strings.Join(key.Key(), ".")))
		}
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		if m.bareFate(data, line) {
			return nil, manifestFault(line, `a line of state needs quotes on both sides, as in "server/old.npl" = "drop"`)
		}
		return nil, manifestFault(line, "%s", explainTOML(malformed, data))
	case err != nil:
		return nil, manifestFault(1, "%s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	if err := m.read(text); err != nil {
		return nil, errors.Join(append(m.unknown, err)...)
	}
	return m, nil
}

func (m *Manifest) read(text manifestText) (err error) {
	m.Name = strings.TrimSpace(text.Name)
	if len(m.Name) > maxName || strings.ContainsFunc(m.Name, unicode.IsControl) {
		return m.fault("name", "name must be one line of at most %d bytes", maxName)
	}
	if m.Main, err = m.readScript("main", text.Main); err != nil {
		return err
	}
	if m.public, err = m.readPatterns("public", text.Public); err != nil {
		return err
	}
	m.Imports = make(map[string]string, len(text.Imports))
	for _, short := range slices.Sorted(maps.Keys(text.Imports)) {
		link, err := address.ParseLink(text.Imports[short])
		if err != nil {
			return m.fault("imports."+short, "import %q: %v", short, err)
		}
		m.Imports[short] = link.Namespace
	}
	if len(text.Groups) > maxGroups {
		return m.fault("groups", "more than %d groups", maxGroups)
	}
	hosts := 0
	for _, name := range slices.Sorted(maps.Keys(text.Groups)) {
		group, err := m.readGroup(name, text.Groups[name])
		if err != nil {
			return err
		}
		if hosts += len(group.Hosts); hosts > maxHosts {
			return m.fault("groups."+name+".hosts", "more than %d hosts in all", maxHosts)
		}
		m.Groups = append(m.Groups, group)
	}
	return m.readFates(text.State)
}

func (m *Manifest) readGroup(name string, text groupText) (group HostedGroup, err error) {
	key := "groups." + name
	if name == "" || len(name) > maxGroupName || strings.ContainsFunc(name, unicode.IsControl) {
		return group, m.fault(key, "a group's name must be one line of 1 to %d bytes", maxGroupName)
	}
	group.Name, group.Durable = name, text.Durable
	if text.Files == nil {
		return group, m.fault(key, `group %q has no files: add a line such as files = ["%s/**"]`, name, name)
	}
	if group.files, err = m.readSelection(key+".files", text.Files); err != nil {
		return group, err
	}
	if group.Main, err = m.readScript(key+".main", text.Main); err != nil {
		return group, err
	}
	switch strings.ToLower(text.Place) {
	case "", "pinned":
	case "roaming":
		group.Roaming = true
	default:
		return group, m.fault(key+".place", `place is %q: it must be "pinned" or "roaming"`, text.Place)
	}
	for _, host := range text.Hosts {
		if host = strings.TrimSpace(host); host != AnyHost {
			if host, err = address.PeerID(host); err != nil {
				return group, m.fault(key+".hosts", "hosts: %v: `paranode status` prints a node's", err)
			}
		}
		group.Hosts = append(group.Hosts, host)
	}
	if !group.Roaming && (len(group.Hosts) > 1 || slices.Contains(group.Hosts, AnyHost)) {
		return group, m.fault(key+".hosts", `a pinned group has exactly one host: name one, or set place = "roaming"`)
	}
	return group, nil
}

func (m *Manifest) readScript(key, text string) (string, error) {
	path, err := address.Clean("", text)
	if err != nil {
		return "", m.fault(key, "%s: %v", key, err)
	}
	if text != "" && !address.IsScript(path) {
		return "", m.fault(key, "%s is %q: it must be a .npl or .lua file", key, text)
	}
	return path, nil
}

func (m *Manifest) readPatterns(key string, texts []string) (patterns, error) {
	if len(texts) > maxPatterns {
		return nil, m.fault(key, "%s has more than %d entries: use a pattern such as \"server/**\"", key, maxPatterns)
	}
	var all patterns
	for _, text := range texts {
		pattern, err := address.Clean("", text)
		if err != nil {
			return nil, m.fault(key, "%s: %v", key, err)
		}
		if pattern == "" || strings.Count(pattern, "*") > maxWildcards {
			return nil, m.fault(key, "%s: %q must name files, with at most %d stars", key, text, maxWildcards)
		}
		all = append(all, fold(pattern))
	}
	return all, nil
}
