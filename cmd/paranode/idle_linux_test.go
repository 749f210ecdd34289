package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"paranode/cmd/paranode/internal/netlab"
)

// usage is a process's, from /proc. private is what no file backs, and so cannot be shared or dropped.
type usage struct {
	resident, private float64
	cpu               time.Duration
}

func usageOf(b *testing.B, pid int) (u usage) {
	status := read(b, fmt.Sprintf("/proc/%d/status", pid))
	megabytes := func(field string) float64 {
		return must(strconv.ParseFloat(regexp.MustCompile(field + `:\s*(\d+) kB`).FindStringSubmatch(status)[1], 64)) * 1024 / 1e6
	}
	u.resident, u.private = megabytes("VmRSS"), megabytes("RssAnon")
	for _, thread := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))) {
		u.cpu += time.Duration(must(strconv.ParseInt(strings.Fields(read(b, thread))[0], 10, 64)))
	}
	return u
}

// BenchmarkIdleNode runs the real binary with its default flags, in a lab of five public
// nodes. Each should use under 60 MB and 1% of a core. An iteration is a second:
// -benchtime 150x takes in the collection that Go makes every two minutes.
func BenchmarkIdleNode(b *testing.B) {
	lab, bin := netlab.New(b, netlab.IPv4), b.TempDir()
	build := exec.CommandContext(b.Context(), "go", "build", "-o", bin, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	b.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	first := lab.Public("first").Start("join")
	entrance := first.Await(firstAddr)
	start := func(name string, args ...string) *netlab.Process {
		return lab.Public(name).Start(append(args, "--bootstrap", entrance)...)
	}
	peer, standby := start("peer", "join"), start("standby", "join")
	host, roaming := start("host", "publish", "../../examples/plaza/world"), start("roaming", "publish", "../../examples/flag")
	peer.Await(firstAddr)
	standby.Await(firstAddr)
	host.Await(`"link"`)
	link := roaming.Await(`"link":"([^"]+)"`)
	standby.Host().Run("pin", link)
	standby.Host().Eventually("it stands by", func() bool { return strings.Contains(standby.Host().Run("status"), `"standby"`) })

	time.Sleep(30 * time.Second) // their start is over, and package garbage has trimmed them
	nodes := map[string]*netlab.Process{"peer": peer, "host": host, "roaming": roaming, "standby": standby}
	before, peak := map[string]usage{}, map[string]usage{}
	for name, p := range nodes {
		before[name] = usageOf(b, p.Pid())
	}
	for b.Loop() {
		time.Sleep(time.Second)
		for name, p := range nodes {
			now := usageOf(b, p.Pid())
			peak[name] = usage{max(now.resident, peak[name].resident), max(now.private, peak[name].private), now.cpu}
		}
	}
	for name, u := range peak {
		b.ReportMetric(u.resident, name+"-MB")
		b.ReportMetric(u.private, name+"-private-MB")
		b.ReportMetric(100*(u.cpu-before[name].cpu).Seconds()/b.Elapsed().Seconds(), name+"-%core")
	}
}
