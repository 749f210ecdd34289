package node_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/node"
)

// workshop is a folder that a node is developing.
type workshop struct {
	t   testing.TB
	dir string
	// reports has "release N", or an error's text.
	reports *transcript
	name    chan string
	stop    func()
}

func (p *peer) develop(dir string, live bool) *workshop {
	w := &workshop{t: p.t, dir: dir, reports: &transcript{t: p.t}, name: make(chan string, 1)}
	ctx, cancel := context.WithCancel(p.t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := p.Develop(ctx, dir, node.DevelopOptions{Live: live, Report: w.report}); err != nil {
			w.reports.add(err.Error())
		}
	}()
	w.stop = func() { cancel(); <-ended }
	p.t.Cleanup(w.stop)
	return w
}

func (w *workshop) report(published node.Publication, err error) {
	if err != nil {
		w.reports.add(err.Error())
		return
	}
	select {
	case w.name <- published.Name:
	default:
	}
	w.reports.add(fmt.Sprint("release ", published.Seq))
}

// expectMistake waits for a report with a text, which must be the next, and forgets it.
func (w *workshop) expectMistake(text string) {
	w.t.Helper()
	w.reports.awaitText(text)
	if first := w.reports.all()[0]; strings.Contains(first, text) {
		w.reports.expect(first)
	}
}

func (w *workshop) at(path string) string { return filepath.Join(w.dir, path) }

func (w *workshop) put(path, text string) { write(w.t, w.dir, "-- "+path+" --\n"+text) }

func (w *workshop) do(errs ...error) {
	w.t.Helper()
	if err := errors.Join(errs...); err != nil {
		w.t.Fatal(err)
	}
}

func TestDevPublishesEachSaveOnceHoweverTheEditorSaves(t *testing.T) {
	author := newMesh(t).add()
	w := author.develop(folder(t, "x = 0\n-- note.txt --\n0"), false)
	w.reports.expect("release 1")
	name := <-w.name
	for i, save := range []func(text string){
		func(text string) { w.put("note.txt", text) },
		func(text string) { // Vim
			w.put("4913", "")
			w.do(os.Remove(w.at("4913")), os.Rename(w.at("note.txt"), w.at("note.txt~")))
			w.put("note.txt", text)
		},
		func(text string) { // JetBrains
			w.put("note.txt___jb_tmp___", text)
			w.do(os.Rename(w.at("note.txt"), w.at("note.txt___jb_old___")), os.Rename(w.at("note.txt___jb_tmp___"), w.at("note.txt")))
		},
		func(text string) {
			w.do(os.Truncate(w.at("note.txt"), 0))
			w.put("note.txt", text)
		},
		func(text string) {
			write(t, w.dir+".new", "x = 0\n-- note.txt --\n"+text)
			w.do(os.Rename(w.dir, w.dir+".old"), os.Rename(w.dir+".new", w.dir))
		},
	} {
		text := fmt.Sprint(i + 1)
		for _, scratch := range []string{"#main.npl#", "main.npl~", ".main.npl.swp"} {
			w.put(scratch, text)
		}
		w.put("main.npl", "x = 0")
		save(text)
		w.reports.expect(fmt.Sprint("release ", i+2))
		author.expectNote(name, text)
	}
	w.put("main.npl~", "left behind")
	w.stop()
	author.develop(w.dir, false).reports.expect("release 6")
}

func TestDevGoesOnAfterAMistakeEvenAtTheStart(t *testing.T) {
	w := newMesh(t).add().develop(folder(t, "\nx = = 1"), false)
	w.expectMistake("main.npl:2: ")
	w.put("main.npl", "x = 1")
	w.reports.expect("release 1")
	w.put("paranode.toml", "\n\nnome = 'a'")
	w.expectMistake(`paranode.toml:3: unknown key "nome"`)
	w.do(os.Remove(w.at("paranode.toml")))
	w.reports.expect("release 1")
}

func TestDevHasAKeyOfItsOwnAndHostsAllUnlessLive(t *testing.T) {
	m := newMesh(t)
	author, server := m.add(), m.add()
	dir := folder(t, counterWorld+`hosts = ["`+server.ID()+`"]`)
	world := author.publish(dir)
	own := author.develop(dir, false)
	name := <-own.name
	author.expectReply(name+counter, `{}`, `{"count":1}`)
	own.stop()

	live := author.develop(dir, true)
	if got := <-live.name; got != world.Name || name == world.Name {
		t.Errorf("the world is %s, and dev has %s, or %s if live", world.Name, name, got)
	}
	live.put("note.txt", "second")
	live.reports.expect("release 1", "release 2")
	server.expectNote(world.Name, "second")
	live.put("paranode.toml", strings.Replace(string(must(os.ReadFile(live.at("paranode.toml")))), "lobby", "hall", 1))
	live.reports.awaitText("its name has changed")
}
