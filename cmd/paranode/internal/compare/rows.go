package main

import "paranode/cmd/paranode/internal/kubo"

// A row is one comparison.
type row struct {
	name, work, baseline string
	unit                 unit
	// target is the least speed over the baseline's. Zero only shows the figure.
	target float64
	// needs is the baseline's program, if it may be missing.
	needs string
	// repeatable rows run in virtual time, so one round is enough.
	repeatable bool
	// prepare starts what both sides need, and gives one round.
	prepare func(*lab) round
}

// A round measures each side once.
type round func() result

var (
	largeFiles = shape{files: 50, size: 10_000_000}
	smallFiles = shape{files: 10_000, size: 1000}
)

const (
	sandbox  = "npl/internal/sandbox"
	bareLua  = "bare gopher-lua"
	erlangOn = "Erlang distribution"
)

var rows = []row{
	{name: "group", work: "Neuron to neuron, one group", baseline: "a call into " + bareLua, unit: perSecond, target: 0.7,
		prepare: benchmark("npl", "OneGroup/literal", metric("msgs/s", 1), metric("bare-calls/s", 1))},
	{name: "processes", work: "Neuron to neuron, two processes", baseline: erlangOn, unit: perSecond, target: 1.2, needs: erlang, prepare: streamBetweenProcesses},
	{name: "ask", work: "An ask and its reply, two processes", baseline: erlangOn, unit: microseconds, target: 1, needs: erlang, prepare: askBetweenProcesses},
	{name: "cores", work: "Messages in two groups", baseline: "one group", unit: perSecond, target: 1.8, prepare: twoGroups},
	script("calls", bareLua, "bare-ns/op", "", 0.8), script("tables", bareLua, "bare-ns/op", "", 0.8), script("strings", bareLua, "bare-ns/op", "", 0.8),
	script("calls", "lua5.1", "lua5.1-ns/op", "lua5.1", 0), script("tables", "lua5.1", "lua5.1-ns/op", "lua5.1", 0), script("strings", "lua5.1", "lua5.1-ns/op", "lua5.1", 0),
	{name: "publish-large", work: "Publish 500 MB", baseline: "`ipfs add`", unit: seconds, target: 1.5, needs: kubo.Program, prepare: largeFiles.publish},
	{name: "publish-small", work: "Publish 10,000 files of 1 kB", baseline: "`ipfs add`", unit: seconds, target: 1.5, needs: kubo.Program, prepare: smallFiles.publish},
	{name: "fetch-large", work: "Fetch 500 MB to disk", baseline: "Kubo to Kubo", unit: seconds, target: 1.5, needs: kubo.Program, prepare: largeFiles.fetch},
	{name: "fetch-small", work: "Fetch 10,000 files to disk", baseline: "Kubo to Kubo", unit: seconds, target: 1.5, needs: kubo.Program, prepare: smallFiles.fetch},
	{name: "republish", work: "Publish 500 MB again, with a line changed", baseline: "its first publish", unit: seconds, target: 20, prepare: largeFiles.publishAgain},
	{name: "first-frame", work: "Link to first frame: 100 MB, 50 ms, 50 Mbit/s", baseline: "all of it at the line's rate", unit: seconds, target: 10, prepare: firstFrame},
	{name: "step-resting", work: "A step of 1,000 walkers among 1,000,000 objects", baseline: "among 10,000", unit: milliseconds, target: 1 / 1.2,
		prepare: benchmark("world", "Resting$/walkers_in_one_place", metric("ms/large", 1e-3), metric("ms/small", 1e-3))},
	{name: "step-movers", work: "A step of 10,000 walkers", baseline: "ten steps of 1,000", unit: milliseconds, target: 10 / 12.0,
		prepare: benchmark("world", "Movers", metric("ms/large", 1e-3), metric("ms/small", 1e-2))},
	{name: "step-rate", work: "The same", baseline: "a tick", unit: milliseconds, target: 1,
		prepare: benchmark("world", "TenThousand/plane", metric("ns/op", 1e-9), fixed(0.025))},
	{name: "draw-crowd", work: "Frames of a crowd: 104,000 triangles", baseline: "a display", unit: perSecond, target: 1,
		prepare: benchmark("world/render", "Draw720p/crowd", metric("frames/s", 1), fixed(60))},
	{name: "draw-orchard", work: "Frames that an orchard fills: 101,000 triangles", baseline: "a display", unit: perSecond, target: 1,
		prepare: benchmark("world/render", "Draw720p/orchard", metric("frames/s", 1), fixed(60))},
	{name: "draw-cores", work: "The orchard on two cores", baseline: "one core", unit: perSecond, target: 1.7,
		prepare: benchmark("world/render", "TwoCoresAgainstOne", metric("two-frames/s", 1), metric("one-frames/s", 1))},
	{name: "draw-ebitengine", work: "Frames of 30,000 textured triangles", baseline: "Ebitengine on software OpenGL", unit: perSecond, target: 3, needs: "Xvfb",
		prepare: benchmark("cmd/paranode/internal/viewer", "AgainstEbitengine", metric("render-frames/s", 1), metric("ebitengine-frames/s", 1))},
	{name: "presence", work: "A player's traffic in a building of 800 rooms", baseline: "all to all", unit: kilobits, target: 40, repeatable: true,
		prepare: benchmark("node", "Building", metric("player-in-kbit/s", 1), metric("off-player-in-kbit/s", 1))},
	{name: "names", work: "A cold resolve among 50 nodes, at 50 ms", baseline: "three round trips", unit: milliseconds, target: 1, repeatable: true, prepare: resolveNames},
}

func script(workload, baseline, itsMetric, needs string, target float64) row {
	name := "script-" + workload
	if needs != "" {
		name += "-c"
	}
	return row{name: name, work: "A script of " + workload, baseline: baseline, unit: milliseconds, target: target, needs: needs,
		prepare: benchmark(sandbox, "Scripts/^"+workload+"$", metric("ns/op", 1e-9), metric(itsMetric, 1e-9))}
}
