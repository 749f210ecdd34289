package sandbox_test

import (
	"path/filepath"
	"strings"
	"testing"

	"paranode/npl/internal/sandbox"
)

func TestConformanceCasesPrintWhatTheReferenceDoes(t *testing.T) {
	for _, path := range sharedCases(t, "conformance") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := newWorld(t, sandbox.Limits{}).run(filepath.Base(path), readFile(t, path))
			expect(t, "output", got, readFile(t, strings.TrimSuffix(path, ".lua")+".out"))
		})
	}
}

func TestRunawayCasesAreStoppedByTheDefaultLimits(t *testing.T) {
	for _, path := range sharedCases(t, "runaway") {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sandbox.Limits{})
			failure := w.try(name, readFile(t, path))
			if failure == nil || failure.Limit == sandbox.NoLimit || !strings.Contains(failure.Message, "limit of") {
				t.Fatalf("no limit stopped it: %v", failure)
			}
			expect(t, "path", failure.Path, name)
			expect(t, "a neighbour's output", w.run("other.lua", "print(('x'):rep(3))"), "xxx\n")
		})
	}
}
