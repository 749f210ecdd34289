package main

import (
	"encoding/json"
	"fmt"
	"maps"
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

	"paranode/dht"
)

// kuboSettings leave Kubo nothing that reaches out, and have it serve the DHT and relay at once.
const kuboSettings = `{
	"Bootstrap": [],
	"AutoConf": {"Enabled": false},
	"AutoTLS": {"Enabled": false},
	"Discovery": {"MDNS": {"Enabled": false}},
	"DNS": {"Resolvers": {}},
	"Routing": {"Type": "dhtserver", "DelegatedRouters": [], "LoopbackAddressesOnLanDHT": true},
	"Internal": {"Libp2pForceReachability": "public"},
	"Ipns": {"DelegatedPublishers": []},
	"HTTPRetrieval": {"Enabled": false},
	"Plugins": {"Plugins": {"telemetry": {"Disabled": true}}},
	"Swarm": {"DisableNatPortMap": true},
	"Version": {"SwarmCheckEnabled": false}
}`

// kubo is a daemon with a repo of its own.
type kubo struct {
	t    *testing.T
	env  []string
	id   string
	log  string
	stop func()
}

// startKubo listens on the multiaddrs. in starts processes, in whatever network they belong to.
func startKubo(t *testing.T, in func(func() error) error, listen ...string) *kubo {
	t.Helper()
	if _, err := exec.LookPath("ipfs"); err != nil {
		t.Skipf("%v: install Kubo, as .ci/run does", err)
	}
	dir := t.TempDir()
	repo := filepath.Join(dir, "repo")
	k := &kubo{t: t, env: []string{"IPFS_PATH=" + repo, "IPFS_TELEMETRY=off", "HOME=" + dir}, log: filepath.Join(dir, "log")}
	if out, err := k.command("init", "--empty-repo", "--profile", "test,autoconf-off,unixfs-v1-2025").CombinedOutput(); err != nil {
		t.Fatalf("%v: the tests need Kubo 0.40 or later\n%s", err, out)
	}
	k.configure(filepath.Join(repo, "config"), listen)
	log, err := os.Create(k.log)
	k.check(err)
	defer log.Close()
	daemon := k.command("daemon")
	daemon.Stdout, daemon.Stderr = log, log
	k.check(in(daemon.Start))
	k.stop = func() { _, _ = daemon.Process.Kill(), daemon.Wait() }
	t.Cleanup(func() {
		if k.stop(); t.Failed() {
			t.Log(k.said())
		}
	})
	for began := time.Now(); !strings.Contains(k.said(), "Daemon is ready"); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > scriptPatience {
			t.Fatal("Kubo does not start")
		}
	}
	return k
}

func (k *kubo) configure(path string, listen []string) {
	var config, settings map[string]json.RawMessage
	data, err := os.ReadFile(path)
	k.check(err)
	k.check(json.Unmarshal(data, &config))
	k.check(json.Unmarshal([]byte(kuboSettings), &settings))
	maps.Copy(config, settings)
	config["Addresses"] = fmt.Appendf(nil, `{"Swarm": ["%s"], "API": "/ip4/127.0.0.1/tcp/0", "Gateway": []}`, strings.Join(listen, `", "`))
	var identity struct{ PeerID string }
	k.check(json.Unmarshal(config["Identity"], &identity))
	k.id = identity.PeerID
	data, err = json.Marshal(config)
	k.check(err)
	// "auto" stands for a list that Kubo would fetch.
	if outside := regexp.MustCompile(`"auto"|https?://|/dns|0\.0\.0\.0`).Find(data); outside != nil {
		k.t.Fatalf("Kubo's config has %s", outside)
	}
	k.check(os.WriteFile(path, data, 0o600))
}

func (k *kubo) check(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

func (k *kubo) command(args ...string) *exec.Cmd {
	cmd := exec.Command("ipfs", args...)
	cmd.Env = k.env
	return cmd
}

func (k *kubo) said() string {
	data, _ := os.ReadFile(k.log) // a wait for it then fails
	return string(data)
}

// checkStayedHome looks for anything but loopback in what Kubo has logged and learnt.
func (k *kubo) checkStayedHome() {
	known, err := k.command("swarm", "addrs").Output()
	k.check(err)
	for _, found := range regexp.MustCompile(`(?i)(/ip[46]/|/dns\w*/|https?://)[^/\s]+|telemetry|autoconf|autotls|mdns`).FindAllString(k.said()+string(known), -1) {
		if !strings.Contains(found, "/127.0.0.1") {
			k.t.Errorf("Kubo speaks of %s", found)
		}
	}
}

func TestKubo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signal to stop a node with")
	}
	k := startKubo(t, func(start func() error) error { return start() }, "/ip4/127.0.0.1/tcp/0")
	t.Cleanup(k.checkStayedHome)
	addr, err := k.command("id", "-f", "<addrs>").Output()
	k.check(err)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/kubo",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, k.env...)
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
