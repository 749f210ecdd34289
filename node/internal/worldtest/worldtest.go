// Package worldtest runs a world's *_test.npl files. A test is a script in a VM of its own,
// outside the world: each of its calls moves a solo.Party on in virtual time, and returns.
// So the world runs under the rules of any other, and cannot tell that it is being tested.
package worldtest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// Config describes the world under test.
type Config struct {
	Namespace *npl.Namespace
	// Files are those of Namespace, and Assets the same for a gallery.
	Files  npl.Files
	Assets gallery.Files
	// Main is the players' first neuron, if they have one.
	Main    string
	Seed    uint64
	Limits  npl.Limits
	Display ui.Display
	// Timeout is the real time that one case may take. Zero is no limit.
	Timeout time.Duration
	// Screenshot saves a player's view under a name that a test has chosen.
	Screenshot func(name string, scene *world.Snapshot) error
}

// Result is how one case went.
type Result struct {
	Name string
	Line int
	// Failures are empty if it passed.
	Failures []*npl.Fault
	// Output is what the test and the world printed, said and logged, with times.
	Output []string
	// Elapsed is in virtual time.
	Elapsed time.Duration
}

// List gives the names of a file's cases, in order, or why its top level fails.
func List(ctx context.Context, cfg Config, path string) (names []string, failure *npl.Fault) {
	t := newTrial(ctx, cfg, path)
	defer t.close()
	if t.load(); len(t.failures) > 0 {
		return nil, t.failures[0]
	}
	for _, c := range t.cases {
		names = append(names, c.name)
	}
	return names, nil
}

// Run runs one case in a fresh world, after the file's top level in fresh globals.
func Run(ctx context.Context, cfg Config, path, name string) Result {
	t := newTrial(ctx, cfg, path)
	defer t.close()
	t.load()
	at := slices.IndexFunc(t.cases, func(c testCase) bool { return c.name == name })
	if at < 0 {
		t.fail(errors.New("the file no longer has this test"))
		return Result{Name: name, Failures: t.failures}
	}
	t.play(t.cases[at])
	return Result{Name: name, Line: t.cases[at].line, Failures: t.failures, Output: t.output.lines(), Elapsed: t.now()}
}

// Names lists the API of tests: "test", "expect", and methods and fields such as
// "world:join", "player.nid" and "expect:is".
func Names() []string {
	names := []string{"test", "expect", "player.nid", "player.nick"}
	for kind, methods := range map[string]methods{"world": worldMethods, "player": playerMethods(), "expect": matchers} {
		for name := range maps.Keys(methods) {
			names = append(names, fmt.Sprintf("%s:%s", kind, name))
		}
	}
	slices.Sort(names)
	return names
}
