// Package reference finds the file that a model means when it names another as
// its author's machine did. It knows only names: letter case, Unicode
// normalisation and staying within a namespace are for whoever looks them up.
package reference

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const (
	// maxBytes is the longest path of a release, with every byte escaped.
	maxBytes = 3 * 1024
	// maxTail is the most parts of a wrong path that are tried beside the model.
	// With the two spellings and textureFolders, it makes at most 22 look-ups.
	maxTail = 8
)

// textureFolders are where exporters and model sites put a model's pictures.
var textureFolders = []string{"textures", "../textures"}

type notFound struct{}

func (notFound) Error() string        { return "there is no such file, nor one of that name beside the model" }
func (notFound) Is(target error) bool { return target == fs.ErrNotExist }

// Open gives the first file that a reference may mean. It calls open with clean
// paths relative to the model's folder, which may start with "..", until one
// gives anything but fs.ErrNotExist: the path as written, then ever shorter
// tails of it, then its name in a textures folder. An absolute path or a URL is
// only ever tried by its tails.
func Open(written string, open func(relative string) ([]byte, error)) ([]byte, error) {
	if len(written) > maxBytes {
		return nil, fmt.Errorf("the path is over the limit of %d bytes", maxBytes)
	}
	for _, candidate := range candidates(written) {
		if data, err := open(candidate); !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
	}
	return nil, notFound{}
}

// candidates are likeliest first.
func candidates(written string) (list []string) {
	add := func(candidate string) {
		if !slices.Contains(list, candidate) {
			list = append(list, candidate)
		}
	}
	var names [][]string
	for _, spelling := range spellings(written) {
		parts, relative := split(spelling)
		if len(parts) == 0 {
			continue
		}
		if names = append(names, parts); relative {
			add(path.Clean(spelling))
		}
	}
	for length := maxTail; length > 0; length-- {
		for _, parts := range names {
			if length <= len(parts) {
				add(path.Join(parts[len(parts)-length:]...))
			}
		}
	}
	for _, folder := range textureFolders {
		for _, parts := range names {
			add(path.Join(folder, parts[len(parts)-1]))
		}
	}
	return list
}

// spellings are in UTF-8, with slashes. Exporters forget to escape names as
// often as they escape them.
func spellings(written string) []string {
	list := []string{strings.Trim(written, " \t\r\n\x00\"")}
	if unescaped, err := url.PathUnescape(list[0]); err == nil {
		list = append(list, unescaped)
	}
	for i, s := range list {
		if !utf8.ValidString(s) {
			s, _ = charmap.Windows1252.NewDecoder().String(s) // it replaces what it cannot decode
		}
		list[i] = strings.ReplaceAll(s, `\`, "/")
	}
	return list
}

// split gives the names in a path that follow its root, drive or scheme, and
// any climbing.
func split(p string) (parts []string, relative bool) {
	first, _, _ := strings.Cut(p, "/")
	relative = first != "" && !strings.Contains(first, ":")
	if !relative {
		p = p[strings.LastIndexByte(first, ':')+1:]
	}
	for part := range strings.SplitSeq(path.Clean("/"+p), "/") {
		if len(part) >= 2 && part[1] == ':' { // a drive, in a URL or after a folder
			parts, part = nil, part[2:]
		}
		if part != "" && part != "." && part != ".." {
			parts = append(parts, part)
		}
	}
	return parts, relative
}
