package sandbox_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"paranode/npl/internal/sandbox"
)

var (
	rounds = flag.Int("lua.rounds", 2, "rounds of each differential test; try 300 for a long run")
	seed   = flag.Uint64("lua.seed", 1, "seed of the first round")
)

// reference returns what lua5.1 prints for a script.
func reference(t *testing.T, name, source string) string {
	t.Helper()
	interpreter, err := exec.LookPath("lua5.1")
	if err != nil {
		t.Skip("lua5.1 is not installed")
	}
	// A generated program that runs away must not take the machine with it.
	command := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -v 1000000; ulimit -t 60; exec "$0" "$1"`, interpreter, name)
	command.Dir, command.Env = t.TempDir(), []string{"TZ=UTC", "LC_ALL=C"}
	if err := os.WriteFile(filepath.Join(command.Dir, name), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("lua5.1: %v\n%s", err, output[max(len(output)-2000, 0):])
	}
	return string(output)
}

// Each script in testdata prints its .out, which is what lua5.1 prints.
func TestScriptsPrintWhatTheReferenceDoes(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.out"))
	if len(paths) == 0 {
		t.Fatal("testdata is empty")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".out") + ".lua"
		t.Run(name, func(t *testing.T) {
			source, want := readFile(t, filepath.Join("testdata", name)), readFile(t, path)
			sameLines(t, newWorld(t, sandbox.Limits{}).run(name, source), want)
			sameLines(t, reference(t, name, source), want)
		})
	}
}

func sameLines(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		expect(t, fmt.Sprint("line ", i+1), gotLines[i], wantLines[i])
	}
	expect(t, "lines", len(gotLines), len(wantLines))
}

// dice is a source of choices.
type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// join puts together from least to most results of one.
func (d dice) join(least, most int, separator string, one func() string) string {
	parts := make([]string, least+d.IntN(most-least+1))
	for i := range parts {
		parts[i] = one()
	}
	return strings.Join(parts, separator)
}

func (d dice) word(most int, pieces ...string) string {
	return d.join(0, most, "", func() string { return d.pick(pieces...) })
}

// quoted writes any bytes as a Lua string.
func quoted(s string) string {
	var text strings.Builder
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&text, `\%03d`, c)
		} else {
			text.WriteByte(c)
		}
	}
	return `"` + text.String() + `"`
}

var (
	// The reference shows the sign of NaN, which depends on the processor.
	signedNaN = regexp.MustCompile(`(?i)[-+ ]*nan *`)
	// The reference guesses which name gave the value of "and" or "or"; we do not.
	faultLine = regexp.MustCompile(`case:(\d+): attempt`)
	culprit   = regexp.MustCompile(`(?:local|global|upvalue|field) '[^']*' \((a \w+ value)\)`)
)

func agree(chunk, got, want string) bool {
	notes := func(line string) []string { return strings.Split(signedNaN.ReplaceAllString(line, "nan"), " ; ") }
	return slices.EqualFunc(notes(got), notes(want), func(got, want string) bool {
		place := faultLine.FindStringSubmatch(want)
		if got == want || place == nil {
			return got == want
		}
		n, _ := strconv.Atoi(place[1])
		line := strings.Split(chunk, "\n")[n-1]
		return (strings.Contains(line, " and ") || strings.Contains(line, " or ")) && got == culprit.ReplaceAllString(want, "$1")
	})
}

// differ runs generated chunks here and in lua5.1, under testdata/driver.lua.
func differ(t *testing.T, each int, generate func(dice) string) {
	driver := readFile(t, filepath.Join("testdata", "driver.lua"))
	for round := range uint64(*rounds) {
		d, chunks, script := dice{rand.New(rand.NewPCG(*seed+round, 0))}, make([]string, each), []string{driver}
		for i := range chunks {
			chunks[i] = generate(d)
			script = append(script, "case("+quoted(chunks[i])+")")
		}
		source := strings.Join(script, "\n")
		want := strings.Split(reference(t, "all.lua", source), "\n")
		got := strings.Split(newWorld(t, sandbox.Limits{Instructions: 1 << 32}).run("all.lua", source), "\n")
		for i, chunk := range chunks {
			if !agree(chunk, got[i], want[i]) {
				t.Fatalf("seed %d:\n%s\n got %s\nwant %s", *seed+round, chunk, got[i], want[i])
			}
		}
	}
}
