package netlab

import (
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// Host is a machine with one interface, eth0, or a router.
type Host struct {
	Name string
	// IPv4 and IPv6 are the addresses of eth0, or empty.
	IPv4, IPv6 string

	t      testing.TB
	thread int
	jobs   chan func()
	dir    string
}

func newHost(t testing.TB, name string) *Host {
	t.Helper()
	h := &Host{Name: name, t: t, jobs: make(chan func()), dir: t.TempDir()}
	made := make(chan error)
	go h.inhabit(made)
	if err := <-made; err != nil {
		t.Skipf("cannot make a network namespace: %v: run the tests as root", err)
	}
	t.Cleanup(func() { close(h.jobs) })
	// Without this an IPv6 address is unusable for its first second.
	h.set("ipv6/conf/default/accept_dad", "0")
	h.ip("link set lo up")
	return h
}

// inhabit never unlocks its thread, which therefore ends with it.
func (h *Host) inhabit(made chan<- error) {
	runtime.LockOSThread()
	if h.thread = unix.Gettid(); h.thread == unix.Getpid() {
		// The main thread cannot end, and /proc/self/net is its view.
		defer runtime.UnlockOSThread()
		other := make(chan error)
		go h.inhabit(other)
		made <- <-other
		return
	}
	err := unix.Unshare(unix.CLONE_NEWNET)
	if made <- err; err != nil {
		return
	}
	for job := range h.jobs {
		job()
	}
}

// Do runs job in the host. Sockets that it opens and processes that it starts stay
// there; goroutines that it starts do not.
func (h *Host) Do(job func() error) error {
	done := make(chan error)
	h.jobs <- func() { done <- job() }
	return <-done
}

// Exec runs a program in the host with that input, and gives its output.
func (h *Host) Exec(input, program string, args ...string) string {
	h.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(input)
	var out []byte
	if err := h.Do(func() (err error) { out, err = cmd.CombinedOutput(); return err }); err != nil {
		h.t.Fatalf("%s: %v: %v\n%s\n%s", h.Name, cmd, err, input, out)
	}
	return string(out)
}

func (h *Host) ip(lines ...string) {
	h.t.Helper()
	h.Exec(strings.Join(lines, "\n")+"\n", "ip", "-batch", "-")
}

func (h *Host) set(setting, value string) {
	h.t.Helper()
	if err := h.Do(func() error { return os.WriteFile("/proc/sys/net/"+setting, []byte(value), 0) }); err != nil {
		h.t.Skipf("cannot set up a network namespace: %v", err)
	}
}

// Bytes counts what eth0 has received and sent.
func (h *Host) Bytes() int64 {
	h.t.Helper()
	var links []struct {
		Stats64 struct{ Rx, Tx struct{ Bytes int64 } }
	}
	if err := json.Unmarshal([]byte(h.Exec("", "ip", "-json", "-statistics", "link", "show", "eth0")), &links); err != nil {
		h.t.Fatal(err)
	}
	return links[0].Stats64.Rx.Bytes + links[0].Stats64.Tx.Bytes
}

// Unplug takes away eth0 and its addresses, until a LAN's Plug.
func (h *Host) Unplug() {
	h.t.Helper()
	h.ip("link del eth0")
	h.IPv4, h.IPv6 = "", ""
}
