package npl

import (
	"strconv"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// BenchmarkCheckpointing should have a ratio of at least 0.9: messages with a checkpoint
// every half second, against none. Each updates one of so many tables.
func BenchmarkCheckpointing(b *testing.B) {
	for _, accounts := range []int{1000, 100_000} {
		b.Run(strconv.Itoa(accounts), func(b *testing.B) {
			source := strings.Replace(sending(sendLiteral), "#msg.text end", `#msg.text
  local i = math.random(`+strconv.Itoa(accounts)+`)
  accounts[i] = accounts[i] or {name = msg.text, balance = 0}
  accounts[i].balance = accounts[i].balance + msg.n
end`, 1) + "\naccounts = {}"
			saving, plain := newRig(b, parseFiles(source)), newRig(b, parseFiles(source))
			var busy, checkpoints time.Duration
			race(b, func() {
				began := time.Now()
				saving.sendBurst()
				if busy += time.Since(began); busy >= time.Second/2 || saving.saver == nil {
					began = time.Now()
					saving.Checkpoint(func(string, []byte) {})
					busy, checkpoints = 0, checkpoints+time.Since(began)
				}
			}, plain.sendBurst, "unsaved")
			saving.checkReceived(b)
			b.ReportMetric(100*checkpoints.Seconds()/(b.Elapsed().Seconds()/2), "%-in-checkpoints")
		})
	}
}

// BenchmarkSmallChange should take the same time and bytes at either size of the state.
func BenchmarkSmallChange(b *testing.B) {
	for _, c := range largeStates {
		for _, megabytes := range []int{1, 100} {
			b.Run(c.name+"/"+strconv.Itoa(megabytes)+"MB", func(b *testing.B) {
				w := newLasting(b, "function change() "+c.change+" end"+obey)
				for w.vm.Measure([][]lua.LValue{w.callbacks()})[0] < int64(megabytes)<<20 {
					w.do(strings.ReplaceAll(c.fill, "$N", strconv.Itoa(4000*min(megabytes, 25)))).expectFaults()
				}
				began, whole := time.Now(), w.save()
				first, bytes := time.Since(began), 0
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
