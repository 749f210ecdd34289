package main

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkDemoFirstFrame times the real command, in a window under Xvfb, from
// its start to its first frame. It should take less than 3 s.
func BenchmarkDemoFirstFrame(b *testing.B) {
	x := startXvfb(b)
	var waited time.Duration
	for b.Loop() {
		began := time.Now()
		demo := x.paranode("demo")
		demo.await("the first frame", func(line string) bool { return strings.HasPrefix(line, "First frame") })
		waited += time.Since(began)
		_ = demo.cmd.Process.Signal(syscall.SIGTERM)
		demo.awaitExit(0)
	}
	b.ReportMetric(waited.Seconds()/float64(b.N), "s/first-frame")
}

// BenchmarkRunaways should stop each within 3 s and 1,024 MiB.
func BenchmarkRunaways(b *testing.B) {
	for _, path := range shared(b, "lua/runaway/*.lua") {
		b.Run(filepath.Base(path), func(b *testing.B) {
			var peak int64
			for b.Loop() {
				peak = max(peak, paranode(b, "", "run", path).state.SysUsage().(*syscall.Rusage).Maxrss)
			}
			b.ReportMetric(float64(peak)/1024, "peak-MiB")
		})
	}
}
