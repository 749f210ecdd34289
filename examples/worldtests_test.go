package examples

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"paranode/node"
	"paranode/npl"
)

// Each example keeps its tests at the root of its world.
func TestTheExamplesOwnTestsPass(t *testing.T) {
	var dirs []string
	err := fs.WalkDir(os.DirFS("."), ".", func(file string, _ fs.DirEntry, err error) error {
		if file == "parallel" {
			return fs.SkipDir // its worlds need their kit, and its package tests them
		}
		if npl.IsTest(file) && !slices.Contains(dirs, path.Dir(file)) {
			dirs = append(dirs, path.Dir(file))
		}
		return err
	})
	if err != nil || !slices.Contains(dirs, "flag") {
		t.Fatal(dirs, err)
	}
	for _, dir := range dirs {
		passes(t, dir)
	}
}

func passes(t *testing.T, dir string) {
	err := node.Test(t.Context(), dir, node.TestOptions{Report: func(r node.TestResult) {
		if !r.Passed {
			t.Errorf("%s/%s: %s: %+v\n%s", dir, r.File, r.Name, r.Failures, strings.Join(r.Output, "\n"))
		}
	}})
	if err != nil {
		t.Error(err)
	}
}
