package sandbox

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/compile"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/syntax"
)

// Program is a compiled file. It is immutable, and VMs may share it.
type Program code.Program

// Compile compiles a file, which may have a byte order mark, any line endings
// and a #! line. An error is an *Error.
func Compile(path string, source []byte) (*Program, error) {
	var program *code.Program
	text, err := syntax.FileText(source)
	if err == nil {
		program, err = compile.Chunk(path, text, false)
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		err = &Error{Path: path, Line: fault.Line, Message: fault.Message + syntaxHint(text, fault.Line, fault.Message)}
	}
	return (*Program)(program), err
}

// CompileString compiles code that is no file, as loadstring does.
func CompileString(name, source string) (*Program, error) {
	program, err := compile.Chunk(name, source, true)
	return (*Program)(program), err
}

// NewEnv makes the globals of one file. The built-ins are not entries of the
// table, though scripts and LState.GetField see them there. Its Metatable field
// is the sandbox's, as is that of a library: do not change them.
func (vm *VM) NewEnv() *lua.LTable { return vm.machine.NewEnv() }

// Load returns the top level of a program, as a function with env for its globals.
func (vm *VM) Load(p *Program, env *lua.LTable) *lua.LFunction {
	vm.machine.Allocated(p.Bytes)
	return layout.NewClosure(p.Protos[0], env)
}
