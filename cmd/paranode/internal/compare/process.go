package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"paranode/node"
)

// A process runs until its round or row ends, and is spoken to in lines.
type process struct {
	cmd    *exec.Cmd
	stdin  io.Writer
	stdout *bufio.Scanner
	stderr string
}

func (l *lab) start(cmd *exec.Cmd) *process {
	p := &process{cmd: cmd, stdin: must(cmd.StdinPipe()), stdout: bufio.NewScanner(must(cmd.StdoutPipe())), stderr: filepath.Join(l.tempDir(), "stderr")}
	stderr := must(os.Create(p.stderr))
	defer stderr.Close()
	cmd.Stderr = stderr
	check(cmd.Start())
	l.later(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return p
}

func (p *process) tell(line string) { must(fmt.Fprintln(p.stdin, line)) }

func (p *process) nextLine() string {
	if !p.stdout.Scan() {
		failf("%s has ended:\n%s", p.cmd, must(os.ReadFile(p.stderr)))
	}
	return p.stdout.Text()
}

func (p *process) expect(want string) {
	if line := p.nextLine(); line != want {
		failf("%s printed %q instead of %q", p.cmd, line, want)
	}
}

// A peer is the real command running a node, with its default budgets.
type peer struct {
	*process
	lab  *lab
	home string
}

// startPeer runs a command that stays, in a new home.
func (l *lab) startPeer(args ...string) *peer {
	p := &peer{lab: l, home: l.tempDir()}
	p.process = l.start(p.command(args...))
	return p
}

// join gives a node that is ready, and its address.
func (l *lab) join() (*peer, string) {
	p := l.startPeer("join")
	var ready struct{ Addrs []string }
	check(json.Unmarshal([]byte(p.nextLine()), &ready))
	return p, ready.Addrs[0]
}

func (p *peer) command(args ...string) *exec.Cmd {
	return exec.CommandContext(p.lab.ctx, p.lab.build("cmd/paranode", "build"), append(args, "--local", "--json", "--home", p.home)...)
}

func (p *peer) publish(dir string) (published node.Publication) {
	check(json.Unmarshal([]byte(output(p.command("publish", dir))), &published))
	return published
}

// send goes by the control API, since starting the command would take longer than some rounds.
func (p *peer) send(link, message string) {
	check(node.Client{Home: p.home}.Send(p.lab.ctx, link, json.RawMessage(message)))
}
