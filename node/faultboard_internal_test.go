package node

import (
	"testing"
	"time"

	"paranode/npl"
)

func TestTheBoardShowsAFewRecentErrors(t *testing.T) {
	var b faultBoard
	start := time.Now()
	for line := range 100 {
		b.add(&npl.Fault{Path: "a.npl", Line: line + 1, Message: "x\n\x1b[2J"}, start.Add(time.Duration(line)*time.Second))
	}
	for after, want := range map[time.Duration]string{
		0:   "a.npl:69: x [2J\na.npl:70: x [2J\na.npl:71: x [2J\nand 29 more in the terminal",
		98:  "a.npl:100: x [2J",
		100: "",
	} {
		if got := wordFaults(b.since(start.Add(after * time.Second))); got != want {
			t.Errorf("after %d s: %q, want %q", after, got, want)
		}
	}
}
