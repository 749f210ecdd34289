//go:build linux

package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	screenWidth, screenHeight = 1120, 630
	// xPatience only ends a test that has failed; none waits this long to pass.
	xPatience = 90 * time.Second
)

// xvfb is an X server of the test's own, and the programs that run on it.
type xvfb struct {
	t               testing.TB
	ctx             context.Context
	display, screen string
	// dir is where its programs run, and keep their sockets.
	dir string
}

func startXvfb(t testing.TB) *xvfb {
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("this test opens a real window: install %s to run it", tool)
		}
	}
	dir := t.TempDir()
	x := &xvfb{t: t, screen: filepath.Join(dir, "Xvfb_screen0"), dir: dir}
	// The server outlives its clients, which can hang in the driver if it goes first.
	var stopServer, stopClients context.CancelFunc
	x.ctx, stopServer = context.WithTimeout(context.WithoutCancel(t.Context()), 2*xPatience)
	server := x.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir", dir,
		"-screen", "0", fmt.Sprintf("%dx%dx24", screenWidth, screenHeight))
	t.Cleanup(stopServer)
	x.ctx, stopClients = context.WithTimeout(t.Context(), xPatience)
	t.Cleanup(stopClients)
	server.await("a display", func(number string) bool {
		x.display = ":" + number
		return true
	})
	return x
}

func (x *xvfb) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(x.ctx, name, args...)
	// The only sound device is one that the test starts.
	cmd.Dir, cmd.Env = x.dir, append(os.Environ(), "DISPLAY="+x.display, "HOME="+x.dir, "XDG_CONFIG_HOME="+x.dir, "XDG_RUNTIME_DIR="+x.dir,
		"PULSE_SERVER=unix:"+x.soundSocket(), "ALSA_CONFIG_PATH="+os.DevNull)
	// Xvfb removes its socket only if it is asked to stop.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

func (x *xvfb) soundSocket() string { return filepath.Join(x.dir, "sound") }

// paranode gives stdout and stderr together.
func (x *xvfb) paranode(args ...string) *xClient {
	x.t.Helper()
	return x.launch(x.command("paranode", args...), true)
}

// do runs xdotool.
func (x *xvfb) do(args ...any) {
	x.t.Helper()
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = fmt.Sprint(arg)
	}
	if out, err := x.command("xdotool", words...).CombinedOutput(); err != nil {
		x.t.Fatalf("xdotool %v: %v: %s", words, err, out)
	}
}

// xClient is a running program, which is stopped when the test ends.
type xClient struct {
	t     testing.TB
	cmd   *exec.Cmd
	lines *bufio.Scanner
	seen  []string
}

func (x *xvfb) start(name string, args ...string) *xClient {
	x.t.Helper()
	return x.launch(x.command(name, args...), false)
}

func (x *xvfb) launch(cmd *exec.Cmd, withStderr bool) *xClient {
	x.t.Helper()
	stdout, err := cmd.StdoutPipe()
	if cmd.Stderr = x.t.Output(); withStderr {
		cmd.Stderr = cmd.Stdout
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		x.t.Fatal(err)
	}
	x.t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has ended it
	return &xClient{t: x.t, cmd: cmd, lines: bufio.NewScanner(stdout)}
}

// await reads the program's output up to the line that matches.
func (c *xClient) await(what string, matches func(line string) bool) {
	c.t.Helper()
	for c.lines.Scan() {
		if c.seen = append(c.seen, c.lines.Text()); matches(c.lines.Text()) {
			return
		}
	}
	c.t.Fatalf("waiting for %s: the output ended with %.200q", what, c.seen[max(0, len(c.seen)-20):])
}

// awaitLine gives the rest of the next line that starts with a prefix.
func (c *xClient) awaitLine(prefix string) (rest string) {
	c.t.Helper()
	c.await(prefix, func(line string) (found bool) {
		rest, found = strings.CutPrefix(line, prefix)
		return found
	})
	return rest
}

// count is how many lines that start with a prefix have been read.
func (c *xClient) count(prefix string) int {
	return strings.Count("\n"+strings.Join(c.seen, "\n"), "\n"+prefix)
}

func (c *xClient) awaitExit(status int) {
	c.t.Helper()
	for c.lines.Scan() {
		c.seen = append(c.seen, c.lines.Text())
	}
	if err := c.cmd.Wait(); c.cmd.ProcessState.ExitCode() != status {
		c.t.Fatalf("waiting for exit status %d: %v, after %q", status, err, c.seen)
	}
}

// A hue says which of red, green and blue are lit. The rest are nearly dark.
type hue [3]bool

var (
	red, magenta, yellow = hue{true, false, false}, hue{true, false, true}, hue{true, true, false}
	white                = hue{true, true, true}
)

func (h hue) matches(rgb [3]byte) bool {
	for i, lit := range h {
		if lit && rgb[i] < 100 || !lit && rgb[i] > 40 {
			return false
		}
	}
	return true
}

// patch is all the pixels of one hue on the screen.
type patch struct {
	area   int
	centre image.Point
}

// photograph reads the screen from the XWD file in which Xvfb keeps it.
func (x *xvfb) photograph() *image.RGBA {
	x.t.Helper()
	dump, err := os.ReadFile(x.screen)
	if err != nil {
		x.t.Fatal(err)
	}
	// The pixels end the file, four bytes each, in the server's byte order.
	pixels := dump[len(dump)-4*screenWidth*screenHeight:]
	picture := image.NewRGBA(image.Rect(0, 0, screenWidth, screenHeight))
	for i := 0; i < len(pixels); i += 4 {
		binary.BigEndian.PutUint32(picture.Pix[i:], binary.NativeEndian.Uint32(pixels[i:])<<8|0xff)
	}
	return picture
}

func (x *xvfb) find(h hue) patch { return x.findIn(h, image.Rect(0, 0, screenWidth, screenHeight)) }

func (x *xvfb) findIn(h hue, area image.Rectangle) (p patch) {
	x.t.Helper()
	picture := x.photograph()
	for row := area.Min.Y; row < area.Max.Y; row++ {
		for column := area.Min.X; column < area.Max.X; column++ {
			if h.matches([3]byte(picture.Pix[picture.PixOffset(column, row):])) {
				p.area++
				p.centre = p.centre.Add(image.Pt(column, row))
			}
		}
	}
	p.centre = p.centre.Div(max(p.area, 1))
	return p
}

// awaitColor waits until the hue covers at least an area.
func (x *xvfb) awaitColor(what string, h hue, area int) patch {
	x.t.Helper()
	return x.awaitPatch(what, h, func(p patch) bool { return p.area >= area })
}

// awaitPatch waits until the hue's patch is right, and the same twice running:
// the file may be read while a frame is half drawn.
func (x *xvfb) awaitPatch(what string, h hue, right func(patch) bool) (p patch) {
	x.t.Helper()
	if !x.eventually(func() bool {
		last := p
		p = x.find(h)
		return right(p) && p == last
	}) {
		x.t.Fatalf("waiting to see %s: it is %+v", what, p)
	}
	return p
}

// eventually gives false if the test's time is up first.
func (x *xvfb) eventually(done func() bool) bool {
	poll := time.NewTicker(30 * time.Millisecond)
	defer poll.Stop()
	for !done() {
		select {
		case <-poll.C:
		case <-x.ctx.Done():
			return false
		}
	}
	return true
}
