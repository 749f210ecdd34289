package reference

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
)

func among(files ...string) func(string) ([]byte, error) {
	return func(relative string) ([]byte, error) {
		if !slices.Contains(files, relative) {
			return nil, fs.ErrNotExist
		}
		return []byte(relative), nil
	}
}

func TestAReferenceMeansWhatItDidOnTheAuthorsMachine(t *testing.T) {
	open := among("a.png", "tex/a.png", "../up/a.png", "a b.png", "c%20d.png", "c d.png", "100%.png", "café.png",
		"textures/t.png", "../textures/u.png", "/home/x/a.png", "C:/art/a.png")
	for written, want := range map[string]string{
		`a.png`:                         "a.png",
		`.\a.png`:                       "a.png",
		` "tex\\a.png" `:                "tex/a.png",
		`..\up\a.png`:                   "../up/a.png",
		`../../outside/a.png`:           "a.png",
		`C:\art\tex\a.png`:              "tex/a.png",
		`C:\art\a.png`:                  "a.png",
		`C:a.png`:                       "a.png",
		`\\server\share\a.png`:          "a.png",
		`/home/x/a.png`:                 "a.png",
		`/../up/a.png`:                  "a.png",
		`file:///C:/My%20Art/a%20b.png`: "a b.png",
		`http://example.invalid/a.png`:  "a.png",
		`materials/D:\tex\a.png`:        "tex/a.png",
		`a b.png`:                       "a b.png",
		`a%20b.png`:                     "a b.png",
		`c%20d.png`:                     "c%20d.png",
		`100%.png`:                      "100%.png",
		"caf\xe9.png":                   "café.png",
		`caf%E9.png`:                    "café.png",
		`caf%C3%A9.png`:                 "café.png",
		`maps/t.png`:                    "textures/t.png",
		`u.png`:                         "../textures/u.png",
		`b.png`:                         "",
		`..`:                            "",
		``:                              "",
	} {
		if got, err := Open(written, open); string(got) != want || errors.Is(err, fs.ErrNotExist) != (want == "") {
			t.Errorf("%q gave %q, %v; want %q", written, got, err, want)
		}
	}
}

func TestAFileThatIsThereButFailsEndsTheSearch(t *testing.T) {
	calls := 0
	_, err := Open("tex/a.png", func(string) ([]byte, error) { calls++; return nil, fs.ErrClosed })
	if !errors.Is(err, fs.ErrClosed) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

func FuzzLookUpsAreFewAndRelative(f *testing.F) {
	for _, seed := range []string{`file:///C:/../a%20b`, "%2Fetc/a", "a/../C:/b", "../\xe9", strings.Repeat("a%20/", 100)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		list := candidates(written)
		if len(list) > 2*(1+maxTail+len(textureFolders)) {
			t.Errorf("%d look-ups", len(list))
		}
		for _, c := range list {
			if path.IsAbs(c) || c != path.Clean(c) || strings.Contains(c, `\`) {
				t.Errorf("it would open %q", c)
			}
		}
	})
}
