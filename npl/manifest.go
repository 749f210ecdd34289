package npl

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

const (
	// ManifestFile is the manifest's path in a namespace.
	ManifestFile = "paranode.toml"
	// PlayerGroup is the group of the files that the manifest puts in none.
	// It runs on each node that plays the world.
	PlayerGroup = ""
	// AnyHost stands for every node among a roaming group's hosts.
	AnyHost = "*"
)

// Manifest says how a namespace is deployed. The zero value runs everything
// on the player's node and makes nothing public.
type Manifest struct {
	// Name picks the key in the publisher's home. It may be empty.
	Name string
	// Main is the player's first neuron; empty for main.npl or main.lua.
	Main string
	// Imports gives the canonical namespace for each short name.
	Imports map[string]string
	// Groups are the hosted groups, sorted by name.
	Groups []HostedGroup
	// Fates says what becomes of the state of neurons that an earlier release had.
	Fates []Fate
	// Gateways are the peer IDs, or AnyHost, that may bring in the entities of a DIS exercise.
	Gateways []string

	public patterns
	// unknown are keys that this version does not know. They are the author's
	// mistakes in a folder, but may be a later version's work in a release.
	unknown []error
	lines   keyLines
	// partial says that mistakes have left it unknown where files run or which are public.
	partial bool
}

// HostedGroup is a set of files that run together on one node.
type HostedGroup struct {
	Name string
	// Main is activated when the group starts. It may be empty.
	Main    string
	Roaming bool
	// Durable holds back its mail until the state behind that is safe.
	Durable bool
	// Hosts are peer IDs or AnyHost, best first; empty for the publisher.
	Hosts []string

	files selection
}

// Fate is one line of the manifest's table state. It applies to a group that has state
// of the neuron, and no longer has the neuron.
type Fate struct {
	// Neuron is a path as the author wrote it, cleaned.
	Neuron string
	// Heir, unless empty, takes the state over. It has no Fate of its own.
	Heir string
	// Drop forgets it. With neither, it lies unused until the neuron is back.
	Drop bool
	// Line is where the manifest says so.
	Line int
}

// GroupOf names the group that a file belongs to.
func (m *Manifest) GroupOf(path string) string {
	for _, group := range m.Groups {
		if group.files.match(path) {
			return group.Name
		}
	}
	return PlayerGroup
}

// IsPublic says whether anyone may activate the neuron.
func (m *Manifest) IsPublic(path string) bool { return m.public.match(path) }

// patterns counts what placing a path may have to match it against.
func (m *Manifest) patterns() int {
	count := len(m.public)
	for _, group := range m.Groups {
		count += len(group.files)
	}
	return count
}

// patterns are folded globs. One that matches a folder matches all within it.
type patterns []string

func (p patterns) match(path string) bool {
	if len(p) == 0 {
		return false
	}
	path = fold(path)
	for _, pattern := range p {
		if matches(pattern, path) {
			return true
		}
	}
	return false
}

func matches(pattern, folded string) bool {
	if rest, ok := strings.CutPrefix(folded, pattern); ok && (rest == "" || rest[0] == '/') {
		return true
	}
	return strings.Contains(pattern, "*") && doublestar.MatchUnvalidated(onlyStars.Replace(pattern), folded)
}

// fold makes spellings equal that are one file on Windows or macOS.
func fold(path string) string { return strings.ToLower(norm.NFC.String(path)) }

// onlyStars leaves * and ** as the only wildcards: brackets are common in file
// names, and nested braces take exponential time.
var onlyStars = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "?", `\?`)
