package apidocs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	repository     = "../../../"
	definitionsDir = "cmd/paranode/internal/starter/definitions"
)

var (
	pageLine   = regexp.MustCompile(`^-- .*: (docs/[\w-]+\.md)\.$`)
	classLine  = regexp.MustCompile(`^---@class ([\w.]+)(?:: ([\w.]+))?$`)
	fieldLine  = regexp.MustCompile(`^---@field (\w+)\?? (\(?fun\()?`)
	globalLine = regexp.MustCompile(`^(\w+) = (?:\{\}|nil)$`)
	helpLine   = regexp.MustCompile(`^---[^@|]`)
)

// definition is a global, or a field of a class.
type definition struct {
	// class is empty for a global.
	class, name string
	// file is where it stands, and page the docs that the file's head names.
	file, page string
	isFunction bool
	hasHelp    bool
}

func (d definition) String() string { return strings.TrimPrefix(d.class+"."+d.name, ".") }

type definitions struct {
	all   []definition
	bases map[string]string
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(repository + path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func filesIn(t *testing.T, pattern string) (paths []string) {
	t.Helper()
	found, _ := filepath.Glob(repository + pattern)
	if len(found) == 0 {
		t.Fatalf("there is no %s", pattern)
	}
	for _, path := range found {
		paths = append(paths, strings.TrimPrefix(filepath.ToSlash(path), repository))
	}
	return paths
}

func readDefinitions(t *testing.T) definitions {
	defs := definitions{bases: map[string]string{}}
	for _, file := range filesIn(t, definitionsDir+"/*.lua") {
		lines := strings.Split(read(t, file), "\n")
		if len(lines) < 2 || lines[0] != "---@meta" || !pageLine.MatchString(lines[1]) {
			t.Fatalf("%s must begin with the lines `---@meta` and `-- What it covers: docs/PAGE.md.`", file)
		}
		at := definition{file: file, page: pageLine.FindStringSubmatch(lines[1])[1]}
		paragraph := 0
		for i, line := range lines {
			if line == "" {
				paragraph = i + 1
			} else if class := classLine.FindStringSubmatch(line); class != nil {
				if at.class = class[1]; class[2] != "" {
					defs.bases[class[1]] = class[2]
				}
			} else if field := fieldLine.FindStringSubmatch(line); field != nil {
				at.name, at.isFunction, at.hasHelp = field[1], field[2] != "", helpLine.MatchString(lines[i-1])
				defs.all = append(defs.all, at)
			} else if global := globalLine.FindStringSubmatch(line); global != nil {
				defs.all = append(defs.all, definition{name: global[1], file: file, page: at.page, hasHelp: helpLine.MatchString(lines[paragraph])})
			}
		}
	}
	return defs
}

// of gives a class's fields by name, with those that it inherits.
func (defs definitions) of(class string) map[string]definition {
	fields := map[string]definition{}
	if base := defs.bases[class]; base != "" {
		fields = defs.of(base)
	}
	for _, d := range defs.all {
		if d.class == class {
			fields[d.name] = d
		}
	}
	return fields
}

func TestEveryDefinitionHasHelp(t *testing.T) {
	for _, d := range readDefinitions(t).all {
		if !d.hasHelp {
			t.Errorf("%s: put a line `---What it does.` above %s", d.file, d)
		}
	}
}
