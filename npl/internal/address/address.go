package address

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

// ErrNode marks an address whose nid is not a peer ID.
var ErrNode = errors.New("bad nid")

// Address is a parsed [(thread)][nid:]path[@namespace], or a link to a file.
type Address struct {
	// Node is a peer ID, or empty to let the manifest choose.
	Node string
	// Path is clean and relative to the namespace's root.
	Path string
	// Namespace is an import, a name or a release as it was written, or empty
	// for the caller's own.
	Namespace string
}

// Parse reads an address written in the file from.
func Parse(text, from string) (Address, error) {
	if len(text) > maxLink {
		return Address{}, fmt.Errorf("the address is longer than %d bytes", maxLink)
	}
	text = cutThread(text)
	if IsLink(text) {
		link, err := ParseLink(text)
		return Address{Path: link.Path, Namespace: link.Namespace}, err
	}
	var addr Address
	var err error
	if nid, rest, found := strings.Cut(text, ":"); found && !strings.ContainsAny(nid, `/\`) {
		if addr.Node, err = PeerID(nid); err != nil {
			return Address{}, fmt.Errorf("%w: %w", ErrNode, err)
		}
		text = rest
	}
	// File names may hold an @ too, but no namespace ends like a script.
	if at := strings.LastIndexByte(text, '@'); at >= 0 && !IsScript(text) {
		text, addr.Namespace = text[:at], text[at+1:]
		if addr.Namespace == "" {
			return Address{}, errors.New("nothing follows the @")
		}
		from = ""
	}
	if addr.Path, err = Clean(from, text); err != nil {
		return Address{}, err
	}
	if addr.Path == "" {
		return Address{}, errors.New("the address names no file")
	}
	return addr, nil
}

func cutThread(text string) string {
	if strings.HasPrefix(text, "(") {
		if _, rest, found := strings.Cut(text, ")"); found {
			return rest
		}
	}
	return text
}

// MayBeRelative is false if the meaning of an address cannot depend on the
// folder of the file that uses it.
func MayBeRelative(text string) bool {
	return strings.Contains(text, "./") || strings.Contains(text, `.\`)
}

// Clean makes a path relative to the namespace's root. One that starts with
// ./ or ../ is taken from the folder of the file from.
func Clean(from, name string) (string, error) {
	if len(name) > maxPath {
		return "", fmt.Errorf("the path is longer than %d bytes", maxPath)
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		name = path.Dir(from) + "/" + name
	}
	clean := path.Clean(strings.TrimLeft(name, "/"))
	if clean == ".." || strings.HasPrefix(clean, "../") {
		return "", fmt.Errorf("the path %.200q leaves the namespace", name)
	}
	if clean == "." {
		return "", nil
	}
	return clean, nil
}

// IsScript says whether a file of that name is a neuron.
func IsScript(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".npl") && !IsTest(name) || strings.EqualFold(ext, ".lua")
}

// IsTest says whether a file of that name holds a world's tests.
func IsTest(name string) bool {
	const suffix = "_test.npl"
	return strings.EqualFold(name[max(0, len(name)-len(suffix)):], suffix)
}
