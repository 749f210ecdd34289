package node_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"paranode/node"
	"paranode/npl"
)

// expectation is a comment on a line that has an error (!) or a warning (?): its rule, and
// part of its message.
var expectation = regexp.MustCompile(`--([!?]) (\w+): (.*)`)

func TestCheckFindsWhatTheCommentsSayAndNothingElse(t *testing.T) {
	for _, name := range must(filepath.Glob("testdata/check/*.txtar")) {
		for saved, save := range map[string]func(string) string{
			"plain":   func(text string) string { return text },
			"Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(filepath.Base(name)+"/"+saved, func(t *testing.T) {
				archive, wanted := must(txtar.ParseFile(name)), []npl.Finding(nil)
				for i, file := range archive.Files {
					for n, line := range strings.Split(string(file.Data), "\n") {
						if m := expectation.FindStringSubmatch(line); m != nil {
							wanted = append(wanted, npl.Finding{Path: file.Name, Line: n + 1, Message: m[1] + m[2] + "\n" + m[3]})
						}
					}
					archive.Files[i].Data = []byte(save(string(file.Data)))
				}
				dir := t.TempDir()
				if err := os.CopyFS(dir, must(txtar.FS(archive))); err != nil {
					t.Fatal(err)
				}
				findings, _, err := node.Check(t.Context(), dir)
				if err != nil {
					t.Fatal(err)
				}
				expectFindings(t, findings, wanted)
			})
		}
	}
}

func expectFindings(t *testing.T, findings, wanted []npl.Finding) {
	for _, want := range wanted {
		kind, text, _ := strings.Cut(want.Message, "\n")
		i := slices.IndexFunc(findings, func(f npl.Finding) bool {
			return f.Path == want.Path && f.Line == want.Line && f.IsError() == (kind[0] == '!') && string(f.Rule) == kind[1:] && strings.Contains(f.Message, text)
		})
		if i < 0 {
			t.Errorf("%s:%d: missed %s: %s", want.Path, want.Line, kind, text)
		} else {
			findings = slices.Delete(findings, i, i+1)
		}
	}
	for _, f := range findings {
		t.Errorf("not expected (%s): %v", f.Rule, f)
	}
}

func TestCheckFindsNothingInTheExamples(t *testing.T) {
	worlds := 0
	err := filepath.WalkDir("../examples", func(dir string, entry fs.DirEntry, err error) error {
		if filepath.Base(dir) == "parallel" {
			return fs.SkipDir // its worlds need their kit, and its package checks them
		}
		if err != nil || !entry.IsDir() || !slices.ContainsFunc(must(os.ReadDir(dir)), func(file fs.DirEntry) bool {
			return file.Name() == npl.ManifestFile || npl.IsScript(file.Name())
		}) {
			return err
		}
		findings, _, err := node.Check(t.Context(), dir)
		for _, f := range findings {
			t.Errorf("%s/%v", dir, f)
		}
		if worlds++; err != nil {
			return err
		}
		return fs.SkipDir
	})
	if err != nil || worlds < 15 {
		t.Errorf("checked %d worlds: %v", worlds, err)
	}
}

func TestPublishRefusesAnErrorAndPassesOnAWarning(t *testing.T) {
	host, dir := newMesh(t).add(), folder(t, "NPL.activate('gone.npl')\nNPL.lod('lib.lua')")
	_, err := host.Publish(t.Context(), dir, node.PublishOptions{})
	expectError(t, err, `main.npl:1: there is no neuron "gone.npl"`, "main.npl:2: there is no NPL.lod")
	write(t, dir, "local n = 0\nNPL.this(function() n = n + 1 end)")
	if published := host.publish(dir); published.Seq != 1 || len(published.Warnings) != 1 || published.Warnings[0].Rule != "state" {
		t.Errorf("got %+v", published)
	}
}

func TestDevChecksFilesThatASaveHasNotTouched(t *testing.T) {
	w := newMesh(t).add().develop(folder(t, "\nNPL.activate('a.npl', {n = 1})\n-- a.npl --\nx = 1"), false)
	w.reports.expect("release 1")
	w.put("a.npl", "NPL.declare{inputs = {n = 'string'}}")
	w.expectMistake("main.npl:2: a.npl would refuse this message")
	w.do(os.Remove(w.at("a.npl")))
	w.expectMistake(`main.npl:2: there is no neuron "a.npl"`)
	w.put("a.npl", "x = 2")
	w.reports.expect("release 2")
}

func TestTheGraphHasEachKindOfEdge(t *testing.T) {
	_, graph, err := node.Check(t.Context(), folder(t, `NPL.ask("server/shop.npl", {}, print)
NPL.ask("Server/Shop.npl", {}, print)
NPL.load("lib.lua")
NPL.activate("till.npl@mall")
NPL.activate("rooms/" .. input.room .. ".npl")
NPL.activate("gone.npl")
ParaScene.GetObject("a"):SetBehavior("spin.lua")
ParaWorld.Travel("mall")
print("server/stock.npl", "lib.lua")
-- server/shop.npl --
NPL.declare{implements = "urn:example:Shop"}
NPL.every(1, "./stock.npl", {})
-- server/stock.npl --
-- lib.lua --
-- spin.lua --
-- paranode.toml --
public = ["server/shop.npl"]
imports.mall = "para://`+nowhere+`"
groups.server = {files = ["server"], main = "server/stock.npl", place = "roaming"}`))
	want := `{[{ players main.npl} {server roaming server/stock.npl}] ` +
		`[{lib.lua  library false []} {main.npl  neuron false []} {server/shop.npl server neuron true [urn:example:Shop]} ` +
		`{server/stock.npl server neuron false []} {spin.lua  behavior false []}] [{mall ` + nowhere + `}] ` +
		`[{main.npl gone.npl activate 6  false true} {main.npl lib.lua load 3  false false} {main.npl rooms/….npl activate 5  true false} ` +
		`{main.npl server/shop.npl ask 1  false false} {main.npl server/stock.npl mention 9  false false} {main.npl spin.lua behavior 7  false false} ` +
		`{main.npl / portal 8 mall false false} {main.npl till.npl activate 4 mall false false} {server/shop.npl server/stock.npl timer 2  false false}]}`
	if got := fmt.Sprint(graph); err != nil || got != want {
		t.Errorf("got  %s\nwant %s\n%v", got, want, err)
	}
}
