package parallel_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"paranode/assets"
	"paranode/examples/parallel"
	"paranode/node"
	"paranode/npl"
)

func eachWorld(t *testing.T, at parallel.Placement, check func(t *testing.T, dir string)) {
	for _, world := range []string{parallel.Village, parallel.Wilds, parallel.Dungeon} {
		t.Run(world, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := parallel.Write(dir, world, at); err != nil {
				t.Fatal(err)
			}
			check(t, dir)
		})
	}
}

func TestEachWorldIsCleanAndPassesItsOwnTests(t *testing.T) {
	eachWorld(t, parallel.Placement{}, func(t *testing.T, dir string) {
		if findings, _, err := node.Check(t.Context(), dir); err != nil || len(findings) > 0 {
			t.Errorf("check found %v, %v", findings, err)
		}
		err := node.Test(t.Context(), dir, node.TestOptions{Report: func(r node.TestResult) {
			if !r.Passed {
				t.Errorf("%s: %s: %+v\n%s", r.File, r.Name, r.Failures, strings.Join(r.Output, "\n"))
			}
		}})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestNoStandInIsLeftInAPlacedWorld(t *testing.T) {
	const name, host = "bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354", "12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd"
	at := parallel.Placement{Names: map[string]string{parallel.Village: name, parallel.Wilds: name, parallel.Dungeon: name}, Hosts: []string{host}}
	eachWorld(t, at, func(t *testing.T, dir string) {
		folder, err := assets.OpenFolder(dir)
		if err != nil {
			t.Fatal(err)
		}
		ns, err := npl.OpenNamespace(t.Context(), "", folder)
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.Compact(slices.Collect(maps.Values(ns.Manifest.Imports))); !slices.Equal(got, []string{name}) {
			t.Errorf("it imports %v", ns.Manifest.Imports)
		}
		if groups := ns.Manifest.Groups; len(groups) != 1 || !slices.Equal(groups[0].Hosts, at.Hosts) {
			t.Errorf("its groups are %+v", groups)
		}
	})
}
