// Package parallel is Parallel World, the game that "paranode demo" plays: a village, the
// wilds round it and a dungeon, which are three worlds under three keys. It holds their
// files, and knows nothing of how they run.
package parallel

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"paranode/npl"
)

//go:embed kit village wilds dungeon
var files embed.FS

// The worlds, by their folders and by the names under which they import each other.
const (
	Village = "village"
	Wilds   = "wilds"
	Dungeon = "dungeon"
)

// Placement is what a world's manifest cannot say until there are keys and nodes.
type Placement struct {
	// Names gives the name of each world. An import that is not here keeps its stand-in.
	Names map[string]string
	// Hosts are the peer IDs that may host this one, the first by preference. With none
	// its publisher does.
	Hosts []string
}

var (
	importLine  = regexp.MustCompile(`(?m)^(\w+) *= *"para://[^"]*"`)
	roamingLine = regexp.MustCompile(`(?m)^place *= *"roaming".*$`)
)

// Write makes a folder that can be published: a world, with the kit in it.
func Write(dir, world string, at Placement) error {
	path := filepath.Join(dir, npl.ManifestFile)
	manifest, err := files.ReadFile(world + "/" + npl.ManifestFile)
	if err == nil {
		err = copyFolder(dir, world)
	}
	if err == nil {
		err = copyFolder(filepath.Join(dir, "kit"), "kit")
	}
	if err == nil {
		err = os.WriteFile(path, []byte(at.fill(string(manifest))), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write the world %q to %s: %w", world, dir, err)
	}
	return nil
}

func copyFolder(to, folder string) error {
	sub, err := fs.Sub(files, folder)
	if err != nil {
		return err
	}
	return os.CopyFS(to, sub)
}

func (at Placement) fill(manifest string) string {
	manifest = importLine.ReplaceAllStringFunc(manifest, func(line string) string {
		short := importLine.FindStringSubmatch(line)[1]
		if name, known := at.Names[short]; known {
			return fmt.Sprintf(`%s = "para://%s"`, short, name)
		}
		return line
	})
	if len(at.Hosts) == 0 {
		return manifest
	}
	return roamingLine.ReplaceAllString(manifest, "$0\nhosts = [\""+strings.Join(at.Hosts, `", "`)+`"]`)
}
