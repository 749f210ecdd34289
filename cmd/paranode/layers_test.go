package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// mayImport lists, for each folder, the packages of ours outside itself that it
// may import. A name that ends in / stands for a folder and all within it.
var mayImport = map[string][]string{
	"npl":          nil,
	"assets":       nil,
	"dht":          nil,
	"world":        {"assets/model"},
	"node":         {"npl", "assets/", "dht", "world/"},
	"testnet":      {"node"},
	"cmd/paranode": {"node", "testnet", "npl", "assets/", "dht", "world/", "examples/plaza", "examples/parallel"},
	"examples":     {"node", "testnet", "npl", "assets/"},
}

// forbidden lists what some packages must not know, of anyone's.
var forbidden = map[string][]string{
	"npl":   {"net", "net/http", "os", "os/exec", "github.com/libp2p/go-libp2p/core/host", "github.com/libp2p/go-libp2p/core/network"},
	"world": {"net", "os", "io/fs"},
}

// decodersMayNotKnow is for all that is under assets and not internal to it.
var decodersMayNotKnow = []string{"net", "net/http", "os", "os/exec", "paranode/assets"}

const (
	ebitengine = "github.com/hajimehoshi/ebiten"
	viewerDir  = "cmd/paranode/internal/viewer"
)

func within(pkg, folder string) bool {
	return strings.HasPrefix(pkg+"/", strings.TrimSuffix(folder, "/")+"/")
}

// importFault says what is wrong with one import of the package in dir, or "".
func importFault(dir, imported string) string {
	if within(imported, ebitengine) && dir != viewerDir {
		return "only the viewer may import Ebitengine"
	}
	for folder, banned := range forbidden {
		if within(dir, folder) && slices.Contains(banned, imported) {
			return folder + " must not know it"
		}
	}
	if dir != "assets" && within(dir, "assets") && !within(dir, "assets/internal") && slices.Contains(decodersMayNotKnow, imported) {
		return "a decoder must not know it"
	}
	for layer, allowed := range mayImport {
		if !within(dir, layer) {
			continue
		}
		ours, isOurs := strings.CutPrefix(imported, "paranode/")
		if !isOurs || within(ours, layer) || slices.ContainsFunc(allowed, func(name string) bool {
			return ours == name || strings.HasSuffix(name, "/") && within(ours, name)
		}) {
			return ""
		}
		return layer + " may not import it"
	}
	return "the package is in no layer"
}

func TestTheLayersImportOnlyWhatTheyMay(t *testing.T) {
	repository, checked := os.DirFS("../.."), 0
	err := fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), "../../"+file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if fault := importFault(path.Dir(file), imported); fault != "" {
				t.Errorf("%s imports %s: %s", file, imported, fault)
			}
			checked++
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestTheLayerCheckCanFail(t *testing.T) {
	for _, wrong := range [][2]string{
		{"npl/internal/codec", "paranode/world"}, {"world/render", "paranode/assets"}, {"testnet", "paranode/dht"},
		{"node", "paranode/testnet"}, {"world/render", ebitengine + "/v2"}, {"npl", "os"}, {"util", "fmt"},
		{"assets/sound", "os"},
	} {
		if importFault(wrong[0], wrong[1]) == "" {
			t.Errorf("%s may import %s", wrong[0], wrong[1])
		}
	}
}
