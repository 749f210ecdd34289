package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"paranode/cmd/paranode/internal/kubo"
)

// A shape is a world of so many files of noise, of so many bytes each.
type shape struct{ files, size int }

// write dates the files an hour back, as an author's mostly are.
func (s shape) write(l *lab) string {
	dir, noise, data := filepath.Join(l.tempDir(), "world"), rand.NewChaCha8([32]byte{}), make([]byte, s.size)
	saved := time.Now().Add(-time.Hour)
	for i := range l.scaled(s.files) {
		path := filepath.Join(dir, fmt.Sprint("part", i/100), fmt.Sprintf("%d.bin", i))
		must(noise.Read(data))
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, data, 0o600))
		check(os.Chtimes(path, saved, saved))
	}
	writeScript(dir, 0)
	return dir
}

func writeScript(dir string, version int) {
	check(os.WriteFile(filepath.Join(dir, "main.npl"), fmt.Appendf(nil, "print(%d)\n", version), 0o600))
}

func (l *lab) startKubo() *kubo.Daemon {
	daemon := must(kubo.Start(l.tempDir(), (*exec.Cmd).Start, "/ip4/127.0.0.1/tcp/0"))
	l.later(daemon.Stop)
	return daemon
}

func add(daemon *kubo.Daemon, dir string) string {
	return output(daemon.Command("add", "-r", "-Q", dir))
}

// timedOnQuietDisk keeps what earlier steps wrote from being charged to work.
func timedOnQuietDisk(work func()) float64 {
	if flush, err := exec.LookPath("sync"); err == nil {
		output(exec.Command(flush))
	}
	return timed(work)
}

// publish times each command against a running node whose store is empty.
func (s shape) publish(l *lab) round {
	dir := s.write(l)
	var release, root string
	both := l.inTurn(func() float64 {
		host, _ := l.join()
		return timedOnQuietDisk(func() { release = host.publish(dir).Release })
	}, func() float64 {
		daemon := l.startKubo()
		return timedOnQuietDisk(func() { root = add(daemon, dir) })
	})
	return func() result {
		r := both()
		if release != root {
			failf("the release is %s, but Kubo's root is %s", release, root)
		}
		return r
	}
}

// fetch times each command against a running node that is connected to the source.
func (s shape) fetch(l *lab) round {
	dir, source := s.write(l), l.startKubo()
	host, hostAddr := l.join()
	want, root, name := digest(dir), add(source, dir), host.publish(dir).Name
	sourceAddr := output(source.Command("id", "-f", "<addrs>"))
	get := func(command func(out string) *exec.Cmd) float64 {
		out := filepath.Join(l.tempDir(), "out")
		took := timedOnQuietDisk(func() { output(command(out)) })
		if digest(out) != want {
			failf("%s wrote other files than were published", command(out))
		}
		return took
	}
	return l.inTurn(func() float64 {
		fetcher := l.startPeer("join", "--bootstrap", hostAddr)
		fetcher.nextLine()
		return get(func(out string) *exec.Cmd { return fetcher.command("get", name, "-o", out) })
	}, func() float64 {
		fetcher := l.startKubo()
		output(fetcher.Command("swarm", "connect", sourceAddr))
		return get(func(out string) *exec.Cmd { return fetcher.Command("get", root, "-o", out, "--progress=false") })
	})
}

func (s shape) publishAgain(l *lab) round {
	dir := s.write(l)
	return func() (r result) {
		host, _ := l.join()
		var first, second string
		writeScript(dir, 1)
		r.baseline = timedOnQuietDisk(func() { first = host.publish(dir).Release })
		writeScript(dir, 2)
		r.ours = timedOnQuietDisk(func() { second = host.publish(dir).Release })
		if first == second {
			failf("the change is not in the release")
		}
		return r
	}
}

// digest is of the names and contents of a folder's files.
func digest(dir string) string {
	sum, files := sha256.New(), os.DirFS(dir)
	check(fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file := must(files.Open(path))
		defer file.Close()
		fmt.Fprintln(sum, path, must(io.Copy(sum, file)))
		return nil
	}))
	return string(sum.Sum(nil))
}
