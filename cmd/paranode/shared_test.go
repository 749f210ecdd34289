package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shared gives the files that match a pattern in the test data beside the repository.
func shared(t testing.TB, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../../../shared", pattern))
	if len(paths) == 0 {
		t.Skipf("there is no shared/%s beside the repository", pattern)
	}
	return paths
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// outcome is a finished run of the real command.
type outcome struct {
	stdout, stderr string
	state          *os.ProcessState
}

func paranode(t testing.TB, dir string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "paranode", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState}
}

func TestConformanceCasesPrintWhatLuaPrints(t *testing.T) {
	for _, path := range shared(t, "lua/conformance/*.lua") {
		got, want := paranode(t, "", "run", path), read(t, strings.TrimSuffix(path, ".lua")+".out")
		if got.stdout != want || !got.state.Success() {
			t.Errorf("%s printed:\n%s%swant:\n%s", path, got.stdout, got.stderr, want)
		}
	}
}

func TestRunawaysAreStoppedByName(t *testing.T) {
	for _, path := range shared(t, "lua/runaway/*.lua") {
		name := filepath.Base(path)
		got := paranode(t, "", "run", path)
		if got.state.ExitCode() != exitFailed || !regexp.MustCompile(`^`+name+`:\d+: .*limit`).MatchString(got.stderr) {
			t.Errorf("%s ended with %v:\n%s", name, got.state, got.stderr)
		}
	}
}

// expectedRows reads a table of the corpus, with each row's file made a path.
func expectedRows(t *testing.T, folder string) (rows [][]string) {
	table := shared(t, "corpus/"+folder+"/EXPECTED.tsv")[0]
	for _, line := range strings.Split(strings.TrimSpace(read(t, table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		row[0] = filepath.Join(filepath.Dir(table), row[0])
		rows = append(rows, row)
	}
	return rows
}

func TestInspectMatchesTheModelsOfTheCorpus(t *testing.T) {
	for _, row := range expectedRows(t, "gltf") {
		var got, want modelReport
		ran := paranode(t, "", "inspect", row[0])
		if _, err := fmt.Sscan(strings.Join(row[1:4], " "), &want.Triangles,
			&want.Min[0], &want.Min[1], &want.Min[2], &want.Max[0], &want.Max[1], &want.Max[2]); err != nil {
			t.Fatal(err)
		}
		ok := json.Unmarshal([]byte(ran.stdout), &got) == nil && got.Triangles == want.Triangles
		tolerance := 1e-4 * max(want.Max[0]-want.Min[0], want.Max[1]-want.Min[1], want.Max[2]-want.Min[2])
		for axis := range 3 {
			ok = ok && math.Abs(got.Min[axis]-want.Min[axis]) <= tolerance && math.Abs(got.Max[axis]-want.Max[axis]) <= tolerance
		}
		if !ok || strings.Contains(ran.stdout, "no such") {
			t.Errorf("%s: got %s%s, want %+v", row[0], ran.stdout, ran.stderr, want)
		}
	}
}

func TestInspectMeasuresAndConvertsTheImagesOfTheCorpus(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.png")
	for _, row := range expectedRows(t, "images") {
		want := fmt.Sprintf(`{"width":%s,"height":%s,`, row[1], row[2])
		original, converted := paranode(t, "", "inspect", row[0], "--png", out), paranode(t, "", "inspect", out)
		if !strings.HasPrefix(original.stdout, want) || converted.stdout != want+`"format":"png"}`+"\n" {
			t.Errorf("%s: got %s%s and then %s", row[0], original.stdout, original.stderr, converted.stdout)
		}
	}
}
