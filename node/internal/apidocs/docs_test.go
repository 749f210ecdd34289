package apidocs

import (
	"regexp"
	"strings"
	"testing"
)

var (
	code = regexp.MustCompile("(?s)```.*?```|`[^`\n]+`")
	word = regexp.MustCompile(`\w+`)
	// qualified is a name with its library, anywhere in the docs.
	qualified = regexp.MustCompile(`\b(NPL|LOG|commonlib|Para[A-Z][A-Za-z]+)\.(\w+)`)
	// listed is a call or an event in the first column of a reference table.
	listed    = regexp.MustCompile("[`:.](?:([A-Za-z]+)[({]|(on[a-z]+)`)")
	callTable = regexp.MustCompile(`^\| [^|]*\b(call|method|field|event)\b[^|]*\|.*\n\|-`)
)

func TestEveryDefinitionIsInItsPage(t *testing.T) {
	words := map[string]map[string]bool{}
	for _, d := range readDefinitions(t).all {
		if words[d.page] == nil {
			page := read(t, d.page)
			words[d.page] = map[string]bool{}
			headings := regexp.MustCompile(`(?m)^#+ \w+$`).FindAllString(page, -1)
			for _, name := range word.FindAllString(strings.Join(append(code.FindAllString(page, -1), headings...), " "), -1) {
				words[d.page][name] = true
			}
		}
		if !words[d.page][d.name] {
			t.Errorf("%s defines %s: describe it in %s, with `%s` in backquotes", d.file, d, d.page, d.name)
		}
	}
}

func TestEveryNameInTheDocsExists(t *testing.T) {
	runtime := readAPI(t)
	for _, page := range append(filesIn(t, "docs/*.md"), "README.md") {
		for i, line := range strings.Split(read(t, page), "\n") {
			// These show names that do not exist on purpose.
			if page == "docs/checking.md" || strings.Contains(line, "did you mean") {
				continue
			}
			for _, name := range qualified.FindAllStringSubmatch(line, -1) {
				if !runtime[name[1]][name[2]] {
					t.Errorf("%s:%d: scripts do not have %s: correct it", page, i+1, name[0])
				}
			}
		}
	}
}

func TestEveryListedCallIsDefined(t *testing.T) {
	defined, pages := map[string]bool{}, map[string]bool{}
	for _, d := range readDefinitions(t).all {
		defined[d.name], pages[d.page] = true, true
	}
	// Input events are arguments, and not fields.
	for _, event := range regexp.MustCompile(`(?m)^---\| "(on\w+)"`).FindAllStringSubmatch(read(t, definitionsDir+"/ui.lua"), -1) {
		defined[event[1]] = true
	}
	for page := range pages {
		inGo := false
		for paragraph := range strings.SplitSeq(read(t, page), "\n\n") {
			if strings.HasPrefix(paragraph, "#") {
				inGo = strings.Contains(paragraph, " Go")
			}
			if inGo || !callTable.MatchString(paragraph) {
				continue
			}
			for row := range strings.Lines(paragraph) {
				cell, _, _ := strings.Cut(row[1:], " | ")
				for _, call := range listed.FindAllStringSubmatch(cell, -1) {
					if name := call[1] + call[2]; !defined[name] {
						t.Errorf("%s lists %s, which no file in %s defines: correct it, or define it", page, name, definitionsDir)
					}
				}
			}
		}
	}
}
