package worldtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/node/internal/solo"
	"paranode/npl"
)

// trial is one run of a test file, and of at most one of its cases.
type trial struct {
	ctx  context.Context
	stop context.CancelFunc
	cfg  Config
	path string
	// script is the test's VM.
	script                             *npl.Group
	worldType, playerType, subjectType *lua.LTable
	cases                              []testCase
	// pcall is the sandbox's, which alone may catch an error.
	pcall lua.LValue

	// party is nil until the case starts.
	party   *solo.Party
	gallery *gallery.Gallery
	players map[string]*player
	ticks   int

	output, printed record
	expected        []*expectedError
	// surprises are the world's errors that the case has not said that it expects.
	surprises, failures []*npl.Fault
	// unchecked counts, by line, the calls of expect that no method has followed.
	unchecked map[int]int
	// exhausted is why the case can go no further, whatever it catches.
	exhausted string
}

type testCase struct {
	name string
	line int
	body *lua.LFunction
}

type expectedError struct {
	text string
	line int
	seen bool
}

func newTrial(ctx context.Context, cfg Config, path string) *trial {
	t := &trial{cfg: cfg, path: path, players: map[string]*player{}, unchecked: map[int]int{}}
	if cfg.Timeout > 0 {
		t.ctx, t.stop = context.WithTimeoutCause(ctx, cfg.Timeout,
			fmt.Errorf("the test was still running after %v of real time: if it is not stuck, allow more with --timeout", cfg.Timeout))
	} else {
		t.ctx, t.stop = context.WithCancel(ctx)
	}
	note := func(line string) { t.note("test", line) }
	// The script's own budget ends it. It outlives t.ctx, to say where it was.
	t.script = npl.NewTestGroup(ctx, npl.Config{
		Namespace: cfg.Namespace, Seed: cfg.Seed, Start: solo.Epoch, Print: note, Log: note,
		Fault: func(f *npl.Fault) { t.fail(f) },
	}, t.bind(methods{"test": call.declare, "expect": call.expect}))
	t.worldType = t.script.ObjectType(t.bind(worldMethods), t.bind(methods{"__index": noSuch("world", worldMethods)}))
	t.subjectType = t.script.ObjectType(t.bind(matchers), t.bind(methods{"__index": noSuch("expect(…)", matchers)}))
	t.playerType = t.script.ObjectType(t.bind(playerMethods()), t.bind(methods{"__index": call.playerField, "__tostring": call.playerText}))
	return t
}

func (t *trial) close() {
	if t.party != nil {
		t.party.Close()
	}
	if t.gallery != nil {
		t.gallery.Close()
	}
	t.script.Close()
	t.stop()
}

// load runs the file's top level.
func (t *trial) load() {
	if values, err := t.script.Evaluate(t.path, "pcall"); err != nil {
		t.fail(err)
	} else {
		t.pcall = values[0]
	}
}

// declare is test(name, fn).
func (c call) declare() int {
	declared := testCase{name: c.text(1, "name"), line: c.line(), body: c.function(2, "body")}
	switch {
	case c.party != nil:
		c.raise("test cannot be called within a test: call it at the file's top level")
	case len(c.cases) == maxCases:
		c.raise("a file may have %d tests: split it", maxCases)
	case slices.ContainsFunc(c.cases, func(other testCase) bool { return other.name == declared.name }):
		c.raise("there is a test named %q already: give each its own name", declared.name)
	}
	c.cases = append(c.cases, declared)
	return 0
}

func (t *trial) play(c testCase) {
	if err := t.openWorld(); err != nil {
		t.fail(cmp.Or(context.Cause(t.ctx), err))
		return
	}
	_, err := t.script.Evaluate(t.path, "local body, world = ... return body(world)", c.body, &lua.LUserData{Value: t, Metatable: t.worldType})
	// The script may have caught it, and then failed for another reason or for none.
	if t.exhausted != "" && (err == nil || !strings.Contains(err.Error(), t.exhausted)) {
		err = &npl.Fault{Path: t.path, Line: c.line, Message: t.exhausted}
	}
	t.failures = append(t.failures, t.surprises...)
	if err != nil {
		t.fail(err)
		return
	}
	for _, line := range slices.Sorted(maps.Keys(t.unchecked)) {
		t.fail(&npl.Fault{Path: t.path, Line: line, Message: "this expect checks nothing: say what is wanted, as in expect(value):is(true)"})
	}
	for _, e := range t.expected {
		if !e.seen {
			t.fail(&npl.Fault{Path: t.path, Line: e.line, Message: fmt.Sprintf("wanted a script error with %q, but there was none", e.text)})
		}
	}
}

func (t *trial) openWorld() error {
	ns, err := npl.OpenNamespace(t.ctx, "", withBlank{t.cfg.Files})
	if err != nil {
		return err
	}
	t.gallery = gallery.New(gallery.Config{Files: t.cfg.Assets, Report: func(err error) { t.note("asset", err.Error()) }})
	hear := func(line string) { t.printed.add(line); t.note("host", line) }
	t.party, err = solo.Open(t.ctx, solo.Config{
		Namespace: ns, Gallery: t.gallery, Main: t.cfg.Main, Display: t.cfg.Display, Seed: t.cfg.Seed, Limits: t.cfg.Limits,
		Print: hear, Log: hear, Fault: t.faultIn("host"),
	})
	return err
}

func (t *trial) fail(err error) {
	fault, placed := errors.AsType[*npl.Fault](err)
	if !placed {
		fault = &npl.Fault{Path: t.path, Message: err.Error()}
	}
	if strings.HasPrefix(fault.Message, "instruction limit") {
		fault.Message += ": the test seems to loop for ever: time passes only in world:wait, world:waitUntil and the players' actions"
	}
	if npl.IsTest(fault.Path) && strings.HasPrefix(fault.Message, "attempt to index global 'Para") {
		fault.Message += ": a test is outside the world: use the Host API through world:eval or player:eval"
	}
	t.failures = append(t.failures, fault)
}

// faultIn takes the errors of the hosts' scripts, or of one player's.
func (t *trial) faultIn(who string) func(*npl.Fault) {
	return func(f *npl.Fault) {
		t.note(who, f.Error())
		if t.excuse(f) || len(t.surprises) == maxFailures {
			return
		}
		f.Message += " (" + who + ")"
		t.surprises = append(t.surprises, f)
	}
}

func (t *trial) excuse(f *npl.Fault) (expected bool) {
	for _, e := range t.expected {
		if strings.Contains(f.Error(), e.text) {
			e.seen, expected = true, true
		}
	}
	return expected
}

func (t *trial) now() time.Duration {
	if t.party == nil {
		return 0
	}
	return t.party.Now()
}

func (t *trial) note(who, line string) {
	t.output.add(fmt.Sprintf("%7.2fs %s: %s", t.now().Seconds(), who, line))
}

// blankPath names a neuron that every world under test has. Players send from it, so that
// the world's own are left as they are.
const blankPath = "paranode-test.npl"

type withBlank struct{ npl.Files }

func (f withBlank) Find(ctx context.Context, path string) (string, error) {
	found, err := f.Files.Find(ctx, path)
	if path == blankPath && errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	return found, err
}

// Paths lets NPL.find read the world's own neurons.
func (f withBlank) Paths(ctx context.Context) ([]string, error) {
	if listed, ok := f.Files.(interface {
		Paths(context.Context) ([]string, error)
	}); ok {
		return listed.Paths(ctx)
	}
	return nil, errors.ErrUnsupported
}

func (f withBlank) ReadFile(ctx context.Context, path string, limit int64) ([]byte, error) {
	if path == blankPath {
		return nil, nil
	}
	return f.Files.ReadFile(ctx, path, limit)
}
