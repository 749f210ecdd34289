package npl

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

const receiver = `
total = 0
NPL.this(function() total = total + msg.n + #msg.text end)`

var scale = flag.Float64("scale", 1, "multiplies the size of the work in the benchmarks of messages")

// burst is how many messages a slice has.
func burst() int { return max(1, int(1000**scale)) }

var text80 = strings.Repeat("x", 80)

// sending has main.npl send a burst to sink.npl each time it is activated.
func sending(statement string) string {
	return fmt.Sprintf(`
local text = %q
NPL.this(function() for i = 1, %d do %s end end)
-- sink.npl --%s`, text80, burst(), statement, receiver)
}

const sendLiteral = `NPL.activate("sink.npl", {n = i, text = text})`

func (r *rig) sendBurst() {
	_ = r.Start("main.npl", "")
	r.Slice(r.now)
	r.Slice(r.now)
}

// bareCalls calls a function of unmodified gopher-lua with a fresh message each time.
func bareCalls(b *testing.B) func() {
	L := lua.NewState()
	b.Cleanup(L.Close)
	if err := L.DoString(`total = 0; function handle(msg) total = total + msg.n + #msg.text end`); err != nil {
		b.Fatal(err)
	}
	handle, text := L.GetGlobal("handle"), lua.LValue(lua.LString(text80))
	return func() {
		for i := range burst() {
			msg := L.CreateTable(0, 2)
			msg.RawSetString("n", lua.LNumber(i+1))
			msg.RawSetString("text", text)
			if err := L.CallByParam(lua.P{Fn: handle, Protect: true}, msg); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// race runs two kinds of burst in turn, and reports their rates and the ratio.
func race(b *testing.B, ours, baseline func(), baselineName string) {
	var spent [2]time.Duration
	const bursts = 50
	for b.Loop() {
		for i, run := range []func(){ours, baseline} {
			began := time.Now()
			for range bursts {
				run()
			}
			spent[i] += time.Since(began)
		}
	}
	messages := float64(b.N * bursts * burst())
	b.ReportMetric(messages/spent[0].Seconds(), "msgs/s")
	b.ReportMetric(messages/spent[1].Seconds(), baselineName+"/s")
	b.ReportMetric(spent[1].Seconds()/spent[0].Seconds(), "ratio")
}

func (r *rig) checkReceived(b *testing.B) {
	total := r.neurons["sink.npl"].env.RawGetString("total").(lua.LNumber)
	if perBurst := burst()*(burst()+1)/2 + burst()*len(text80); len(r.faults) > 0 || int(total) != b.N*50*perBurst {
		b.Fatalf("the receiver's total is %v; faults: %q", total, r.faults)
	}
}

// BenchmarkOneGroup should have a ratio of at least 0.5. A table in a variable
// must be copied, and messages that differ in their keys each update input.
func BenchmarkOneGroup(b *testing.B) {
	for _, c := range []struct{ name, statement string }{
		{"literal", sendLiteral},
		{"variable", `local m = {n = i, text = text}; NPL.activate("sink.npl", m)`},
		{"unlike", `if i % 2 == 0 then ` + sendLiteral + ` else NPL.activate("sink.npl", {text = text, n = i}) end`},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := newRig(b, parseFiles(sending(c.statement)))
			race(b, r.sendBurst, bareCalls(b), "bare-calls")
			r.checkReceived(b)
		})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkIdleNeurons should give at most 2,048 bytes for each of 100,000
// neurons that have had a message, and a ratio near 1 to a group without them.
func BenchmarkIdleNeurons(b *testing.B) {
	const idle = 100_000
	source := crowd(sending(sendLiteral)+`
-- fill.npl --
NPL.this(function()
  local from = msg.from or 0
  for i = from + 1, from + 1000 do NPL.activate("c" .. i .. ".npl", {n = i, text = "`+text80+`"}) end
  if from + 1000 < 100000 then NPL.activate("fill.npl", {from = from + 1000}) end
end)`, receiver, idle)
	crowded, alone := newRig(b, source), newRig(b, parseFiles(sending(sendLiteral)))
	before := liveHeap()
	_ = crowded.Start("fill.npl", "")
	crowded.run(0)
	justUsed := liveHeap() - before
	crowded.pass(time.Minute).expectFaults()
	asleep := liveHeap() - before
	if len(crowded.all) != idle+1 {
		b.Fatalf("%d neurons", len(crowded.all))
	}
	race(b, crowded.sendBurst, alone.sendBurst, "alone")
	crowded.checkReceived(b)
	b.ReportMetric(justUsed/idle, "B/just-used")
	b.ReportMetric(asleep/idle, "B/idle")
}
