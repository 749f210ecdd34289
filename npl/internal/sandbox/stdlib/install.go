package stdlib

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/pattern"
)

// Config is what the library needs from outside.
type Config struct {
	// Random is behind math.random.
	Random *rand.PCG
	Now    func() time.Time
	Print  func(line string)
}

// library is the state that one machine's functions share.
type library struct {
	Config
	started  time.Time
	random   *rand.Rand
	patterns map[patternKey]*pattern.Pattern
}

type (
	thread    = machine.Thread
	functions map[string]func(*thread) int
)

// Install defines the standard library in m.
func Install(m *machine.Machine, config Config) {
	l := &library{Config: config, started: config.Now()}
	l.random, l.patterns = rand.New(l.Random), map[patternKey]*pattern.Pattern{}
	globals := m.Globals
	globals.Define("_VERSION", lua.LString("Lua 5.1"))
	globals.Define("next", machine.Next)
	l.base().addTo(globals)
	globals.Bind("getfenv", getfenv)
	globals.Bind("getmetatable", getmetatable)
	globals.Bind("load", load)
	globals.Bind("loadstring", loadstring)
	globals.Bind("setfenv", setfenv)
	coroutines.addTo(globals.Nested("coroutine"))
	l.addMath(globals.Nested("math"))
	l.clock().addTo(globals.Nested("os"))
	l.strings().addTo(globals.Nested("string"))
	tables.addTo(globals.Nested("table"))
}

// addTo goes in order of name, which is then the order of pairs.
func (f functions) addTo(l *machine.Library) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		l.Define(name, machine.Function(f[name]))
	}
}

func returnInt(t *thread, n int) int { return t.Return(t.Number(float64(n))) }
