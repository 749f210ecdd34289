package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"paranode/cmd/paranode/internal/kubo"
	"paranode/dht"
)

// startKubo listens on the multiaddrs. launch starts its process.
func startKubo(t *testing.T, launch func(*exec.Cmd) error, listen ...string) *kubo.Daemon {
	t.Helper()
	if _, err := exec.LookPath(kubo.Program); err != nil {
		t.Skipf("%v: install Kubo, as .ci/run does", err)
	}
	k, err := kubo.Start(t.TempDir(), launch, listen...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if k.Stop(); t.Failed() {
			t.Log(k.Log())
		}
	})
	return k
}

// checkStayedHome looks for anything but loopback in what Kubo has logged and learnt.
func checkStayedHome(t *testing.T, k *kubo.Daemon) {
	known, err := k.Command("swarm", "addrs").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range regexp.MustCompile(`(?i)(/ip[46]/|/dns\w*/|https?://)[^/\s]+|telemetry|autoconf|autotls|mdns`).FindAllString(k.Log()+string(known), -1) {
		if !strings.Contains(found, "/127.0.0.1") {
			t.Errorf("Kubo speaks of %s", found)
		}
	}
}

func TestKubo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signal to stop a node with")
	}
	k := startKubo(t, (*exec.Cmd).Start, "/ip4/127.0.0.1/tcp/0")
	t.Cleanup(func() { checkStayedHome(t, k) })
	addr, err := k.Command("id", "-f", "<addrs>").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/kubo",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, k.Env...)
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("KUBO", strings.TrimSpace(string(addr)))
			env.Values[processesKey{}] = map[string]*exec.Cmd{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "start": start, "await": await, "signal": sendSignal,
			"awkward": writeAwkward, "eventually": eventually, "chartered": checkChartered,
		},
	})
}

// awkward DIR adds what two importers are most likely to disagree on.
func writeAwkward(ts *testscript.TestScript, _ bool, args []string) {
	write := func(name string, data []byte) {
		path := filepath.Join(ts.MkAbs(args[0]), name)
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
		ts.Check(os.WriteFile(path, data, 0o600))
	}
	large := make([]byte, 9<<20+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(large) // it cannot fail
	write("large.bin", large)
	write("one-chunk.bin", large[:1<<20])
	write("empty.txt", nil)
	ts.Check(os.MkdirAll(filepath.Join(ts.MkAbs(args[0]), "empty", "emptier"), 0o700))
	for _, name := range []string{"a b", "Z", "é", "o\u0308", "世界", "🙂", "100%25", "a+b&c=d#e?", `"it's"`, "-x", "dot.", ".hidden"} {
		write("odd/"+name, []byte(name))
	}
	// The block of the first is exactly the 256 KiB above which a folder is sharded.
	for folder, last := range map[string]int{"fits": 105, "sharded": 106} {
		for i := range 1065 {
			write(fmt.Sprintf("%s/%0200d", folder, i), nil)
		}
		write(folder+"/"+strings.Repeat("x", last), nil)
	}
}

// eventually PATTERN PROGRAM ARG... runs a program until it succeeds and prints a match.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	for began := time.Now(); ts.Exec(args[1], args[2:]...) != nil || !pattern.MatchString(ts.ReadFile("stdout")); time.Sleep(100*time.Millisecond + time.Since(began)/4) {
		if time.Since(began) > scriptPatience {
			ts.Fatalf("it never printed %s", args[0])
		}
	}
}

// chartered NAME FILE FORGED checks that a record has a charter, and writes it again with
// one bit of that changed.
func checkChartered(ts *testscript.TestScript, _ bool, args []string) {
	name, err := dht.ParseName(args[0])
	ts.Check(err)
	data := []byte(ts.ReadFile(args[1]))
	record, err := dht.ParseRecord(name, data)
	if ts.Check(err); len(record.Charter) == 0 {
		ts.Fatalf("the record has no charter")
	}
	data[strings.Index(string(data), string(record.Charter))+len(record.Charter)/2] ^= 1
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), data, 0o600))
}
