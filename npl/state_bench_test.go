package npl

import (
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// BenchmarkCheckpointing should have a ratio of at least 0.9: messages with a checkpoint
// every half second, against none. Each updates one of so many tables.
func BenchmarkCheckpointing(b *testing.B) {
	for _, accounts := range []int{1, 1000, 10_000, 100_000} {
		b.Run(strconv.Itoa(accounts), func(b *testing.B) {
			source := strings.Replace(sending(sendLiteral), "#msg.text end", `#msg.text
  local account = accounts[math.random(#accounts)]
  account.balance = account.balance + msg.n
end`, 1) + "\naccounts = {} for i = 1, " + strconv.Itoa(accounts) + " do accounts[i] = {name = 'player' .. i, balance = 0} end"
			saving, plain := newRig(b, parseFiles(source)), newRig(b, parseFiles(source))
			for _, r := range []*rig{saving, plain} {
				r.load(r.neuronAt(r.cfg.Namespace, "sink.npl"))
			}
			saving.Checkpoint(func(string, []byte) {})
			var busy time.Duration
			race(b, func() {
				began := time.Now()
				saving.sendBurst()
				if busy += time.Since(began); busy >= time.Second/2 {
					saving.Checkpoint(func(string, []byte) {})
					busy = 0
				}
			}, plain.sendBurst, "unsaved")
			saving.checkReceived(b)
		})
	}
}

// BenchmarkSmallChange should take the same time and bytes at either size of the state.
func BenchmarkSmallChange(b *testing.B) {
	for _, c := range largeStates {
		for _, megabytes := range []int{1, 100} {
			b.Run(c.name+"/"+strconv.Itoa(megabytes)+"MB", func(b *testing.B) {
				w := newLasting(b, "function change() "+c.change+" end"+obey)
				for w.vm.Measure([][]lua.LValue{w.heldValues()})[0] < int64(megabytes)<<20 {
					w.do(strings.ReplaceAll(c.fill, "$N", strconv.Itoa(4000*min(megabytes, 25)))).expectFaults()
				}
				began, whole := time.Now(), w.save()
				first, bytes := time.Since(began), 0
				runtime.GC()
				for b.Loop() {
					bytes += w.do("change()").save()
				}
				w.expectFaults()
				b.ReportMetric(float64(bytes)/float64(b.N), "B-put/op")
				b.ReportMetric(float64(whole), "B-first")
				b.ReportMetric(float64(first.Milliseconds()), "ms-first")
			})
		}
	}
}
