package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paranode/cmd/paranode/internal/terminal"
)

var (
	docCode     = regexp.MustCompile("(?s)```.*?```")
	docLink     = regexp.MustCompile("`[^`\n]*`|\\]\\(([^)#\\s]*)#?([^)\\s]*)\\)")
	docHeading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose is a page without its blocks of code.
func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return docCode.ReplaceAllString(string(text), "")
}

func anchorsOf(t *testing.T, page string) (anchors []string) {
	for _, heading := range docHeading.FindAllStringSubmatch(prose(t, page), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhereAndReachEveryFile(t *testing.T) {
	files, _ := filepath.Glob("../../docs/*.*")
	linked := map[string]bool{}
	for _, page := range append(files, "../../README.md") {
		if filepath.Ext(page) != ".md" {
			continue
		}
		for _, link := range docLink.FindAllStringSubmatch(prose(t, page), -1) {
			path, anchor, target := link[1], link[2], page
			if path+anchor == "" || strings.Contains(path, "://") {
				continue
			}
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
				linked[target] = true
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s: %s has no heading %s", page, target, anchor)
			}
		}
	}
	for _, file := range files {
		if !linked[file] {
			t.Errorf("nothing links to %s", file)
		}
	}
}

func TestEveryCommandHasARowInTheManual(t *testing.T) {
	page := strings.ReplaceAll(prose(t, "../../docs/commands.md"), `\|`, "")
	for _, command := range (&app{out: terminal.New(os.Stdout, os.Stderr)}).rootCommand().Commands() {
		if !command.Hidden && !regexp.MustCompile("(?m)^\\| (`[^|]*)?`"+command.Name()+"[ `]").MatchString(page) {
			t.Errorf("%s has none", command.Name())
		}
	}
}
