package netlab

import (
	"flag"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	poll = 20 * time.Millisecond
	// shownTail of each process's output is logged when the test fails.
	shownTail = 3000
)

var patience = flag.Duration("lab-patience", 90*time.Second, "how long a test in the lab waits before it fails")

// Process is a paranode that was started in a host.
type Process struct {
	host        *Host
	cmd         *exec.Cmd
	in          io.Writer
	out, errors transcript
	// read is how much of out Await has passed.
	read  int
	ended chan struct{}
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

func (t *transcript) tail() string {
	text := t.String()
	return text[max(0, len(text)-shownTail):]
}

// Home is the home of the host's commands, unless they are given another.
func (h *Host) Home() string { return h.dir + "/home" }

// Start runs the paranode that is on the PATH until it or the test ends.
func (h *Host) Start(args ...string) *Process {
	h.t.Helper()
	p := &Process{host: h, cmd: exec.Command("paranode", args...), ended: make(chan struct{})}
	// Dozens share the machine, and idle threads that look for work add up.
	p.cmd.Env = append(os.Environ(), "GOMAXPROCS=1", "HOME="+h.dir, "PARANODE_HOME="+h.Home(), "DISPLAY=")
	p.cmd.Stdout, p.cmd.Stderr = &p.out, &p.errors
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	var err error
	if p.in, err = p.cmd.StdinPipe(); err == nil {
		err = h.Do(p.cmd.Start)
	}
	if err != nil {
		h.t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		close(p.ended)
	}()
	h.t.Cleanup(func() {
		p.Signal(syscall.SIGKILL)
		if <-p.ended; h.t.Failed() {
			h.t.Logf("%s\n%s%s", p, p.out.tail(), p.errors.tail())
		}
	})
	return p
}

// Run gives the output of a command that must succeed.
func (h *Host) Run(args ...string) string {
	h.t.Helper()
	p := h.Start(args...)
	if status := p.Wait(); status != 0 {
		h.t.Fatalf("%s: exit status %d", p, status)
	}
	return p.Output()
}

// Eventually asks until a condition holds, and less often as time passes.
func (h *Host) Eventually(what string, holds func() bool) {
	h.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(poll + time.Since(began)/8) {
		if time.Since(began) > *patience {
			h.t.Fatalf("%s: waited in vain for %s", h.Name, what)
		}
	}
}

func (p *Process) String() string { return p.host.Name + "$ " + strings.Join(p.cmd.Args, " ") }

// Output is stdout so far.
func (p *Process) Output() string { return p.out.String() }

// Errors is stderr so far.
func (p *Process) Errors() string { return p.errors.String() }

// Type writes a line to stdin.
func (p *Process) Type(line string) {
	p.host.t.Helper()
	if _, err := io.WriteString(p.in, line+"\n"); err != nil {
		p.host.t.Fatalf("%s: %v", p, err)
	}
}

// Signal does nothing to a process that has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

func (p *Process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Wait gives the exit status.
func (p *Process) Wait() int {
	p.host.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(*patience):
		p.host.t.Fatalf("%s: it does not end", p)
	}
	return p.cmd.ProcessState.ExitCode()
}

// Stop interrupts the process, which must end cleanly.
func (p *Process) Stop() {
	p.host.t.Helper()
	p.Signal(syscall.SIGINT)
	if status := p.Wait(); status != 0 {
		p.host.t.Fatalf("%s: exit status %d", p, status)
	}
}

// Skip makes Await pass over all the output so far.
func (p *Process) Skip() { p.read = len(p.Output()) }

// Await waits for stdout to match after the last match, and gives the pattern's
// last group, or all of the match.
func (p *Process) Await(pattern string) (match string) {
	p.host.t.Helper()
	wanted := regexp.MustCompile("(?m)" + pattern)
	p.host.Eventually(pattern, func() bool {
		p.host.t.Helper()
		ended, unread := p.hasEnded(), p.Output()[p.read:]
		at := wanted.FindStringSubmatchIndex(unread)
		if at != nil {
			match, p.read = unread[at[len(at)-2]:at[len(at)-1]], p.read+at[1]
		} else if ended {
			p.host.t.Fatalf("%s: it ended without printing %s", p, pattern)
		}
		return at != nil
	})
	return match
}

// Prompt is Await that meanwhile types a line into a process, again and again.
func (p *Process) Prompt(into *Process, line, pattern string) {
	p.host.t.Helper()
	wanted := regexp.MustCompile("(?m)" + pattern)
	var typed time.Time
	p.host.Eventually(pattern, func() bool {
		if time.Since(typed) > time.Second {
			into.Type(line)
			typed = time.Now()
		}
		return wanted.MatchString(p.Output()[p.read:])
	})
	p.Await(pattern)
}

// Pid names the process in /proc.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Host is where the process runs.
func (p *Process) Host() *Host { return p.host }
