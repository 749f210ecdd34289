package assets

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// hidden reports whether a name is one that is never published or extracted.
func hidden(name string) bool { return strings.HasPrefix(name, ".") }

// checkName refuses a name that some system would not take as one plain part
// of a path.
func checkName(name string) error {
	switch {
	case name == "" || name == "." || name == "..":
		return errors.New("that is not a file name")
	case len(name) > maxNameBytes:
		return fmt.Errorf("the name is longer than %d bytes", maxNameBytes)
	case !utf8.ValidString(name):
		return errors.New("the name is not UTF-8")
	case strings.ContainsAny(name, `/\`):
		return errors.New("the name holds a slash or a backslash")
	case strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("the name holds a control character")
	case len(name) >= 2 && name[1] == ':':
		return errors.New("the name starts like a Windows drive")
	}
	return nil
}

// Fold maps names that differ only in letter case or Unicode normalisation to
// the same string.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(name)
	}
	return norm.NFD.String(cases.Fold().String(norm.NFD.String(name)))
}

// splitPath returns the parts of a path from the root, none for the root
// itself. It fails if the path climbs out.
func splitPath(p string) (parts []string, ok bool) {
	p = path.Clean(strings.TrimLeft(strings.ReplaceAll(p, `\`, "/"), "/"))
	if p == "." {
		return nil, true
	}
	parts = strings.Split(p, "/")
	return parts, parts[0] != ".." && len(parts) <= maxDepth && utf8.ValidString(p)
}
