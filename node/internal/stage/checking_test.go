package stage

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"paranode/npl"
)

func TestWhatTheCheckerIsToldIsInTheVocabulary(t *testing.T) {
	v, _ := Vocabulary()
	names := slices.Concat(v.Globals.Names(), v.Types.Names())
	for _, key := range slices.Concat(slices.Collect(maps.Keys(fileUses)), slices.Collect(maps.Keys(resultTypes))) {
		if !slices.ContainsFunc(names, func(name string) bool {
			return strings.Replace(name, ":", ".", 1) == key || strings.ContainsAny(key[:1], ":.") && strings.HasSuffix(name, key)
		}) {
			t.Errorf("there is no %s", key)
		}
	}
	for call, name := range resultTypes {
		if v.Types[name].Members == nil {
			t.Errorf("%s gives a %s, which is no type", call, name)
		}
	}
}

// shelf is files that are found at once, and counts the scripts that are read.
type shelf struct {
	texts map[string]string
	reads int
}

func (s *shelf) Find(_ context.Context, path string) (string, error) {
	if _, found := s.texts[path]; !found {
		return "", fs.ErrNotExist
	}
	return path, nil
}

func (s *shelf) ReadFile(ctx context.Context, path string, _ int64) ([]byte, error) {
	if npl.IsScript(path) {
		s.reads++
	}
	_, err := s.Find(ctx, path)
	return []byte(s.texts[path]), err
}

func (s *shelf) paths() []string { return slices.Sorted(maps.Keys(s.texts)) }

// ring has n hosted neurons that each load one library and send to the next.
func ring(n int) *shelf {
	s := &shelf{texts: map[string]string{"lib.lua": "return {twice = function(n) return 2 * n end}", npl.ManifestFile: "groups.server.files = ['server/**']"}}
	for i := range n {
		s.texts[fmt.Sprintf("server/n%d.npl", i)] = fmt.Sprintf(`
local lib = NPL.load("lib.lua")
local box = ParaScene.CreateMeshPhysicsObject("box", "builtin:box", 1, 1, 1, true, "")
count = 0
NPL.when({"n"}, function() box:SetPosition(count, 0, 0) end)
NPL.this(function()
  count = count + lib.twice(msg.n)
  NPL.activate("./n%d.npl", {n = count})
end)`, (i+1)%n)
	}
	return s
}

func check(t testing.TB, c *npl.Checker, s *shelf, paths []string, changed func(string) bool) []npl.Finding {
	findings, _, err := c.Check(t.Context(), s, paths, changed)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func isFirst(path string) bool { return path == "server/n0.npl" }

func TestACheckerReadsOnlyWhatHasChanged(t *testing.T) {
	c, _ := NewChecker()
	s := ring(10)
	check(t, c, s, s.paths(), nil)
	s.texts["server/n0.npl"], s.reads = "", 0
	findings := check(t, c, s, s.paths(), isFirst)
	if s.reads != 1 || len(findings) != 1 || findings[0].Path != "server/n1.npl" {
		t.Errorf("read %d scripts, and found %v", s.reads, findings)
	}
}

func TestNoScriptIsTooMuchForTheChecker(t *testing.T) {
	c, _ := NewChecker()
	for _, script := range []string{
		"x = a" + strings.Repeat(" + a", 1500),
		"x = a" + strings.Repeat(".b", 1500),
		"local a = 'a'" + strings.Repeat(" local a = a .. a", 150) + " NPL.activate(a)",
		"local a = 'a'" + strings.Repeat(" local a = a or a", 150) + " NPL.activate(a)",
		"local a = {}" + strings.Repeat(" local a = {a, a}", 150) + " NPL.activate('main.npl', {a = a}) x = a",
		"local a = {} a.a = a NPL.activate('main.npl', a) x = a",
	} {
		s := &shelf{texts: map[string]string{"main.npl": script}}
		if findings := check(t, c, s, s.paths(), nil); slices.ContainsFunc(findings, npl.Finding.IsError) {
			t.Errorf("%.40s: %.200v", script, findings)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(ring(1).texts["server/n0.npl"], "public = ['main.npl']\n[groups.a]\nfiles = 'a'")
	f.Add(`NPL.declare{inputs = {a = "string"}} pcall(NPL.activate, "main.npl", {a = {1}}) ParaTerrain.SetPager("{i}{j}.npl") x.background = " " x:SetBehavior("main.npl")`, "")
	c, _ := NewChecker()
	f.Fuzz(func(t *testing.T, script, manifest string) {
		s := &shelf{texts: map[string]string{"main.npl": script, npl.ManifestFile: manifest}}
		for _, found := range check(t, c, s, s.paths(), nil) {
			if _, known := s.texts[found.Path]; !known || found.Line < 1 || found.Message == "" {
				t.Errorf("found %+v", found)
			}
		}
	})
}

// BenchmarkCheck shows that the cost of a neuron does not grow with their number.
func BenchmarkCheck(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		s := ring(n)
		paths := s.paths()
		for _, run := range []struct {
			name    string
			changed func(string) bool
		}{{"first", nil}, {"save", isFirst}} {
			b.Run(fmt.Sprint(run.name, "/", n), func(b *testing.B) {
				c, _ := NewChecker()
				if findings := check(b, c, s, paths, nil); len(findings) > 0 {
					b.Fatal(findings[0])
				}
				for b.Loop() {
					check(b, c, s, paths, run.changed)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/neuron")
			})
		}
	}
}
