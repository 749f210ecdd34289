package main

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"

	"paranode/node"
)

//go:embed drivers
var drivers embed.FS

const erlang = "erl"

// A round of each kind takes about a second.
const (
	streamed    = 500_000
	asked       = 15_000
	inEachGroup = 1_000_000
)

func copyDriver(name, dir string) string {
	check(os.CopyFS(dir, must(fs.Sub(drivers, "drivers/"+name))))
	return dir
}

// A pair is two processes. It has one do a kind of work with the other so many times,
// and returns when the receiver's script has handled every message in order.
type pair func(kind string, count int)

func (l *lab) paranodePair() pair {
	host, _ := l.join()
	world := host.publish(copyDriver("messages", l.tempDir()))
	player := l.startPeer("play", world.Link, "--headless")
	player.expect("ready")
	return func(kind string, count int) {
		player.send(world.Name+"/main.npl", fmt.Sprintf(`{%q: %d}`, kind, count))
		player.expect("true")
	}
}

// erlangPair needs no port mapper, which would outlive it: both nodes are told one port.
func (l *lab) erlangPair() pair {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	check(listener.Close())
	dir := copyDriver("erlang", l.tempDir())
	output(exec.CommandContext(l.ctx, "erlc", "-o", dir, filepath.Join(dir, "driver.erl")))
	start := func(role string, flags ...string) *process {
		p := l.start(exec.CommandContext(l.ctx, erlang, append(flags, "-noshell", "-pa", dir, "-name", role+"@127.0.0.1", "-setcookie", filepath.Base(l.dir),
			"-start_epmd", "false", "-erl_epmd_port", port, "-kernel", "inet_dist_use_interface", "{127,0,0,1}", "-s", "driver", role)...))
		p.expect("ready")
		return p
	}
	start("host")
	player := start("player", "-dist_listen", "false")
	return func(kind string, count int) {
		player.tell(fmt.Sprint(kind, " ", count))
		player.expect("true")
	}
}

// betweenProcesses keeps both pairs running, and warms each with a round that does not count.
func (l *lab) betweenProcesses(kind string, count int, figure func(seconds float64) float64) round {
	side := func(work pair) func() float64 {
		work(kind, count)
		return func() float64 { return figure(timed(func() { work(kind, count) })) }
	}
	return l.inTurn(side(l.paranodePair()), side(l.erlangPair()))
}

func streamBetweenProcesses(l *lab) round {
	count := l.scaled(streamed)
	return l.betweenProcesses("stream", count, func(seconds float64) float64 { return float64(count) / seconds })
}

func askBetweenProcesses(l *lab) round {
	count := l.scaled(asked)
	return l.betweenProcesses("asks", count, func(seconds float64) float64 { return seconds / float64(count) })
}

// twoGroups has hosted groups of one node each pass messages within itself.
func twoGroups(l *lab) round {
	host, _ := l.join()
	dir := l.tempDir()
	copyDriver("group", filepath.Join(dir, "a"))
	copyDriver("group", filepath.Join(dir, "b"))
	check(os.WriteFile(filepath.Join(dir, "paranode.toml"), []byte(`
		public = ["*/source.npl"]
		groups.a.files = ["a"]
		groups.b.files = ["b"]`), 0o600))
	name, count := host.publish(dir).Name, l.scaled(inEachGroup)
	// In parts, since an ask from outside has 10 s.
	work := func(group string) error {
		for left := count; left > 0; left -= inEachGroup {
			part := min(left, inEachGroup)
			reply, err := node.Client{Home: host.home}.Ask(l.ctx, name+"/"+group+"/source.npl", fmt.Appendf(nil, `{"count": %d}`, part))
			var got struct{ Handled int }
			if err == nil {
				err = json.Unmarshal(reply, &got)
			}
			if err != nil || got.Handled != part {
				return errors.Join(fmt.Errorf("%s handled %d of %d", group, got.Handled, part), err)
			}
		}
		return nil
	}
	rate := func(groups ...string) func() float64 {
		return func() float64 {
			failures := make([]error, len(groups))
			took := timed(func() {
				var all sync.WaitGroup
				for i, group := range groups {
					all.Go(func() { failures[i] = work(group) })
				}
				all.Wait()
			})
			check(errors.Join(failures...))
			return float64(len(groups)*count) / took
		}
	}
	rate("a", "b")()
	return l.inTurn(rate("a", "b"), rate("a"))
}
