// Package address parses the ways in which people and scripts name things:
// links, neuron addresses and paths. It looks nothing up.
package address

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	"github.com/multiformats/go-multibase"
)

const (
	scheme = "para://"

	// maxLink leaves room for maxPeers relayed addresses.
	maxLink = 16 << 10
	// maxPeers is more addresses than any machine has.
	maxPeers = 32
	// maxPath is the longest path that common file systems take.
	maxPath = 4096
	// maxID is several times the length of any name, CID or peer ID. Decoding
	// base 58 and base 36 is quadratic.
	maxID = 256
)

// Link is a parsed para:// link.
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

// IsLink says whether text is meant as a link.
func IsLink(text string) bool {
	return len(text) >= len(scheme) && strings.EqualFold(text[:len(scheme)], scheme)
}

// ParseLink reads a link. The scheme may be left out.
func ParseLink(text string) (Link, error) {
	if len(text) > maxLink {
		return Link{}, fmt.Errorf("bad link: it is longer than %d bytes", maxLink)
	}
	link, err := parseLink(strings.TrimSpace(text))
	if err != nil {
		return Link{}, fmt.Errorf("bad link %.200q: %w", text, err)
	}
	return link, nil
}

func parseLink(text string) (Link, error) {
	if IsLink(text) {
		text = text[len(scheme):]
	} else if before, _, found := strings.Cut(text, "://"); found && !strings.Contains(before, "/") {
		return Link{}, errors.New("a link starts with para://")
	}
	text, query, _ := strings.Cut(text, "?")
	name, path, _ := strings.Cut(strings.ReplaceAll(text, `\`, "/"), "/")
	var link Link
	var err error
	if link.Namespace, err = Namespace(name); err != nil {
		return Link{}, err
	}
	if path, err = link.readQuery(query, path); err != nil {
		return Link{}, err
	}
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	link.Path, err = Clean("", path)
	return link, err
}

// readQuery fills in Peers and At, and ignores keys that a later version may
// add. It returns the link's path, which people append to a whole link
// ("$LINK/server/door.npl") and so can turn up after the last peer's ID.
func (l *Link) readQuery(query, path string) (string, error) {
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if key != "peer" && key != "at" {
			continue
		}
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		if key == "at" {
			l.At = value
			continue
		}
		addr, rest := cutAfterPeerID(value)
		if rest != "" {
			path += "/" + rest
		}
		parsed, err := multiaddr.NewMultiaddr(addr)
		if err == nil {
			_, err = peer.AddrInfoFromP2pAddr(parsed)
		}
		if err != nil {
			return "", fmt.Errorf("peer=%.200q is not a multiaddr ending in /p2p/<peer ID>: copy the whole link, in quotes", value)
		}
		if len(l.Peers) == maxPeers {
			return "", fmt.Errorf("it has more than %d peers", maxPeers)
		}
		l.Peers = append(l.Peers, parsed.String())
	}
	return path, nil
}

func cutAfterPeerID(addr string) (multiaddr, rest string) {
	const marker = "/p2p/"
	start := strings.LastIndex(addr, marker)
	if start < 0 {
		return addr, ""
	}
	start += len(marker)
	end := strings.IndexAny(addr[start:], `/\`)
	if end < 0 {
		return addr, ""
	}
	return addr[:start+end], addr[start+end+1:]
}

// String spells the link so that ParseLink gives it back.
func (l Link) String() string {
	text := scheme + l.Namespace
	if l.Path != "" {
		text += "/" + escapePath(l.Path)
	}
	var query []string
	if l.At != "" {
		query = append(query, "at="+escapePath(l.At))
	}
	for _, addr := range l.Peers {
		query = append(query, "peer="+escapePath(addr))
	}
	if len(query) > 0 {
		text += "?" + strings.Join(query, "&")
	}
	return text
}

func escapePath(path string) string {
	return strings.NewReplacer("%2F", "/", "&", "%26").Replace(url.PathEscape(path))
}

// Namespace gives the canonical spelling of a name or a release CID.
func Namespace(text string) (string, error) {
	if text == "" {
		return "", errors.New("it names no namespace: expected para://<name>")
	}
	if len(text) <= maxID {
		switch id, err := cid.Decode(text); {
		case err != nil:
		case id.Type() == cid.Libp2pKey:
			return id.StringOfBase(multibase.Base36)
		case id.Type() == cid.DagProtobuf:
			return cid.NewCidV1(cid.DagProtobuf, id.Hash()).String(), nil
		}
	}
	return "", fmt.Errorf("%.100q is neither a name (k51…) nor a release (bafy…): check that it was copied whole", text)
}

// PeerID gives the canonical spelling of a peer ID.
func PeerID(text string) (string, error) {
	if len(text) <= maxID {
		if id, err := peer.Decode(text); err == nil {
			return id.String(), nil
		}
	}
	return "", fmt.Errorf("%.100q is not a peer ID (12D3Koo…)", text)
}
