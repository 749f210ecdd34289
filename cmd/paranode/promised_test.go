package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"paranode/cmd/paranode/internal/terminal"
)

// commandLines has a line for a command, for each of its own flags, and so on below it.
func commandLines(command *cobra.Command) []string {
	lines := []string{command.CommandPath()}
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		line := command.CommandPath() + " --" + f.Name
		if f.Shorthand != "" {
			line += " -" + f.Shorthand
		}
		if f.NoOptDefVal == "" {
			line += " VALUE"
		}
		lines = append(lines, line)
	})
	for _, below := range command.Commands() {
		lines = append(lines, commandLines(below)...)
	}
	return lines
}

func TestTheCommandsAndFlagsAreAsListed(t *testing.T) {
	lines := commandLines((&app{out: terminal.New(os.Stdout, os.Stderr)}).rootCommand())
	slices.Sort(lines)
	expectListed(t, "testdata/commands.txt", lines)
}

// speakers are the packages whose JSON the commands print, or the control API carries.
var speakers = []string{
	"assets", "cmd/paranode", "node", "node/internal/control", "node/internal/doctor", "node/internal/gateway",
	"node/internal/insight", "node/internal/transport", "npl", "npl/internal/analysis", "npl/internal/declare", "testnet",
}

// eachSource visits the Go files of the folders that match, without their tests.
func eachSource(t *testing.T, dirs []string, visit func(dir string, file *ast.File)) {
	t.Helper()
	module := os.DirFS("../..")
	for _, dir := range dirs {
		names, _ := fs.Glob(module, dir+"/*.go")
		if len(names) == 0 {
			t.Errorf("%s has no Go file", dir)
		}
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			visit(path.Dir(name), file)
		}
	}
}

func TestTheKeysOfJSONAreAsListed(t *testing.T) {
	var keys []string
	snake := regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	eachSource(t, speakers, func(dir string, file *ast.File) {
		// owner is the type, or for an unnamed one the function, that has the field.
		var owner string
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				owner = n.Name.Name
			case *ast.TypeSpec:
				owner = n.Name.Name
			case *ast.Field:
				if n.Tag == nil {
					break
				}
				key, _, _ := strings.Cut(reflect.StructTag(strings.Trim(n.Tag.Value, "`")).Get("json"), ",")
				if key == "" || key == "-" {
					break
				}
				if keys = append(keys, fmt.Sprintf("%s: %s %s", dir, owner, key)); !snake.MatchString(key) {
					t.Errorf("%s of %s in %s is not in snake case, as all others are", key, owner, dir)
				}
			}
			return true
		})
	})
	slices.Sort(keys)
	expectListed(t, "testdata/json.txt", slices.Compact(keys))
}

func TestTheProtocolsHaveVersionsAndAreInTheManual(t *testing.T) {
	var ids []string
	// Kademlia makes its ID from a prefix, and the floods of package node name that.
	eachSource(t, []string{"assets/internal/*", "node", "node/internal/*"}, func(_ string, file *ast.File) {
		ast.Inspect(file, func(n ast.Node) bool {
			if spec, ok := n.(*ast.ValueSpec); ok && spelling(spec.Type) == "protocol.ID" && len(spec.Values) == 1 {
				ids = append(ids, strings.Trim(spelling(spec.Values[0]), `"`))
			}
			return true
		})
	})
	page, versioned := prose(t, "../../docs/protocols.md"), regexp.MustCompile(`^/\w+/\w+/\d+\.\d+\.\d+$`)
	for _, id := range ids {
		if !versioned.MatchString(id) || !strings.Contains(page, "| `"+id+"` |") {
			t.Errorf("%s has no version, or no row in protocols.md", id)
		}
	}
	slices.Sort(ids)
	expectListed(t, "testdata/protocols.txt", ids)
}

func TestTheFixturesInTheManualAreThere(t *testing.T) {
	named := regexp.MustCompile("`([^` ]+/testdata[^` ]*)`").FindAllStringSubmatch(prose(t, "../../docs/storage.md"), -1)
	for _, fixture := range named {
		if _, err := os.Stat("../../" + fixture[1]); err != nil {
			t.Error(err)
		}
	}
	if named == nil {
		t.Error("storage.md names none")
	}
}
