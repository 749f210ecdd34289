package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"paranode/node/internal/phrase"
	"paranode/node/internal/worldtest"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// TestOptions adjust Test.
type TestOptions struct {
	// Filter, unless empty, picks the tests whose name or file contains it, in any letter case.
	Filter string
	// Seed starts math.random, in the world and in the test.
	Seed   uint64
	Limits npl.Limits
	// Display, unless zero, is what the players' interfaces are laid out on.
	Display ui.Display
	// Timeout is the real time that one test may take. Zero is no limit.
	Timeout time.Duration
	// Screenshot, unless nil, saves a player's view. name is a relative path that ends in .png.
	Screenshot func(name string, scene *world.Snapshot) error
	// Report takes each result as it comes.
	Report func(TestResult)
}

// TestResult is how one test went. A file that fails to load gives one with no Name.
type TestResult struct {
	File     string        `json:"file"`
	Line     int           `json:"line"`
	Name     string        `json:"name"`
	Passed   bool          `json:"passed"`
	Failures []TestFailure `json:"failures,omitempty"`
	// Seconds are virtual.
	Seconds float64 `json:"seconds"`
	// Output is what the test and the world printed, said and logged.
	Output []string `json:"output,omitempty"`
}

// TestFailure is an expectation that was not met, or an error in a test or in the world.
type TestFailure struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Message   string `json:"message"`
	Traceback string `json:"traceback,omitempty"`
}

// ErrNoTests is wrapped by Test's error if there was none to run.
var ErrNoTests = errors.New("no tests found")

// Test runs the tests in a folder's *_test.npl files, each in a fresh world, with no sockets
// and in virtual time, the same way each time. A test that fails is no error.
func Test(ctx context.Context, dir string, options TestOptions) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot test %s: it is not a folder: give a world's folder, and pick a file with --run", dir)
	}
	src, err := openSource(ctx, dir)
	if err != nil {
		return err
	}
	paths, err := src.check(ctx)
	if err != nil {
		return err
	}
	main, err := playerMain(ctx, src.ns, "")
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // a service has none
		return fmt.Errorf("cannot test %s: %w", dir, err)
	}
	cfg := worldtest.Config{
		Namespace: src.ns, Files: src.folder, Assets: src.folder, Main: main, Seed: options.Seed, Limits: options.Limits,
		Display: options.Display, Timeout: options.Timeout, Screenshot: options.Screenshot,
	}
	found, ran := 0, 0
	report := func(path string, result worldtest.Result) {
		if ran++; ctx.Err() == nil && options.Report != nil {
			options.Report(testResult(path, result))
		}
	}
	picked := func(text string) bool { return strings.Contains(phrase.Fold(text), phrase.Fold(options.Filter)) }
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return !npl.IsTest(path) }) {
		names, failure := worldtest.List(ctx, cfg, path)
		if found += len(names); failure != nil {
			report(path, worldtest.Result{Failures: []*npl.Fault{failure}})
		}
		for _, name := range names {
			if ctx.Err() == nil && (picked(name) || picked(path)) {
				report(path, worldtest.Run(ctx, cfg, path, name))
			}
		}
	}
	switch {
	case ctx.Err() != nil || ran > 0:
		return ctx.Err()
	case found > 0:
		return fmt.Errorf("%w in %s: none of its %d has %q in its name or its file's", ErrNoTests, dir, found, options.Filter)
	}
	return fmt.Errorf(`%w in %s: write test("name", function(world) … end) in a file whose name ends in _test.npl`, ErrNoTests, dir)
}

func testResult(path string, r worldtest.Result) TestResult {
	result := TestResult{File: path, Line: max(r.Line, 1), Name: r.Name, Passed: len(r.Failures) == 0, Seconds: r.Elapsed.Seconds(), Output: r.Output}
	for _, f := range r.Failures {
		result.Failures = append(result.Failures, TestFailure{f.Path, max(f.Line, 1), f.Message, f.Traceback})
	}
	return result
}
