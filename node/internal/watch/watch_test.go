package watch

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func noWatches() (*fsnotify.Watcher, error) { return nil, syscall.ENOSPC }

// author works in a folder that holds the watched one, "world".
type author struct {
	t    *testing.T
	base string
}

func (a author) at(path string) string { return filepath.Join(a.base, path) }

func (a author) do(errs ...error) {
	a.t.Helper()
	if err := errors.Join(errs...); err != nil {
		a.t.Fatal(err)
	}
}

func (a author) write(path, text string) {
	a.do(os.MkdirAll(filepath.Dir(a.at(path)), 0o755), os.WriteFile(a.at(path), []byte(text), 0o644))
}

func (a author) move(from, to string) { a.do(os.Rename(a.at(from), a.at(to))) }

func (a author) link(target, path string) {
	a.do(os.Symlink(target, a.at("link")))
	a.move("link", path)
}

// expect reads a file at each signal, until it has a text.
func (a author) expect(w *Watcher, path, want string) {
	a.t.Helper()
	for w.Stirs(a.t.Context(), 30*time.Second) {
		if got, _ := os.ReadFile(a.at(path)); string(got) == want {
			return
		}
	}
	a.t.Fatalf("no signal came once %s had %q", path, want)
}

func TestEveryWayOfSavingIsSeenAndSoIsTheNextSave(t *testing.T) {
	const file = "world/a/file"
	for way, c := range map[string]struct {
		save func(author)
		path string
	}{
		"in place":         {func(a author) { a.write(file, "new") }, file},
		"write and rename": {func(a author) { a.write(file+".tmp", "new"); a.move(file+".tmp", file) }, file},
		"from a dot-file":  {func(a author) { a.write("world/a/.x", "new"); a.move("world/a/.x", file) }, file},
		"rename and make":  {func(a author) { a.move(file, file+"~"); a.write(file, "new") }, file},
		"new folders":      {func(a author) { a.write("world/b/c/d/file", "new") }, "world/b/c/d/file"},
		"moved in":         {func(a author) { a.write("b/c/file", "new"); a.move("b", "world/b") }, "world/b/c/file"},
		"renamed folder":   {func(a author) { a.move("world/a", "world/b"); a.write("world/b/c/file", "new") }, "world/b/c/file"},
		"remade folder":    {func(a author) { a.do(os.RemoveAll(a.at("world/a"))); a.write(file, "new") }, file},
		"all remade":       {func(a author) { a.do(os.RemoveAll(a.at("world"))); a.write(file, "new") }, file},
		"all replaced":     {func(a author) { a.write("new/a/file", "new"); a.move("world", "old"); a.move("new", "world") }, file},
		"link to a file":   {func(a author) { a.write("world/other", "new"); a.link("../other", file) }, file},
		"link to it all":   {func(a author) { a.write("new/a/file", "new"); a.move("world", "old"); a.link("new", "world") }, file},
	} {
		for mode, notify := range map[string]func() (*fsnotify.Watcher, error){"events": fsnotify.NewWatcher, "polling": noWatches} {
			t.Run(way+"/"+mode, func(t *testing.T) {
				if runtime.GOOS == "windows" {
					t.Skip("links need a privilege, and watched folders cannot be moved")
				}
				t.Parallel()
				a, warnings := author{t, t.TempDir()}, make(chan error, 1)
				a.write(file, "first")
				w := start(a.at("world"), notify, time.Hour, func(err error) { warnings <- err })
				defer w.Close()
				c.save(a)
				a.expect(w, c.path, "new")
				a.write(c.path, "the next")
				a.expect(w, c.path, "the next")
				a.do(os.Remove(a.at(c.path)))
				a.expect(w, c.path, "")
				if warned := len(warnings) > 0; warned != (mode == "polling") {
					t.Errorf("warned: %v", warned)
				}
			})
		}
	}
}

func TestPollingSeesASecondSaveWithTheSameSizeAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, when := author{t, t.TempDir()}, time.Now()
		w := start(a.at("world"), noWatches, time.Hour, func(error) {})
		defer w.Close()
		synctest.Wait() // or the first survey may fall between a write and its Chtimes
		for _, text := range []string{"one", "two"} {
			a.write("world/file", text)
			a.do(os.Chtimes(a.at("world/file"), when, when))
			a.expect(w, "world/file", text)
		}
		for _, path := range []string{"world/file~", "world/.git/index", "world/.file.swp"} {
			a.write(path, "scratch")
		}
		if w.Stirs(t.Context(), 10*time.Second) {
			t.Error("a signal for scratch files")
		}
	})
}

func TestEditorsOwnFilesAreKnownByName(t *testing.T) {
	for want, names := range map[bool][]string{
		true: {"main.npl~", "4913", "5036", "#main.npl#", "main.npl.swp", "main.npl___jb_tmp___", "main.npl___jb_old___",
			"main.npl.tmp", "main.npl.tmp.4711.1700000000", "main.npl~RF1a2b.TMP", "main.npl.bak", "tree.blend1", "~$notes.docx"},
		false: {"main.npl", "4914", "2024", "#1.png", "a~b.npl", "tmp.npl", "page.tmpl", "a.tmp.face.png", "tree.blend", "___"},
	} {
		for _, name := range names {
			if Scratch(name) != want {
				t.Errorf("%s: got %v", name, !want)
			}
		}
	}
}
