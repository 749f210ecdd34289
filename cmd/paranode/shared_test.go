package main

import (
	"bytes"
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
