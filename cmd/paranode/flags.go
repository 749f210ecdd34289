package main

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/npl"
)

const (
	// maxSide bounds a picture at 256 MiB.
	maxSide = 8192
	// heapShares of a group's memory are room for one world's groups, scenes and assets.
	heapShares = 4
	// An upload, in bits a second, is enough for a few avatars and no more than a cable carries.
	minRate, maxRate = 16e3, 100e9
	// maxSpace is more than any disk, and leaves room to add to it.
	maxSpace = 1 << 60
)

// app is what every command shares.
type app struct {
	out *terminal.Output
	// started says that the command line was understood.
	started bool
	// examining says that the command is doctor.
	examining bool

	home string
	operating
	config       string
	noLAN        bool
	local        bool
	port         count
	reach        reachFlags
	bootstrap    multiaddrs
	mesh         meshFlags
	instructions count
	memoryMiB    count
	upload       rate
	cache        space
	blocks       blockLimits
}

func (a *app) addFlags(root *cobra.Command) {
	a.instructions = count{value: npl.DefaultInstructions, least: 1000, most: math.MaxInt64 / 4}
	a.memoryMiB = count{value: npl.DefaultMemory >> 20, least: 4, most: 1 << 20}
	flags := root.PersistentFlags()
	flags.StringVar(&a.home, "home", "", "`DIR` for the node's keys and data (default $"+homeVariable+", or in your data folder)")
	flags.StringVar(&a.config, "config", "", "TOML `FILE` that sets any of these flags by name (default "+configFile+" in the home)")
	flags.BoolVar(&a.local, "local", false, "listen on and dial loopback only")
	flags.BoolVar(&a.noLAN, "no-lan", false, "neither look for nodes on the LAN nor show them this one's worlds")
	flags.Var(&a.bootstrap, "bootstrap", "`MULTIADDR` of a node through which to join the mesh (repeatable)")
	a.mesh.addTo(root)
	a.port = count{most: math.MaxUint16}
	flags.Var(&a.port, "port", "`PORT` to listen on for TCP and QUIC (default the home's last one, or any)")
	a.reach.add(flags)
	flags.BoolVar(&a.out.JSON, "json", false, "print results as one JSON object per line")
	a.addOperatingFlags(flags)
	flags.Var(&a.instructions, "max-instructions", "`N` Lua instructions that one activation may run")
	flags.Var(&a.memoryMiB, "max-memory", "`MIB` of memory that one group of scripts may hold")
	flags.Var(&a.cache, "cache", "`SIZE` on disk for worlds that are not pinned, published or hosted, such as 500MiB (default 4GiB)")
	flags.Var(&a.upload, "upload", "`RATE` that a running node may spend on sending movement, such as 500kbit (default 2Mbit)")
	a.blocks.addFlags(flags)
}

func (a *app) limits() npl.Limits {
	return npl.Limits{Instructions: a.instructions.value, Memory: a.memoryMiB.value << 20}
}

// restrainHeap has the collector work harder before a world that fills all its
// budgets can double them in garbage. It is not for a host of many worlds.
func (a *app) restrainHeap() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(a.limits().Memory, npl.DefaultMemory) * heapShares)
	}
}
