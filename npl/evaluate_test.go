package npl

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// typed gives all that an entry in main.npl shows.
func (r *rig) typed(code string) string {
	answer := r.Prompt("main.npl", code)
	lines := answer.Printed
	if len(answer.Values) > 0 {
		lines = append(lines, strings.Join(answer.Values, ", "))
	}
	if answer.Err != nil {
		lines = append(lines, answer.Err.Error())
	}
	return strings.Join(lines, "\n")
}

func (r *rig) types(code, want string) *rig {
	r.t.Helper()
	if got := r.typed(code); got != want {
		r.t.Errorf("%s\ngave: %s\nwant: %s", code, got, want)
	}
	return r
}

func TestThePromptShowsValuesPrintsAndErrors(t *testing.T) {
	r := newRig(t, parseFiles("count = 3\nfunction fail() error('no') end"))
	for _, entry := range [][2]string{
		{"", ""},
		{"count + 1, nil, 'a'", `4, nil, "a"`},
		{"#'abc'", "3"},
		{"count = 5", ""},
		{"local n = count\nreturn n * 2", "10"},
		{"print('a') log('b')", "a\nmain.npl: b"},
		{`"\27[0m\n\255é\226\128\174"`, `"\027[0m\n\255é\226\128\174"`},
		{"{1, {2}, a = true, ['b c'] = fail}", `{1, {2}, a = true, ["b c"] = <function main.npl:2>}`},
		{"local t, u = {}, {} t.t, t[1], t[2] = t, u, u return t", "{{}, {}, t = <cycle>}"},
		{"{a = {('x'):rep(40), ('y'):rep(40)}}", "{\n  a = {\n    \"" + strings.Repeat("x", 40) + "\",\n    \"" + strings.Repeat("y", 40) + "\",\n  },\n}"},
		{"setmetatable({}, {__tostring = error, __index = error})", "{}"},
		{"print(1) fail()", "1\nmain.npl:2: no"},
		{"\n\nx = = 1", "prompt:3: unexpected symbol near '='"},
	} {
		r.types(entry[0], entry[1])
	}
	r.expect().expectFaults()
}

func TestThePromptCutsShortWhatIsHuge(t *testing.T) {
	r := newRig(t, parseFiles("x = 1"))
	for _, code := range []string{
		"local t = {} for i = 1, 60 do t = {t, t, t} end return t",
		"local t = {} for i = 1, 1e5 do t[i] = ('x'):rep(100) .. i end return t",
		"('x'):rep(1e7)",
		"for i = 1, 1e5 do print(i) end",
		"unpack({('x'):rep(5000):byte(1, -1)})",
	} {
		if got := r.typed(code); len(got) > maxPromptBytes || !strings.Contains(got, "…") {
			t.Errorf("%s gave %d bytes: %.200s", code, len(got), got)
		}
	}
}

func TestThePromptCannotGetItsNeuronSuspended(t *testing.T) {
	r := newRig(t, parseFiles("count = 7 NPL.this(function() if msg.show then print(count) end end)"), tight).start()
	for range maxOverruns + 1 {
		for code, want := range map[string]string{
			"while true do end":                                               "instruction limit",
			"local function f() return 1 + f() end f()":                       "stack overflow",
			"hoard = {} for i = 1, 1e9 do hoard[i] = ('x'):rep(1e5) .. i end": "memory",
		} {
			if got := r.typed(code); !strings.Contains(got, want) {
				t.Errorf("%s gave %.200s", code, got)
			}
			r.run(time.Second).types("hoard = nil", "")
		}
	}
	r.types("NPL.activate('main.npl', {show = true})", "0").run(0).expect("7").expectFaults()
}

func TestThePromptWakesANeuron(t *testing.T) {
	source := parseFiles(fmt.Sprintf("count = 2 for i = 1, %d do NPL.load('lib' .. i .. '.npl') end", minSleepBatch))
	for i := range minSleepBatch {
		source[fmt.Sprintf("lib%d.npl", i+1)] = "x = 1"
	}
	r := newRig(t, source).start().types("function twice() return 2 * count end", "")
	if r.sleepAll(); r.neurons["main.npl"].state != asleep {
		t.Fatal("it did not sleep")
	}
	r.types("twice()", "4")
}

func TestWhatThePromptChangesSurvivesAReload(t *testing.T) {
	r := newRig(t, parseFiles("count, limit = 0, 1")).start().types("count = 5", "")
	if err := r.Reload(parseFiles("count, limit = 0, 2").open(t, thisName)); err != nil {
		t.Fatal(err)
	}
	r.types("count, limit", "5, 2")
}

func TestUnfinishedEntries(t *testing.T) {
	for code, want := range map[string]bool{
		"": false, "x": false, "x = 1": false, "x = = 1": false, "end": false, "f() -- (": false,
		"if x then": true, "1 +": true, "{a = 1,": true, "x = [[a": true, "function f()\nreturn 1": true, "--[[": true, "=1 +": true,
	} {
		if Unfinished(code) != want {
			t.Errorf("Unfinished(%q) is %v", code, !want)
		}
	}
}

func TestATestFileIsNoNeuron(t *testing.T) {
	r := newRig(t, parseFiles("print(NPL.activate('a_test.npl', {}), pcall(NPL.load, 'A_Test.npl'))\n-- a_test.npl --\nprint('ran')")).start()
	if len(r.printed) != 1 || !strings.HasPrefix(r.printed[0], "6\tfalse") || !strings.Contains(r.printed[0], "is no neuron but a test") {
		t.Errorf("printed %q", r.printed)
	}
}

func FuzzPrompt(f *testing.F) {
	for _, seed := range []string{"1 +", "_G", "'\\255\\27'", "x = {[{}] = print} return x", "coroutine.create(function() end)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		r := newRig(t, parseFiles("x = 1"), tight)
		answer := r.Prompt("main.npl", code)
		if Unfinished(code) && answer.Err == nil {
			t.Errorf("%q is unfinished, but it ran", code)
		}
		if shown := strings.Join(answer.Values, ""); !utf8.ValidString(shown) || strings.Contains(shown, "\x1b") {
			t.Errorf("%q shows %q", code, shown)
		}
	})
}
