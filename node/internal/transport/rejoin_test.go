package transport

import (
	"testing"
	"time"
)

func TestWhatPutsConnectionsInDoubt(t *testing.T) {
	now, home := time.Unix(1e9, 0), []string{"192.168.1.2/24"}
	w := watcher{looked: now, addrs: home}
	var in, out int64
	look := func(what string, later time.Duration, addrs []string, want bool) {
		t.Helper()
		if now = now.Add(later); w.upset(now, addrs, in, out) != want {
			t.Fatalf("%s: want %v", what, want)
		}
	}
	for range 20 {
		look("idleness", watchInterval, home, false)
	}
	look("a sleep", time.Hour, home, true)
	look("a clock set back", -time.Hour, home, true)
	look("no network", watchInterval, nil, true)
	look("a network", watchInterval, home, true)
	for range 20 {
		in, out = in+1, out+1
		look("talk", watchInterval, home, false)
	}
	for range silenceLength / watchInterval {
		out++
		look("a short silence", watchInterval, home, false)
	}
	look("a long silence", watchInterval, home, true)
	look("after it", watchInterval, home, false)
}
