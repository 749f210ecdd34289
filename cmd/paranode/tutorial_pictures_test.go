//go:build linux

package main

import (
	"bytes"
	"errors"
	"flag"
	"image"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"
)

var (
	redraw      = flag.Bool("tutorial.pictures", false, "make the tutorial's pictures again")
	pictureSize = size{800, 450}
)

// window is where dev's is, once look has put it there.
func window() image.Rectangle { return image.Rect(0, 0, pictureSize.width, pictureSize.height) }

// press waits for the editor to light another tool, which each key of the tutorial does.
func (l *learner) press(key string) {
	if !l.windowed {
		return
	}
	before := l.litTool()
	l.do("mousemove", pictureSize.width/2, pictureSize.height/2, "key", key)
	if !l.eventually(func() bool { now := l.litTool(); return now != before && now > 0 }) {
		l.t.Fatalf("%s has not chosen a tool of the editor", key)
	}
}

// litTool gives the left edge of the amber button in the editor's bar, or 0.
func (l *learner) litTool() int {
	const row = 8
	screen := l.photograph()
	for x := range pictureSize.width {
		if c := screen.RGBAAt(x, row); c.R > 220 && c.G > 160 && c.B < 90 {
			return x
		}
	}
	return 0
}

// look does what the text before a picture says to do with the mouse.
func (l *learner) look(name string) {
	path := must(filepath.Abs(filepath.Join(filepath.Dir(tutorial), "tutorial", name)))
	if _, err := os.Stat(path); err != nil && !*redraw {
		l.t.Errorf("%v: run this test with -tutorial.pictures", err)
	}
	switch {
	case name == "console.png":
		l.browse(path)
		return
	case !l.windowed:
		return
	case name == "start.jpg":
		l.do("search", "--sync", "--onlyvisible", "--name", "gold", "windowmove", 0, 0)
	case name == "together.jpg":
		l.awaitColor("the coin", yellow, 10)
	case name == "editor.jpg":
		l.do("mousemove", pictureSize.width*2/5, pictureSize.height*3/5, "click", 1)
		if !l.eventually(func() bool { _, err := os.Stat(filepath.Join(l.folder, "edits.npl")); return err == nil }) {
			l.t.Fatal("the editor has saved nothing")
		}
	}
	if *redraw {
		time.Sleep(2 * time.Second) // for a still, sharp picture: nothing is asserted of it
		var picture bytes.Buffer
		if err := errors.Join(jpeg.Encode(&picture, l.photograph().SubImage(window()), &jpeg.Options{Quality: 85}), os.WriteFile(path, picture.Bytes(), 0o644)); err != nil {
			l.t.Fatal(err)
		}
	}
}

// browse opens the console's link. Package console tests the page in a browser.
func (l *learner) browse(path string) {
	if !*redraw {
		page, err := http.DefaultClient.Do(must(http.NewRequestWithContext(l.ctx, http.MethodGet, l.console, nil)))
		if err != nil {
			l.t.Fatal(err)
		}
		if _ = page.Body.Close(); page.StatusCode != http.StatusOK {
			l.t.Fatalf("%s gives %s", l.console, page.Status)
		}
		return
	}
	allocator, stop := chromedp.NewExecAllocator(l.ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer stop()
	tab, closeTab := chromedp.NewContext(allocator)
	defer closeTab()
	steps := func(all ...chromedp.Action[chromedp.Void]) {
		if err := chromedp.Do(tab, all...); err != nil {
			l.t.Fatal(err)
		}
	}
	steps(chromedp.EmulateViewport(1200, 440), chromedp.Navigate(l.console),
		chromedp.Click(`.item.neuron[data-path="server/referee.npl"]`), chromedp.WaitVisible(".state .leaf"))
	l.do("mousemove", pictureSize.width-70, 30, "click", 1) // New game
	steps(chromedp.WaitVisible("text.edge.live"), chromedp.Sleep(time.Second/2))
	if err := os.WriteFile(path, must(chromedp.Run(tab, chromedp.CaptureScreenshot())), 0o644); err != nil {
		l.t.Fatal(err)
	}
}
