// Package kubo runs a Kubo daemon that reaches out to nobody, for tests and comparisons.
package kubo

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// Program is the name of Kubo's command.
const Program = "ipfs"

// startPatience is for a machine that is very busy.
const startPatience = 2 * time.Minute

// settings leave Kubo nothing that reaches out, and have it serve the DHT and relay at once.
const settings = `{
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

// Daemon has a repo of its own.
type Daemon struct {
	// ID is its peer ID.
	ID string
	// Env leads the ipfs command to it.
	Env []string

	log     string
	process *exec.Cmd
}

// Start makes a repo in dir and returns when the daemon listens on the multiaddrs.
// launch starts its process, in whatever network that belongs to.
func Start(dir string, launch func(*exec.Cmd) error, listen ...string) (*Daemon, error) {
	repo := filepath.Join(dir, "repo")
	d := &Daemon{Env: []string{"IPFS_PATH=" + repo, "IPFS_TELEMETRY=off", "HOME=" + dir}, log: filepath.Join(dir, "log")}
	if out, err := d.Command("init", "--empty-repo", "--profile", "test,autoconf-off,unixfs-v1-2025").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: this needs Kubo 0.40 or later\n%s", err, out)
	}
	if err := d.configure(filepath.Join(repo, "config"), listen); err != nil {
		return nil, err
	}
	log, err := os.Create(d.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	d.process = d.Command("daemon")
	d.process.Stdout, d.process.Stderr = log, log
	if err := launch(d.process); err != nil {
		return nil, err
	}
	for began := time.Now(); !strings.Contains(d.Log(), "Daemon is ready"); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > startPatience {
			d.Stop()
			return nil, fmt.Errorf("the Kubo daemon does not start:\n%s", d.Log())
		}
	}
	return d, nil
}

func (d *Daemon) configure(path string, listen []string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var config, changes map[string]json.RawMessage
	var known struct{ Identity struct{ PeerID string } }
	if err := errors.Join(json.Unmarshal(data, &config), json.Unmarshal(data, &known), json.Unmarshal([]byte(settings), &changes)); err != nil {
		return err
	}
	d.ID = known.Identity.PeerID
	maps.Copy(config, changes)
	config["Addresses"] = fmt.Appendf(nil, `{"Swarm": ["%s"], "API": "/ip4/127.0.0.1/tcp/0", "Gateway": []}`, strings.Join(listen, `", "`))
	if data, err = json.Marshal(config); err != nil {
		return err
	}
	// "auto" stands for a list that Kubo would fetch.
	if outside := regexp.MustCompile(`"auto"|https?://|/dns|0\.0\.0\.0`).Find(data); outside != nil {
		return fmt.Errorf("the config of Kubo has %s", outside)
	}
	return os.WriteFile(path, data, 0o600)
}

// Command is an ipfs command that works through the daemon.
func (d *Daemon) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(Program, args...)
	cmd.Env = d.Env
	return cmd
}

// Log is what the daemon has printed.
func (d *Daemon) Log() string {
	data, _ := os.ReadFile(d.log) // a wait for it then fails
	return string(data)
}

// Stop kills the daemon. It can be called twice.
func (d *Daemon) Stop() {
	_, _ = d.process.Process.Kill(), d.process.Wait()
}
