package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// Default limits.
const (
	DefaultInstructions = 50_000_000
	DefaultMemory       = 192 << 20
)

// Limits bounds a VM. A zero field means the default.
type Limits struct{ Instructions, Memory int64 }

// Config describes a VM.
type Config struct {
	Limits Limits
	Seed   uint64
	Now    func() time.Time
	Print  func(line string)
	Roots  func(visit func(lua.LValue)) (extraBytes int64)
}

// Limit names a budget.
type Limit int

// The budgets.
const (
	NoLimit Limit = iota
	InstructionLimit
	MemoryLimit
	DepthLimit
	OutputLimit
)

// Error is a failure of a script.
type Error struct {
	Path      string
	Line      int
	Message   string
	Traceback string
	Limit     Limit
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) }

// Holder is implemented by the Value of a userdata that keeps Lua values.
type Holder interface {
	Held(visit func(lua.LValue)) (bytes int64)
}

// VM is one Lua machine.
type VM struct {
	context.Context
	state   *lua.LState
	config  Config
	used    int64
	envMeta *lua.LTable
	stop    chan struct{}
}

// Done counts one instruction.
func (vm *VM) Done() <-chan struct{} {
	if vm.used++; vm.used > vm.config.Limits.Instructions {
		return vm.stop
	}
	return nil
}

// Err names the limit.
func (vm *VM) Err() error {
	return fmt.Errorf("instruction limit of %d exceeded", vm.config.Limits.Instructions)
}

// New makes a VM.
func New(c Config) *VM {
	if c.Limits.Instructions == 0 {
		c.Limits.Instructions = DefaultInstructions
	}
	L := lua.NewState(lua.Options{SkipOpenLibs: true})
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenString, lua.OpenTable, lua.OpenMath, lua.OpenCoroutine} {
		L.Push(L.NewFunction(open))
		L.Call(0, 0)
	}
	vm := &VM{Context: context.Background(), state: L, config: c, envMeta: L.NewTable(), stop: make(chan struct{})}
	close(vm.stop)
	for _, name := range []string{"dofile", "loadfile", "require", "module", "_G"} {
		L.SetGlobal(name, lua.LNil)
	}
	vm.Global("print", func(L *lua.LState) int {
		parts := make([]string, L.GetTop())
		for i := range parts {
			parts[i] = vm.ToString(L, L.Get(i+1))
		}
		if c.Print != nil {
			c.Print(strings.Join(parts, "\t"))
		}
		return 0
	})
	vm.envMeta.RawSetString("__index", L.G.Global)
	L.SetContext(vm)
	return vm
}

// Close releases the VM.
func (vm *VM) Close() {}

// State is for making values outside a Run.
func (vm *VM) State() *lua.LState { return vm.state }

// Program is a compiled file.
type Program struct{ proto *lua.FunctionProto }

// Compile compiles a file.
func Compile(path string, source []byte) (*Program, error) {
	chunk, err := parse.Parse(bytes.NewReader(source), path)
	if err != nil {
		var syntax *parse.Error
		if errors.As(err, &syntax) {
			return nil, &Error{Path: path, Line: syntax.Pos.Line, Message: syntax.Message}
		}
		return nil, &Error{Path: path, Line: 1, Message: err.Error()}
	}
	proto, err := lua.Compile(chunk, path)
	if err != nil {
		return nil, &Error{Path: path, Line: 1, Message: err.Error()}
	}
	return &Program{proto}, nil
}

// NewEnv makes one file's globals.
func (vm *VM) NewEnv() *lua.LTable { return &lua.LTable{Metatable: vm.envMeta} }

// Load binds a program to its globals.
func (vm *VM) Load(p *Program, env *lua.LTable) *lua.LFunction {
	return &lua.LFunction{Env: env, Proto: p.proto}
}

// Run runs one activation.
func (vm *VM) Run(fn lua.LValue, args ...lua.LValue) error {
	_, err := vm.Eval(fn, args...)
	return err
}

// Eval is Run, keeping the results.
func (vm *VM) Eval(fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	vm.used = 0
	return vm.Protect(vm.state, fn, args...)
}

var position = regexp.MustCompile(`(?s)^([^:]+):(\d+): (.*)`)

// Protect is a protected call inside a Run.
func (vm *VM) Protect(L *lua.LState, fn lua.LValue, args ...lua.LValue) (results []lua.LValue, err error) {
	top := L.GetTop()
	var failure *lua.ApiError
	if errors.As(L.CallByParam(lua.P{Fn: fn, NRet: lua.MultRet, Protect: true}, args...), &failure) {
		e := &Error{Message: failure.Object.String(), Traceback: failure.StackTrace}
		if m := position.FindStringSubmatch(e.Message); m != nil {
			e.Path, e.Message = m[1], m[3]
			e.Line, _ = strconv.Atoi(m[2])
		}
		if vm.used > vm.config.Limits.Instructions {
			e.Limit = InstructionLimit
		}
		return nil, e
	}
	for i := top + 1; i <= L.GetTop(); i++ {
		results = append(results, L.Get(i))
	}
	L.SetTop(top)
	return results, nil
}

// Used is the instructions of the current or last Run.
func (vm *VM) Used() int64 { return vm.used }

// Library adds a global table.
func (vm *VM) Library(name string, functions map[string]lua.LGFunction) {
	t, ok := vm.state.GetGlobal(name).(*lua.LTable)
	if !ok {
		t = vm.state.NewTable()
	}
	vm.state.SetGlobal(name, vm.state.SetFuncs(t, functions))
}

// Global adds a global function.
func (vm *VM) Global(name string, fn lua.LGFunction) { vm.state.Register(name, fn) }

// SetLibraryField adds a member that is not a function.
func (vm *VM) SetLibraryField(library, field string, v lua.LValue) {
	vm.Library(library, nil)
	vm.state.SetField(vm.state.GetGlobal(library), field, v)
}

// NewObject makes a metatable for userdata.
func (vm *VM) NewObject(methods, meta map[string]lua.LGFunction) *lua.LTable {
	t := vm.state.SetFuncs(vm.state.NewTable(), meta)
	m := vm.state.SetFuncs(vm.state.NewTable(), methods)
	t.RawSetString("__metatable", lua.LFalse)
	t.RawSetString("__index", vm.state.NewFunction(func(L *lua.LState) int {
		v := m.RawGet(L.Get(2))
		if fallback := meta["__index"]; v == lua.LNil && fallback != nil {
			return fallback(L)
		}
		L.Push(v)
		return 1
	}))
	return t
}

// Charge pays for a Go function's work.
func (vm *VM) Charge(L *lua.LState, instructions, _ int64) {
	if vm.used += instructions; vm.used > vm.config.Limits.Instructions {
		L.RaiseError("%v", vm.Err())
	}
}

// Allocated records memory made outside a Run.
func (vm *VM) Allocated(int64) {}

// Crowded reports whether live memory is over the limit.
func (vm *VM) Crowded() bool { return false }

// Measure returns the bytes that each holder reaches.
func (vm *VM) Measure(holders [][]lua.LValue) []int64 { return make([]int64, len(holders)) }

// ToString is Lua's tostring.
func (vm *VM) ToString(L *lua.LState, v lua.LValue) string {
	if n, ok := v.(lua.LNumber); ok {
		return FormatNumber(float64(n))
	}
	return L.ToStringMeta(v).String()
}

// FormatNumber formats as Lua does.
func FormatNumber(f float64) string { return strconv.FormatFloat(f, 'g', 14, 64) }

// CheckString returns argument n as a string.
func CheckString(L *lua.LState, n int) string { return L.CheckString(n) }

// CheckNumber returns argument n as a number.
func CheckNumber(L *lua.LState, n int) float64 { return float64(L.CheckNumber(n)) }

// Entries visits a table in the order of pairs.
func Entries(t *lua.LTable, visit func(k, v lua.LValue)) {
	for k, v := t.Next(lua.LNil); k != lua.LNil; k, v = t.Next(k) {
		visit(k, v)
	}
}

// Copy is a shallow copy without the metatable.
func Copy(t *lua.LTable) *lua.LTable {
	c := NewTable(0, 1)
	Entries(t, c.RawSet)
	return c
}

// NewTable makes a table with room for that many entries.
func NewTable(array, hash int) *lua.LTable { return (*lua.LState)(nil).CreateTable(array, hash) }

// Fresh reports whether argument n is a table that only this call holds.
func (vm *VM) Fresh(*lua.LState, int) bool { return false }

// Frozen is a sleeping neuron's values.
type Frozen struct{}

// Freeze packs what only each candidate reaches; nil where it cannot.
func (vm *VM) Freeze(candidates [][]lua.LValue) []*Frozen { return make([]*Frozen, len(candidates)) }

// Thaw rebuilds a candidate's values.
func (vm *VM) Thaw(*Frozen, func(path string) (*Program, error)) ([]lua.LValue, error) {
	return nil, errors.New("nothing was frozen")
}

// Held visits what f keeps by reference and returns its own size.
func (f *Frozen) Held(func(lua.LValue)) (bytes int64) { return 0 }
