package npl

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paranode/npl/internal/address"
)

// manifestFormat is the newest value of the format key that this version
// reads. A manifest without the key has format 1.
const manifestFormat = 1

type manifestText struct {
	Format   int                  `toml:"format"`
	Name     string               `toml:"name"`
	Main     string               `toml:"main"`
	Public   []string             `toml:"public"`
	Imports  map[string]string    `toml:"imports"`
	Groups   map[string]groupText `toml:"groups"`
	State    map[string]string    `toml:"state"`
	Gateways []string             `toml:"gateways"`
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
	m, err := readManifest(data)
	if err != nil && m != nil {
		return nil, errors.Join(append(m.unknown, err)...)
	}
	return m, err
}

// readManifest gives all the mistakes but the unknown keys, and unless the TOML is past
// reading, what is right in it too.
func readManifest(data []byte) (*Manifest, error) {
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
	text, faults, whole := m.decode(data)
	if !whole {
		return nil, errors.Join(faults...)
	}
	return m, errors.Join(append(faults, m.read(text)...)...)
}

// read gives a nil error for each part that is right.
func (m *Manifest) read(text manifestText) (faults []error) {
	m.Name = strings.TrimSpace(text.Name)
	if len(m.Name) > maxName || strings.ContainsFunc(m.Name, unicode.IsControl) {
		faults = append(faults, m.fault("name", "name must be one line of at most %d bytes", maxName))
	}
	var mainErr, publicErr error
	m.Main, mainErr = m.readScript("main", text.Main)
	m.public, publicErr = m.readPatterns("public", text.Public)
	faults, m.partial = append(faults, mainErr, publicErr), m.partial || publicErr != nil
	var gatewaysErr error
	if m.Gateways, gatewaysErr = m.readPeers("", "gateways", text.Gateways); len(m.Gateways) > maxHosts {
		gatewaysErr = m.fault("gateways", "more than %d gateways", maxHosts)
	}
	faults = append(faults, gatewaysErr)
	m.Imports = make(map[string]string, len(text.Imports))
	for _, short := range slices.Sorted(maps.Keys(text.Imports)) {
		link, err := address.ParseLink(text.Imports[short])
		if m.Imports[short] = link.Namespace; err != nil {
			faults = append(faults, m.fault("imports."+short, "import %q: %v", short, err))
		}
	}
	if len(text.Groups) > maxGroups {
		m.partial = true
		return append(faults, m.fault("groups", "more than %d groups", maxGroups))
	}
	hosts := 0
	for _, name := range slices.Sorted(maps.Keys(text.Groups)) {
		group, groupFaults := m.readGroup(name, text.Groups[name])
		m.Groups, faults = append(m.Groups, group), append(faults, groupFaults...)
		if hosts += len(group.Hosts); hosts > maxHosts && hosts-len(group.Hosts) <= maxHosts {
			faults = append(faults, m.fault("groups."+name+".hosts", "more than %d hosts in all", maxHosts))
		}
	}
	return append(faults, m.readFates(text.State))
}

func (m *Manifest) readGroup(name string, text groupText) (group HostedGroup, faults []error) {
	key := "groups." + name
	if name == "" || len(name) > maxGroupName || strings.ContainsFunc(name, unicode.IsControl) {
		faults = append(faults, m.fault(key, "a group's name must be one line of 1 to %d bytes", maxGroupName))
	}
	group.Name, group.Durable = name, text.Durable
	var filesErr, mainErr error
	// A line that has been left out as wrong is reported already.
	if text.Files == nil && m.lines[key+".files"] == 0 {
		filesErr = m.fault(key, `group %q has no files: add a line such as files = ["%s/**"]`, name, name)
	} else {
		group.files, filesErr = m.readSelection(key+".files", text.Files)
	}
	group.Main, mainErr = m.readScript(key+".main", text.Main)
	faults, m.partial = append(faults, filesErr, mainErr), m.partial || filesErr != nil
	place := strings.ToLower(text.Place)
	if group.Roaming = place == "roaming"; place != "" && place != "pinned" && !group.Roaming {
		faults = append(faults, m.fault(key+".place", `place is %q: it must be "pinned" or "roaming"`, text.Place))
	} else if !group.Roaming && (len(text.Hosts) > 1 || len(text.Hosts) == 1 && strings.TrimSpace(text.Hosts[0]) == AnyHost) {
		faults = append(faults, m.fault(key+".hosts", `a pinned group has exactly one host: name one, or set place = "roaming"`))
	}
	var hostsErr error
	group.Hosts, hostsErr = m.readPeers(key+".", "hosts", text.Hosts)
	return group, append(faults, hostsErr)
}

func (m *Manifest) readPeers(table, key string, texts []string) (peers []string, err error) {
	for _, peer := range texts {
		if peer = strings.TrimSpace(peer); peer != AnyHost {
			if peer, err = address.PeerID(peer); err != nil {
				return nil, m.fault(table+key, "%s: %v: `paranode status` prints a node's", key, err)
			}
		}
		peers = append(peers, peer)
	}
	return peers, nil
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
