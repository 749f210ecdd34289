package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paranode/cmd/paranode/internal/starter"
)

func succeed(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	got := paranode(t, dir, args...)
	if !got.state.Success() {
		t.Fatalf("paranode %s: %v:\n%s%s", strings.Join(args, " "), got.state, got.stdout, got.stderr)
	}
	return got
}

func TestEveryTemplateIsCleanAndPassesItsTests(t *testing.T) {
	for _, template := range starter.Templates() {
		t.Run(template.Name, func(t *testing.T) {
			dir := t.TempDir()
			succeed(t, dir, "init", ".", "--template", template.Name)
			if got := succeed(t, dir, "check", ".", "--json"); got.stdout != "" {
				t.Errorf("check found:\n%s", got.stdout)
			}
			if got := succeed(t, dir, "test", ".", "--json"); got.stdout == "" {
				t.Error("it has no test")
			}
		})
	}
}

// diagnostic is the file and the code of one, as the language server prints it.
var diagnostic = regexp.MustCompile(`([\w./-]+):\d+:\d+.*\[(?:Warning|Error)\](?s:.*?)\(([a-z]+(?:-[a-z]+)+)\)`)

func TestTheLanguageServerKnowsTheAPI(t *testing.T) {
	server, err := exec.LookPath("lua-language-server")
	if err != nil {
		t.Skip("install lua-language-server to check the definitions with it")
	}
	dir := t.TempDir()
	for _, template := range starter.Templates() {
		if _, err := template.Write(filepath.Join(dir, template.Name)); err != nil {
			t.Fatal(err)
		}
	}
	// A guest's globals are whatever its host hands it, so no editor can know them.
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	for _, guests := range []string{"guest", "aiwars/droids"} {
		if err := os.RemoveAll(filepath.Join(dir, "examples", guests)); err != nil {
			t.Fatal(err)
		}
	}
	mistakes := "ParaScene.Attch(1)\nParaScene.GetPlayer():SetColor('red', 0, 0)\nprint(io)\nprint(os.exit)\n"
	if err := os.WriteFile(filepath.Join(dir, "mistakes.npl"), []byte(mistakes), 0o666); err != nil {
		t.Fatal(err)
	}
	succeed(t, dir, "init", ".", "--definitions")
	// A library's own mistakes are not reported, so the definitions are checked as a workspace too.
	library := filepath.Join(dir, ".luals", "paranode")
	if err := os.WriteFile(filepath.Join(library, ".luarc.json"), []byte(read(t, filepath.Join(dir, ".luarc.json"))), 0o666); err != nil {
		t.Fatal(err)
	}
	for workspace, want := range map[string][]string{
		library: nil,
		dir:     {"mistakes.npl param-type-mismatch", "mistakes.npl undefined-field", "mistakes.npl undefined-field", "mistakes.npl undefined-global"},
	} {
		scratch := t.TempDir()
		cmd := exec.CommandContext(t.Context(), server, "--check", ".", "--logpath", scratch, "--metapath", scratch)
		cmd.Dir = workspace
		out, _ := cmd.CombinedOutput() // its status says only whether it found something
		text := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(string(out), "")
		var got []string
		for _, found := range diagnostic.FindAllStringSubmatch(text, -1) {
			got = append(got, found[1]+" "+found[2])
		}
		if slices.Sort(got); !slices.Equal(got, want) || !strings.Contains(text, "Diagnosis complete") {
			t.Errorf("the language server found %q, want %q:\n%s", got, want, text)
		}
	}
}
