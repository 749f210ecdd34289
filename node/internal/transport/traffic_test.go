package transport

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTrafficIsBytesASecondSinceItWasLastWorkedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := &Transport{traffic: newTraffic()}
		tr.traffic.LogRecvMessage(1000)
		tr.traffic.LogSentMessage(10)
		for _, step := range []struct {
			wait    time.Duration
			in, out float64
		}{{2 * time.Second, 500, 5}, {time.Second / 2, 500, 5}, {time.Second / 2, 0, 0}} {
			time.Sleep(step.wait)
			if in, out := tr.Traffic(); in != step.in || out != step.out {
				t.Errorf("got %v and %v, want %+v", in, out, step)
			}
		}
	})
}
