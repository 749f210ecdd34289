package main

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"paranode/node"
	"paranode/testnet"
)

var kills = flag.Int("kills", 6, "how many times TestKills kills a host")

// bookScript notes each number that it is sent, and says which of a list it has not had once.
const bookScript = `
-- release %d
seen = {}
NPL.this(function()
  if msg.number then seen[msg.number] = (seen[msg.number] or 0) + 1 end
  local wrong = {}
  for _, number in ipairs(msg.check or {}) do
    if seen[number] ~= 1 then wrong[#wrong + 1] = number .. " seen " .. (seen[number] or 0) .. " times" end
  end
  NPL.reply({wrong = table.concat(wrong, ", ")})
end)`

const bookManifest = `
name = "books"
public = ["pinned.npl", "roaming.npl"]
groups.pinned = {files = ["pinned.npl"], durable = true}
groups.roaming = {files = ["roaming.npl"], durable = true, place = "roaming", hosts = [%q, %q]}`

// victim is a node in a process of its own.
type victim struct {
	node.Client
	t         *testing.T
	bootstrap string
	id        string
	cmd       *exec.Cmd
}

func (v *victim) log() string {
	text, _ := os.ReadFile(v.Home + ".log")
	return string(text)
}

// start fails the test unless the home opens.
func (v *victim) start() {
	v.t.Helper()
	log := must(os.OpenFile(v.Home+".log", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))
	defer log.Close()
	v.cmd = exec.Command("paranode", "join", "--json", "--local", "--home", v.Home, "--bootstrap", v.bootstrap)
	v.cmd.Stderr = log
	out := must(v.cmd.StdoutPipe())
	if err := v.cmd.Start(); err != nil {
		v.t.Fatal(err)
	}
	var ready struct{ Peer string }
	if line, _ := bufio.NewReader(out).ReadBytes('\n'); json.Unmarshal(line, &ready) != nil {
		v.t.Fatalf("the home does not open:\n%s", v.log())
	}
	v.id = ready.Peer
}

func (v *victim) kill() { _, _ = v.cmd.Process.Kill(), v.cmd.Wait() }

// hosts gives the standbys of the roaming group, if the node is its host.
func (v *victim) hosts(link string) (standbys int, hosting bool) {
	groups, _ := v.Groups(v.t.Context(), link)
	i := slices.IndexFunc(groups, func(g node.GroupStatus) bool { return g.Group == "roaming" && g.Role == "host" })
	if i < 0 {
		return 0, false
	}
	return len(groups[i].Standbys), true
}

// book is the numbers that a group has acknowledged.
type book struct {
	link string
	mu   sync.Mutex
	next int
	kept []int
}

func (b *book) fill(ctx context.Context, writer *node.Node) {
	for ctx.Err() == nil {
		b.mu.Lock()
		b.next++
		number := b.next
		b.mu.Unlock()
		if _, err := writer.Ask(ctx, b.link, fmt.Appendf(nil, `{"number": %d}`, number)); err == nil {
			b.mu.Lock()
			b.kept = append(b.kept, number)
			b.mu.Unlock()
		}
	}
}

func (b *book) acknowledged() []int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.kept
}

// audit checks the acknowledged numbers from one on.
func (b *book) audit(t *testing.T, reader *node.Node, from int) error {
	for numbers := range slices.Chunk(b.acknowledged()[from:], 10_000) {
		answer, err := reader.Ask(t.Context(), b.link, must(json.Marshal(map[string][]int{"check": numbers})))
		if err != nil || string(answer) != `{"wrong":""}` {
			return fmt.Errorf("%s: %.500s %w", b.link, answer, err)
		}
	}
	return nil
}

// TestKills kills hosts at random moments, while they take durable writes and half the
// time while the world is being published.
func TestKills(t *testing.T) {
	t.Parallel()
	mesh := must(testnet.Start(t.Context(), 1))
	defer mesh.Close()
	client, luck, work := mesh.Nodes()[0], rand.New(rand.NewPCG(1, 2)), t.TempDir()
	var hosts [2]*victim
	for i := range hosts {
		hosts[i] = &victim{Client: node.Client{Home: filepath.Join(work, fmt.Sprint("home", i))}, t: t, bootstrap: mesh.Bootstrap()}
		hosts[i].start()
		defer hosts[i].kill()
	}
	publisher, dir := hosts[0], t.TempDir()
	fail := func(err error) {
		t.Helper()
		t.Fatalf("%v\nthe publisher's log:\n%s\nthe other's:\n%s", err, hosts[0].log(), hosts[1].log())
	}
	await := func(what string, holds func() bool) {
		t.Helper()
		for poll, deadline := time.Tick(20*time.Millisecond), time.Now().Add(scriptPatience); !holds(); <-poll {
			if time.Now().After(deadline) {
				fail(fmt.Errorf("gave up waiting for %s", what))
			}
		}
	}
	edit := func(release int) {
		noise := make([]byte, 1<<20)
		_, _ = rand.NewChaCha8([32]byte{byte(release), byte(release >> 8)}).Read(noise)
		script := fmt.Appendf(nil, bookScript, release)
		for name, data := range map[string][]byte{"pinned.npl": script, "roaming.npl": script, "noise.bin": noise,
			"paranode.toml": fmt.Appendf(nil, bookManifest, hosts[0].id, hosts[1].id)} {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	edit(0)
	link := "para://" + must(publisher.Publish(t.Context(), dir, node.PublishOptions{})).Name
	must(hosts[1].Pin(t.Context(), link, nil))

	books := []*book{{link: link + "/pinned.npl"}, {link: link + "/roaming.npl"}}
	ctx, stop := context.WithCancel(t.Context())
	var busy sync.WaitGroup
	defer busy.Wait()
	defer stop()
	attended := func() bool {
		return slices.ContainsFunc(hosts[:], func(v *victim) bool { standbys, _ := v.hosts(link); return standbys == 1 })
	}
	await("a standby", attended)
	for i := range 8 {
		busy.Go(func() { books[i%2].fill(ctx, client) })
	}

	var audited [2]int
	var slowest time.Duration
	cutShort, takeovers := 0, 0
	for round := range *kills {
		target, other := hosts[0], hosts[1]
		published := make(chan error, 1)
		if round%2 == 0 {
			edit(round + 1)
			go func() { _, err := publisher.Publish(ctx, dir, node.PublishOptions{}); published <- err }()
		} else if published <- nil; luck.IntN(3) > 0 {
			target, other = other, target
		}
		_, hosting := target.hosts(link)
		time.Sleep(time.Duration(luck.Int64N(int64(60 * time.Millisecond)))) // the random moment
		target.kill()
		killed := time.Now()
		if <-published != nil {
			cutShort++
		}
		if hosting && round%3 == 0 {
			await("a takeover", func() bool { _, taken := other.hosts(link); return taken })
			before := len(books[1].acknowledged())
			await("a write to the successor", func() bool { return len(books[1].acknowledged()) > before })
			takeovers, slowest = takeovers+1, max(slowest, time.Since(killed))
		}
		target.start()
		for i, b := range books {
			before := len(b.acknowledged())
			await("more writes to "+b.link, func() bool { return len(b.acknowledged()) >= before+10 })
			if err := b.audit(t, client, audited[i]); err != nil {
				fail(fmt.Errorf("after kill %d: %w", round+1, err))
			}
			audited[i] = before
		}
		await("a standby", attended)
	}

	must(publisher.Publish(t.Context(), dir, node.PublishOptions{}))
	for _, b := range books {
		if err := b.audit(t, client, 0); err != nil {
			fail(err)
		}
	}
	for _, v := range hosts {
		if out, err := exec.Command("paranode", "fsck", "--local", "--home", v.Home).CombinedOutput(); err != nil {
			fail(fmt.Errorf("fsck: %w: %s", err, out))
		}
	}
	t.Logf("%d kills, %d of them in a publish; %d takeovers, the slowest in %v; %d and %d acknowledged writes, each there once",
		*kills, cutShort, takeovers, slowest.Round(time.Millisecond), len(books[0].acknowledged()), len(books[1].acknowledged()))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
