package gallery

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"paranode/assets/model"
)

const (
	builtinPrefix = "builtin:"
	linkPrefix    = "para://"
)

// Resolve gives the one spelling of an asset's path that Load takes. The path
// is a built-in shape, a link, or a file: from the namespace's root, or from
// the folder of script if it starts with ./ or ../.
func Resolve(script, name string) (string, error) {
	switch {
	case name == "":
		return "", errors.New("it is empty")
	case len(name) > maxPath:
		return "", fmt.Errorf("it is longer than %d bytes", maxPath)
	case isLink(name) || isBuiltin(name):
		return name, nil
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if !strings.HasPrefix(name, "./") && !strings.HasPrefix(name, "../") {
		script = ""
	}
	return beside(script, name)
}

// beside is the path that name has when seen from file's folder.
func beside(file, name string) (string, error) {
	joined := path.Join(path.Dir(file), name)
	if first, _, _ := strings.Cut(joined, "/"); first == ".." {
		return "", fmt.Errorf("%.200q leads out of the namespace", name)
	}
	return joined, nil
}

// IsShape reports whether a path names a built-in shape that exists.
func IsShape(path string) bool {
	_, ok := shape(path)
	return ok
}

func shape(path string) (*model.Model, bool) {
	if name, ok := strings.CutPrefix(path, builtinPrefix); ok {
		return model.Builtin(name)
	}
	return nil, false
}

// isBuiltin reports whether a path is meant as a built-in shape.
func isBuiltin(path string) bool { return strings.HasPrefix(path, builtinPrefix) }

func isLink(name string) bool {
	return strings.EqualFold(name[:min(len(name), len(linkPrefix))], linkPrefix)
}
