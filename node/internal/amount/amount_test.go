package amount

import (
	"math"
	"testing"
)

func TestASizeReadsWellAtAnyMagnitude(t *testing.T) {
	for n, want := range map[int64]string{
		0: "0 B", 10: "10 B", 1023: "1023 B", 1 << 10: "1 KiB", 128 << 10: "128 KiB", 3 << 19: "1.5 MiB",
		1e6: "976.56 KiB", 8 << 30: "8 GiB", 1e12: "931.32 GiB", math.MaxInt64: "8388608 TiB",
	} {
		if got := Bytes(n); got != want {
			t.Errorf("%d reads as %q, want %q", n, got, want)
		}
	}
}
