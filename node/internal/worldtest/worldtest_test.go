package worldtest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"paranode/assets"
	"paranode/npl"
)

// inn is a copy of the world in testdata, with further files as pairs of path and text.
func inn(t *testing.T, files ...string) Config {
	t.Helper()
	dir := t.TempDir()
	err := os.CopyFS(dir, os.DirFS("testdata/inn"))
	for i := 0; i < len(files) && err == nil; i += 2 {
		err = os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	folder, err := assets.OpenFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	ns, err := npl.OpenNamespace(t.Context(), "", folder)
	if err != nil {
		t.Fatal(err)
	}
	return Config{Namespace: ns, Files: folder, Assets: folder, Main: "main.npl"}
}

// story is a world with one test, whose body starts on line 2.
func story(t *testing.T, body string, files ...string) Config {
	return inn(t, append(files, "a_test.npl", "test('it', function(world)\n"+body+"\nend)")...)
}

func failuresOf(r Result) string {
	var lines []string
	for _, f := range r.Failures {
		lines = append(lines, f.Error())
	}
	return strings.Join(lines, "\n")
}

func TestTheInnsTestsPass(t *testing.T) {
	cfg := inn(t)
	names, failure := List(t.Context(), cfg, "inn_test.npl")
	if failure != nil || len(names) != 9 {
		t.Fatalf("listed %q, %v", names, failure)
	}
	for _, name := range names {
		if r := Run(t.Context(), cfg, "inn_test.npl", name); len(r.Failures) > 0 {
			t.Errorf("%s:\n%s\n%s", name, failuresOf(r), strings.Join(r.Output, "\n"))
		}
	}
}

func TestFailuresSayWhereAndWhy(t *testing.T) {
	for body, want := range map[string]string{
		`expect(1):is("1")`:                            `a_test.npl:2: got 1, wanted "1"`,
		`expect(nil, "score"):is(0)`:                   `a_test.npl:2: score: got nil, wanted 0`,
		`expect({a = {1, 2}}):is({a = {1}})`:           "wanted {a = {1}}\n" + `at ["a"][2]: got 2, wanted nil`,
		`expect({}):isNot({})`:                         `got {}, wanted anything else`,
		`expect(1.1):isNear(1)`:                        `got 1.1, wanted 1, give or take 0.01`,
		`expect("2"):isAbove(1)`:                       `got "2", wanted more than 1`,
		`expect(1):isBelow(1)`:                         `got 1, wanted less than 1`,
		`expect({"ab"}):has("c")`:                      `got {"ab"}, wanted something that has "c"`,
		`expect({x = 1}):has({x = 2})`:                 `wanted something that has {x = 2}`,
		`expect({"ab"}):hasNo("b")`:                    `that has no "b"`,
		`expect(nil):hasNo("b")`:                       `got nil, wanted a text or a table`,
		`expect(function() return 1 end):becomes(2)`:   `got 1, wanted 2 within 30s`,
		`expect(function() end):fails("x")`:            `got no error, wanted one with "x"`,
		`expect(function() error("y") end):fails("z")`: `wanted an error with "z"`,
		`expect(1):equals(1)`:                          `expect(…) has no "equals": it has becomes,`,
		"expect(1 == 2)\nworld:wait(1)":                `a_test.npl:2: this expect checks nothing`,
		`expect(false) expect(1):is(1)`:                `a_test.npl:2: this expect checks nothing`,
		`world.join("Ann")`:                            `call it with a colon`,
		`world:wait(-1)`:                               `seconds must be from 0 to`,
		`world:waitUntil(function() end, 2)`:           `a_test.npl:2: the condition was still nil after 2s`,
		`world:globals("main.npl")`:                    `runs on each player's node`,
		`world:globals("nope.npl")`:                    `there is no file "nope.npl"`,
		`world:eval("server/desk.npl", "error('x')")`:  `a_test.npl:2: the code failed in server/desk.npl: prompt:1: x`,
		`world:join("A") world:join("A")`:              `A has joined already`,
		`world:join("A"):click("gnog")`:                `A cannot find "gnog": the things in sight are "gong", "rock"`,
		`world:join("A"):click("rock")`:                `it has no onclick`,
		`world:join("A"):walkTo(1/0, 0, 0)`:            `cannot walk that far`,
		`world:join("A"):press("Go")`:                  `the buttons and items on the screen are "Check in"`,
		`world:join("A"):key("any")`:                   `the key must be the name of one`,
		`world:join("A"):send("main.npl", {print})`:    `A cannot send that message`,
		`world:join("A"):screenshot("../a.png")`:       `a name within the folder of screenshots`,
		`NPL.activate("main.npl", {})`:                 `NPL.activate does not work in a test`,
		`NPL.find("urn:a:b", print)`:                   `NPL.find does not work in a test`,
		`ParaWorld.Get("a")`:                           `use the Host API through world:eval`,
		`test("inner", print)`:                         `cannot be called within a test`,
		`world:expectError("boom")`:                    `a_test.npl:2: wanted a script error with "boom", but there was none`,

		`world:join("A"):send("server/desk.npl", {crash = true})`:                                        "server/desk.npl:7: asked to (host)\na_test.npl:2: stopped here",
		`pcall(world.eval, world, "server/desk.npl", "NPL.activate('server/desk.npl', {crash = true})")`: "server/desk.npl:7: asked to (host)",
	} {
		if got := failuresOf(Run(t.Context(), story(t, body), "a_test.npl", "it")); !strings.Contains(got, want) {
			t.Errorf("%s\ngot:  %s\nwant: %s", body, got, want)
		}
	}
}

func TestAHostThatFailsToStartFailsEvenAnEmptyTest(t *testing.T) {
	for body, want := range map[string]string{"": "server/desk.npl:1: early (host)", "world:expectError('early')": ""} {
		if got := failuresOf(Run(t.Context(), story(t, body, "server/desk.npl", "error('early')"), "a_test.npl", "it")); got != want {
			t.Errorf("%q gives %q, want %q", body, got, want)
		}
	}
}

func TestATestThatNeverEndsIsEnded(t *testing.T) {
	for body, want := range map[string]string{
		`while world:time() < 1 do end`:                   "a_test.npl:2: instruction limit",
		`while true do pcall(world.wait, world, 0.1) end`: "the test seems to wait for ever",
	} {
		if got := failuresOf(Run(t.Context(), story(t, body, "paranode.toml", ""), "a_test.npl", "it")); !strings.Contains(got, want) || !strings.Contains(got, "for ever") {
			t.Errorf("%s\ngot:  %s\nwant: %s", body, got, want)
		}
	}
	cfg := story(t, `while true do world:wait(1) end`)
	cfg.Timeout = time.Nanosecond
	if got := failuresOf(Run(t.Context(), cfg, "a_test.npl", "it")); !strings.Contains(got, "still running after 1ns") {
		t.Errorf("got %s", got)
	}
}

func TestAWorldWithNoHostsStillHasItsPlayersMeet(t *testing.T) {
	cfg := story(t, `local a, b = world:join("A"), world:join("B") a:say("hi") expect(b:heard()):has("hi") expect(b:sights()):has("A")`, "paranode.toml", "")
	if got := failuresOf(Run(t.Context(), cfg, "a_test.npl", "it")); got != "" {
		t.Error(got)
	}
}

func TestAKeyStaysHeldWhileAnotherIsTapped(t *testing.T) {
	cfg := story(t, `local a = world:join("A")
	  a:hold("s") a:key("e") world:wait(1)
	  expect(a:position()):isBelow(-5)
	  expect(a:printed()):is({"down s", "down e", "up e"})
	  a:hold() world:wait(1)
	  local x = a:position()
	  world:wait(1)
	  expect(a:position()):is(x)`)
	if got := failuresOf(Run(t.Context(), cfg, "a_test.npl", "it")); got != "" {
		t.Error(got)
	}
}

func TestTheSeedAloneDecidesARun(t *testing.T) {
	cfg := story(t, `for i = 1, 5 do
	  local p = world:join("P" .. i)
	  p:walkTo(math.random(5), 0, -i)
	  print(p.nid, p:globals("main.npl").roll, p:ask("server/desk.npl").roll, p:sees("P1") and p:sees("P1").x, unpack(p:sights()))
	end`)
	run := func(seed uint64) []string {
		cfg.Seed = seed
		r := Run(t.Context(), cfg, "a_test.npl", "it")
		if len(r.Failures) > 0 || len(r.Output) != 5 {
			t.Fatal(failuresOf(r), r.Output)
		}
		return r.Output
	}
	if first, again, other := run(1), run(1), run(2); !slices.Equal(first, again) || slices.Equal(first, other) {
		t.Errorf("seeds 1, 1 and 2 give\n%q\n%q\n%q", first, again, other)
	}
}

func TestAFileThatFailsToLoadSaysWhere(t *testing.T) {
	for text, want := range map[string]string{
		"\ntest('a', function(":              "a_test.npl:2: ",
		"test('a', print)\ntest('a', print)": `a_test.npl:2: there is a test named "a" already`,
		"test('a')":                          "a_test.npl:1: body must be a function, not nil",
	} {
		if _, failure := List(t.Context(), inn(t, "a_test.npl", text), "a_test.npl"); failure == nil || !strings.HasPrefix(failure.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, failure, want)
		}
	}
}

func TestEveryNameIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/testing.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range Names() {
		if !strings.Contains(string(page), "`"+strings.Replace(name, "expect:", ":", 1)) {
			t.Errorf("docs/testing.md lacks %s", name)
		}
	}
}
