package realm

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"paranode/cmd/paranode/internal/adventurer"
)

var (
	soakTime     = flag.Duration("soak", 0, "how long, in virtual time, the bots of TestSoak play")
	soakBots     = flag.Int("soak-bots", 32, "how many they are")
	soakProfiles = flag.String("soak-profiles", "", "a folder for profiles of the heap and the goroutines at each reading")
)

const (
	// readings divide a soak. The first third warms up, and the last is compared with the second.
	readings = 30
	// drift allows for where the bots happen to be, since a world is held only while it is near.
	drift = 1.05
)

type reading struct{ heap, goroutines float64 }

func measure(t *testing.T, number int) reading {
	runtime.GC()
	runtime.GC() // which empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if *soakProfiles != "" {
		for _, kind := range []string{"heap", "goroutine"} {
			file := must(os.Create(filepath.Join(*soakProfiles, fmt.Sprintf("%s-%02d.pprof", kind, number))))
			if err := pprof.Lookup(kind).WriteTo(file, 0); err != nil || file.Close() != nil {
				t.Errorf("cannot write %s: %v", file.Name(), err)
			}
		}
	}
	return reading{float64(memory.HeapAlloc) / (1 << 20), float64(runtime.NumGoroutine())}
}

func mean(some []reading) (m reading) {
	for _, r := range some {
		m.heap += r.heap / float64(len(some))
		m.goroutines += r.goroutines / float64(len(some))
	}
	return m
}

// TestSoak has each bot finish the quest, and then go round and round the three worlds.
func TestSoak(t *testing.T) {
	if *soakTime == 0 {
		t.Skip("this takes long: run it with -soak 30m -timeout 0 -v")
	}
	synctest.Test(t, func(t *testing.T) {
		r := start(t, Config{Link: far})
		playing, dismiss := context.WithCancel(t.Context())
		var players sync.WaitGroup
		var heroes atomic.Int64
		for i := range *soakBots {
			bot := must(r.JoinBot(t.Context(), fmt.Sprint("Bot", i+1)))
			players.Go(func() {
				err := bot.Quest(playing, adventurer.Free)
				if err == nil {
					heroes.Add(1)
					if err = bot.Roam(playing); playing.Err() != nil {
						return
					}
				}
				t.Errorf("%v\n%s", err, bot.Diary())
			})
		}
		var all []reading
		for number := 1; number <= readings; number++ {
			time.Sleep(*soakTime / readings)
			now, present, faults := measure(t, number), map[string]int{}, 0
			for _, n := range r.Survey().Nodes {
				if n.Role == Bot {
					present[n.World]++
				}
			}
			for _, problem := range r.Report().Errors {
				faults += problem.Count
			}
			all = append(all, now)
			t.Logf("%7v: heap %6.1f MiB, %5.0f goroutines, %d script errors, %2d quests done, bots in %v",
				time.Duration(number)**soakTime/readings, now.heap, now.goroutines, faults, heroes.Load(), present)
		}
		dismiss()
		players.Wait()

		before, after := mean(all[readings/3:2*readings/3]), mean(all[2*readings/3:])
		t.Logf("from the second third to the last: heap %.1f to %.1f MiB, goroutines %.0f to %.0f", before.heap, after.heap, before.goroutines, after.goroutines)
		if after.heap > drift*before.heap || after.goroutines > drift*before.goroutines {
			t.Errorf("that is over %.2f times as much", drift)
		}
		finish(t, r)
	})
}
