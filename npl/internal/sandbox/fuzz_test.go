package sandbox_test

import (
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

var tight = sandbox.Limits{Instructions: 50_000, Memory: 1 << 20}

// survive checks that a script fails, if it does, as a script may: with a place,
// with no bug showing, and leaving the VM in order.
func survive(t *testing.T, source string, args ...lua.LValue) {
	w := newWorld(t, tight)
	if failure := w.try("fuzz.lua", source, args...); failure != nil {
		bug := strings.HasPrefix(failure.Message, "internal error")
		if bug || failure.Path == "" || failure.Line < 1 {
			t.Fatalf("%v\n%s", failure, failure.Traceback)
		}
	}
	expect(t, "values left on the stack", w.State().GetTop(), 0)
}

func FuzzCompileAndRun(f *testing.F) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.lua"))
	for _, path := range paths {
		for line := range strings.Lines(readFile(f, path)) {
			f.Add(strings.TrimPrefix(line, "try"))
		}
	}
	f.Fuzz(func(t *testing.T, source string) { survive(t, source) })
}

func FuzzPattern(f *testing.F) {
	f.Add("f(a) = 1", "^(%w+)%b()()%s*=[^%d]-%f[%d](.)%1?$", "%2%%")
	f.Fuzz(func(t *testing.T, subject, pattern, with string) {
		survive(t, `local s, p, with = ...
			local first, last = s:find(p)
			if first and (first < 1 or last > #s or last < first - 1) then error("internal error: span") end
			if s:gsub(p, "%0") ~= s then error("internal error: identity") end
			for _ in s:gmatch(p) do end
			s:gsub(p, with)`, lua.LString(subject), lua.LString(pattern), lua.LString(with))
	})
}

func FuzzFormat(f *testing.F) {
	f.Add("%-+8.3f %#x %5s %q %c%%", 65.5, "a\n\x00\"")
	f.Fuzz(func(t *testing.T, format string, n float64, text string) {
		survive(t, `local format, n, text = ...
			if loadstring(("return %q"):format(text))() ~= text then error("internal error: quoting") end
			os.date(format, n)
			format:format(n, n, text, text, n)`, lua.LString(format), lua.LNumber(n), lua.LString(text))
	})
}
