package home

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ipfs/go-cid"
	"golang.org/x/text/encoding/unicode"

	"paranode/dht"
)

const exportedFixture = "testdata/exported-v1.key"

func TestAnExportedKeyOpensHoweverItWasSaved(t *testing.T) {
	want, fresh := testKey("lobby"), filepath.Join(t.TempDir(), "lobby.key")
	record := must(dht.Sign(want.Private, cid.MustParse(release), 9, nil, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)))
	if *update {
		fresh = exportedFixture
	}
	if err := ExportKey(fresh, true, want, record); err != nil {
		t.Fatal(err)
	}
	if mode := must(os.Stat(fresh)).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("it has the mode %v", mode)
	}
	text := string(must(os.ReadFile(exportedFixture)))
	for name, text := range map[string]string{
		"just written": string(must(os.ReadFile(fresh))),
		"format 1":     text,
		"by Notepad":   "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"in UTF-16":    must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
	} {
		key, record, err := parseExportedKey(name, []byte(text))
		if err != nil || !key.Private.Equals(want.Private) || key.Label != "lobby" || key.Seq != 9 || key.Folder != "" || !key.Shared || record.Seq != 9 {
			t.Errorf("%s: got %+v, %v", name, key, err)
		}
	}
	if key, _, err := ImportKey(filepath.Join(fixture, keysDir, want.Name.String()+".json")); err != nil || key.Seq != 7 || key.Folder != "" {
		t.Errorf("a home's own file gave %+v, %v", key, err)
	}
}

func TestABadKeyFileIsRefused(t *testing.T) {
	text, path := string(must(os.ReadFile(exportedFixture))), filepath.Join(t.TempDir(), "bad.key")
	for want, text := range map[string]string{
		"format 2, which is newer": strings.Replace(text, `"format": 1`, `"format": 2`, 1),
		"not that of its name":     strings.Replace(text, testKey("lobby").Name.String(), testKey("other").Name.String(), 1),
		"too high":                 strings.Replace(text, `"seq": 9`, `"seq": 18446744073709551615`, 1),
		"or is not a key":          text[:len(text)/2],
		"a node's own key":         string(must(os.ReadFile(filepath.Join(fixture, nodeFile)))),
	} {
		scribble(t, path, text)
		if _, _, err := ImportKey(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnExportIsWholeOrAbsentAndReplacesNothingUnasked(t *testing.T) {
	dir := t.TempDir()
	path, failure := filepath.Join(dir, "out"), errors.New("no room")
	racing := func(io.Writer) error { scribble(t, path, "theirs"); return nil }
	if err := Export(path, false, racing); !errors.Is(err, errExists) {
		t.Errorf("got %v", err)
	}
	if err := Export(path, true, func(io.Writer) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	expectFile(t, path, "theirs")
	if files := must(os.ReadDir(dir)); len(files) != 1 {
		t.Errorf("%v is left", files)
	}
}

func FuzzExportedKey(f *testing.F) {
	f.Add(must(os.ReadFile(exportedFixture)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if key, record, err := parseExportedKey("key", data); err == nil && (key.Seq < record.Seq || key.Label == "") {
			t.Errorf("took %+v", key)
		}
	})
}
