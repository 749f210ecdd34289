package npl

import (
	"strings"

	"paranode/npl/internal/address"
)

// Link is a parsed para://<name or release>/<path>?peer=<multiaddr>&at=<beacon>.
type Link struct {
	// Namespace is a name (k51…) or a release CID, in its canonical spelling.
	Namespace string
	// Path is a file or folder of the namespace; empty for its root.
	Path string
	// Peers are multiaddrs, each ending in a peer ID, that lead into the mesh.
	Peers []string
	// At names a beacon in the world.
	At string
}

// ParseLink reads a link. The scheme may be left out.
func ParseLink(text string) (Link, error) {
	link, err := address.ParseLink(text)
	return Link(link), err
}

// String spells the link so that ParseLink gives it back.
func (l Link) String() string { return address.Link(l).String() }

// IsRelease says whether a canonical namespace is one release, not a name.
func IsRelease(namespace string) bool { return !strings.HasPrefix(namespace, "k") }

// IsScript says whether a file of that name is a neuron.
func IsScript(path string) bool { return address.IsScript(path) }
