package assets

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"
)

// files is what Folder and Release have in common.
type files interface {
	Find(ctx context.Context, path string) (string, error)
	ReadFile(ctx context.Context, path string, limit int64) ([]byte, error)
	Files(ctx context.Context) ([]Entry, error)
}

func bothViews(tb testing.TB, content tree) map[string]files {
	dir, n := content.write(tb), newMesh().node(tb)
	if len(readTree(tb, dir)) != len(content) {
		tb.Skip("this file system ignores letter case")
	}
	return map[string]files{"folder": openFolder(tb, dir), "release": n.open(n.publish(dir))}
}

var spellings = tree{
	"Main.npl": "1", "twin": "2", "TWIN": "3", "a/x": "4", "A/y": "5", "caf\u00e9/Stra\u00dfe": "6",
	"both": "7", "Both/inner": "8", "a-b": "9", ".hidden": "10",
}

func TestFind(t *testing.T) {
	for name, view := range bothViews(t, spellings) {
		t.Run(name, func(t *testing.T) {
			for path, want := range map[string]string{
				"Main.npl": "Main.npl", "MAIN.NPL": "Main.npl", "/Main.npl": "Main.npl", "./a/../Main.npl": "Main.npl",
				"twin": "twin", "TWIN": "TWIN", `a\x`: "a/x", "a//x": "a/x", "a/y": "A/y", "Both": "both",
				"CAFE\u0301/STRASSE": "caf\u00e9/Stra\u00dfe",
			} {
				got, err := view.Find(t.Context(), path)
				data, _ := view.ReadFile(t.Context(), path, 2)
				if err != nil || got != want || string(data) != spellings[want] {
					t.Errorf("%q: found %q holding %q, %v; want %q", path, got, data, err, want)
				}
			}
			for _, path := range []string{"", ".", "a", "none", "a/x/y", "../Main.npl", `..\Main.npl`, "/../Main.npl", ".hidden", "a\x00", "\xff"} {
				_, err := view.Find(t.Context(), path)
				mustBe(t, err, fs.ErrNotExist)
			}
			_, err := view.Find(t.Context(), "Twin")
			mustContain(t, err, `"twin"`, `"TWIN"`)
			_, err = view.ReadFile(t.Context(), "twin", 0)
			mustContain(t, err, "limit is 0")

			entries, err := view.Files(t.Context())
			check(t, err)
			want := "[{A/y 1} {Both/inner 1} {Main.npl 1} {TWIN 1} {a-b 1} {a/x 1} {both 1} {caf\u00e9/Stra\u00dfe 1} {twin 1}]"
			if got := fmt.Sprint(entries); got != want {
				t.Errorf("files are %s, want %s", got, want)
			}
		})
	}
}

func TestOpenFolderNamesTheProblem(t *testing.T) {
	dir := tree{"file": ""}.write(t)
	_, err := OpenFolder(filepath.Join(dir, "none"))
	mustBe(t, err, fs.ErrNotExist)
	_, err = OpenFolder(filepath.Join(dir, "file"))
	mustContain(t, err, "it is a file")
}

func FuzzFolderAndReleaseAgree(f *testing.F) {
	views := bothViews(f, spellings)
	for _, seed := range []string{"twin", "Twin", `A\X`, "a/../../x", "CAFE\u0301/strasse"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, path string) {
		var answers []string
		for _, view := range views {
			found, err := view.Find(t.Context(), path)
			if _, ok := spellings[found]; err == nil && (!ok || hidden(found)) {
				t.Errorf("found %q", found)
			}
			answers = append(answers, fmt.Sprint(found, err))
		}
		if len(slices.Compact(answers)) != 1 {
			t.Errorf("answers differ: %q", answers)
		}
	})
}
