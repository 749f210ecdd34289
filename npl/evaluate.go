package npl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

const (
	// promptName is what errors call code that is no file's.
	promptName = "prompt"
	// maxPrompt is far more than is typed or pasted, and compiles within a tick or two.
	maxPrompt = 256 << 10
	// maxPromptLines and maxPromptBytes of what one entry prints are kept: some screenfuls.
	maxPromptLines, maxPromptBytes = 1000, 256 << 10
)

// Answer is what came of an entry at a prompt.
type Answer struct {
	// Printed has the lines of print and of the log.
	Printed []string
	// Values are the results, as Spell gives them.
	Values []string
	// Err is a Fault if the code failed.
	Err error
}

// Unfinished says whether code is the start of an entry, which more lines may complete.
func Unfinished(code string) bool {
	_, err := compileEntry(code)
	if err == nil || len(code) > maxPrompt {
		return false
	}
	_, asExpression := compileValues(code)
	return strings.HasSuffix(err.Error(), "near '<eof>'") || asExpression != nil && strings.HasSuffix(asExpression.Error(), "near '<eof>'")
}

// compileEntry takes code as a list of expressions if it can, and otherwise as statements.
func compileEntry(code string) (*sandbox.Program, error) {
	if len(code) > maxPrompt {
		return nil, fmt.Errorf("the code is over the limit of %d KiB: put it in a file", maxPrompt>>10)
	}
	code = strings.TrimPrefix(code, "\ufeff")
	if program, err := compileValues(code); err == nil || strings.HasPrefix(code, "=") {
		return program, err
	}
	// The space keeps a first line that starts with # from being skipped.
	return sandbox.Compile(promptName, []byte(" "+code))
}

// compileValues allows the = with which Lua 5.1's own prompt asks for them.
func compileValues(code string) (*sandbox.Program, error) {
	return sandbox.Compile(promptName, []byte("return "+strings.TrimPrefix(code, "=")))
}

// Evaluate runs an expression or statements between two slices, as an activation of the
// file at path, which it loads or wakes. The code has args as "...". The results may be
// read, and not changed, until the group next runs. A failure is the caller's alone: it is
// not reported, and does not count against the neuron.
func (g *Group) Evaluate(path, code string, args ...lua.LValue) ([]lua.LValue, error) {
	n, err := g.rouse(path)
	if err != nil {
		return nil, err
	}
	return g.evaluate(n, code, args)
}

// Prompt is Evaluate for a person. What the code prints is in the answer, in place of Print and Log.
func (g *Group) Prompt(path, code string) (answer Answer) {
	n, err := g.rouse(path)
	if err != nil {
		return Answer{Err: err}
	}
	cfg, out := g.cfg, g.out
	defer func() { g.cfg, g.out = cfg, out }()
	size, dropped := 0, 0
	keep := func(line string) {
		if size >= maxPromptBytes || len(answer.Printed) >= maxPromptLines {
			dropped++
			return
		}
		line = shortened(line, maxPromptBytes-size)
		answer.Printed, size = append(answer.Printed, line), size+len(line)
	}
	g.cfg.Print, g.cfg.Log, g.out = keep, keep, newOutput()
	values, err := g.evaluate(n, code, nil)
	if dropped > 0 {
		answer.Printed = append(answer.Printed, fmt.Sprintf("… and %d more lines", dropped))
	}
	if answer.Err = err; err == nil {
		answer.Err = g.vm.Run(&lua.LFunction{IsG: true, GFunction: func(L *lua.LState) int {
			answer.Values = g.spellAll(L, values)
			return 0
		}})
	}
	return answer
}

// rouse gives a file that is ready to run code. One whose top level has failed still has
// its globals, which is when they are most worth a look.
func (g *Group) rouse(path string) (*neuron, error) {
	path, err := g.cfg.Namespace.Script(g.ctx, path)
	if err != nil {
		return nil, err
	}
	n := g.neuronAt(g.cfg.Namespace, path)
	if g.prepare(n); n.state != awake {
		return nil, fmt.Errorf("%s is suspended until the next release: the log says why", path)
	}
	return n, nil
}

func (g *Group) evaluate(n *neuron, code string, args []lua.LValue) ([]lua.LValue, error) {
	program, err := compileEntry(code)
	if err != nil {
		return nil, asFault(err, promptName)
	}
	// A runaway stops short of the limit, beyond which the neuron would lose its state.
	g.vm.SetMemory(g.cfg.Limits.Memory / 4 * 3)
	n.enterSlice(g.slice, g.now)
	g.forStranger = true
	g.begin(activation{neuron: n})
	values, err := g.vm.Eval(g.vm.Load(program, n.env), args...)
	if err == nil && g.out.overran != "" {
		err = errors.New(g.out.overran)
	}
	g.out.overran, g.forStranger = "", false
	g.vm.SetMemory(g.cfg.Limits.Memory)
	g.end(nil)
	if err != nil {
		fault := asFault(err, promptName)
		fault.Traceback = scriptsCalls(fault.Traceback)
		return nil, fault
	}
	return values, nil
}

// scriptsCalls leaves only the calls in Lua, and nothing if those say no more than the fault's line.
func scriptsCalls(traceback string) string {
	lines := slices.DeleteFunc(strings.Split(traceback, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "\t[built-in]") || strings.HasPrefix(line, "\t(tail call")
	})
	if len(lines) <= 2 {
		return ""
	}
	return strings.Join(lines, "\n")
}

// Find gives the stored path of a script, and says whether it is one of this group's own.
func (g *Group) Find(path string) (stored string, member bool, err error) {
	stored, err = g.cfg.Namespace.Script(g.ctx, path)
	return stored, err == nil && g.cfg.Namespace.Manifest.GroupOf(stored) == g.cfg.Group, err
}
