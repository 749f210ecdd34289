package recording

import (
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"paranode/world"
)

// rawSample is a tick of one character and the camera as 17 float32s: position 3,
// rotation 4, tread 3, eye 3, look-at 3 and field of view. A snapshot's take 124 bytes.
const rawSample = 17 * 4

func BenchmarkAnHourOfWalking(b *testing.B) {
	const ticks = 3600 * world.TickRate
	r := open(b, record(b, newHike(b, 0).steps(ticks)...))
	random := rand.New(rand.NewPCG(3, 4))
	for b.Loop() {
		at(b, r, random.IntN(ticks))
	}
	began := time.Now()
	_, err := NewReader(r.parts.in, r.Bytes)
	check(b, err)
	b.ReportMetric(time.Since(began).Seconds()*1e3, "ms/open")
	b.ReportMetric(float64(r.Bytes-r.AssetBytes), "frame-bytes")
	b.ReportMetric(float64(r.AssetBytes), "asset-bytes")
	b.ReportMetric(rawSample*ticks/float64(r.Bytes-r.AssetBytes), "raw/frames")
	b.ReportMetric(rawSample*ticks/float64(r.Bytes), "raw/file")
}

func BenchmarkRecordingAThousandWalkers(b *testing.B) {
	h, w := newHike(b, 1000), NewWriter(io.Discard)
	var stepping, recording time.Duration
	for b.Loop() {
		began := time.Now()
		s := h.step()
		stepped := time.Now()
		check(b, w.Write(s, Visit{}))
		stepping, recording = stepping+stepped.Sub(began), recording+time.Since(stepped)
	}
	check(b, w.Close())
	b.ReportMetric(recording.Seconds()*1e6/float64(b.N), "µs/tick")
	b.ReportMetric(float64(recording)/float64(stepping), "recording/stepping")
	b.ReportMetric(float64(w.parts.written)/float64(b.N), "bytes/tick")
}
