package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	// The first line of a file in the guide is a comment with its path.
	fileHeading = regexp.MustCompile(`^(?:--|#) (\S+\.\w+)\n`)
)

// TestTheGuide follows docs/scripting.md as a reader would: it saves each file
// in one folder, and checks what each command prints, errors included.
func TestTheGuide(t *testing.T) {
	dir, unrun := t.TempDir(), 0
	for _, block := range codeBlock.FindAllStringSubmatch(read(t, "../../docs/scripting.md"), -1) {
		language, text := block[1], block[2]
		switch heading := fileHeading.FindStringSubmatch(text); {
		case language == "console":
			command, want, _ := strings.Cut(text, "\n")
			got := paranode(t, dir, strings.Fields(strings.TrimPrefix(command, "$ paranode "))...)
			if got.stderr+got.stdout != want {
				t.Errorf("%s printed:\n%s%swant:\n%s", command, got.stderr, got.stdout, want)
			}
			unrun = 0
		case heading != nil:
			path := filepath.Join(dir, heading[1])
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
			unrun++
		default:
			t.Errorf("this example is neither a file nor a command, so nothing checks it:\n%s", text)
		}
	}
	if files, _ := os.ReadDir(dir); unrun > 0 || len(files) == 0 {
		t.Errorf("%d files of the guide are never run", unrun)
	}
}
