package home

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const shelfFixture = "testdata/shelf-v1"

func shelfOf(t *testing.T, h *Home, group string) *Shelf {
	s := h.Shelf(release, group, func(err error) { t.Error(err) })
	t.Cleanup(s.Close)
	return s
}

func TestAShelfOfFormat1Opens(t *testing.T) {
	if *update {
		s := shelfOf(t, &Home{dir: shelfFixture}, "Server")
		s.Save("commons", []byte("\x00kept\xff"))
		s.Close()
	}
	s := shelfOf(t, open(t, shelfFixture), "Server")
	if got := must(s.Load("commons")); string(got) != "\x00kept\xff" {
		t.Errorf("got %q", got)
	}
	if got := must(s.Load("other")); got != nil {
		t.Errorf("a part that was never saved holds %q", got)
	}
}

func TestTheLatestSaveWinsAndCloseWaitsForIt(t *testing.T) {
	h := open(t, "")
	s := shelfOf(t, h, "server")
	for i := range 1000 {
		s.Save(fmt.Sprint(i%2), fmt.Append(nil, i))
		if got := must(s.Load(fmt.Sprint(i % 2))); string(got) != fmt.Sprint(i) {
			t.Fatalf("saved %d and loaded %s", i, got)
		}
	}
	s.Close()
	s.Save("1", []byte("too late"))
	again := shelfOf(t, h, "server")
	if even, odd := must(again.Load("0")), must(again.Load("1")); string(even) != "998" || string(odd) != "999" {
		t.Errorf("got %s and %s", even, odd)
	}
}

func TestAnyNameHasAPrivateFileOfItsOwn(t *testing.T) {
	h := open(t, "")
	names := []string{"", "a", "A", "../../a", "\tsteward", "con", "a-", "\xff", strings.Repeat("é", 500)}
	for _, group := range names {
		s := shelfOf(t, h, group)
		s.Save("a", []byte(group))
		s.Save("../"+group, nil)
		s.Close()
	}
	for _, group := range names {
		if got := must(shelfOf(t, h, group).Load("a")); got == nil || string(got) != group {
			t.Errorf("%q holds %q", group, got)
		}
	}
	files := must(os.ReadDir(filepath.Join(h.dir, groupsDir, release)))
	if len(files) != 2*len(names) {
		t.Errorf("there are %d files", len(files))
	}
	for _, file := range files {
		if mode := must(file.Info()).Mode(); mode != 0o600 && runtime.GOOS != "windows" || file.Name() != strings.ToLower(file.Name()) {
			t.Errorf("%s has mode %v", file.Name(), mode)
		}
	}
}

func TestABadShelfIsNamedAndLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "data": {}}`:                 "format 2, which is newer",
		`{"format": 1, "crc32": 1, "data": "AAAA"}`: "does not match its checksum",
		`{"format": 1}`:                             "is damaged",
		`{"form`:                                    "is damaged",
	} {
		var reports []error
		s := open(t, shelfFixture).Shelf(release, "Server", func(err error) { reports = append(reports, err) })
		path := s.path("commons")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := s.Load("commons"); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
		s.Save("commons", []byte("new"))
		if s.Close(); string(must(os.ReadFile(path))) != text || len(reports) != 1 {
			t.Errorf("%s: it was replaced, or the reports were %v", text, reports)
		}
	}
}

func TestASaveThatFailedIsTriedAgain(t *testing.T) {
	h, failed := open(t, ""), make(chan error, 1)
	obstacle := filepath.Join(h.dir, groupsDir)
	if err := os.WriteFile(obstacle, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := h.Shelf(release, "server", func(err error) { failed <- err })
	s.Save("commons", []byte("kept"))
	<-failed
	if err := os.Remove(obstacle); err != nil {
		t.Fatal(err)
	}
	s.Close()
	if got := must(shelfOf(t, h, "server").Load("commons")); string(got) != "kept" {
		t.Errorf("got %q", got)
	}
}
