package mail

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"paranode/npl"
)

var seeds = flag.Uint64("seeds", 8, "how many random schedules each property is checked on")

// upheaval moves, restarts and perhaps kills two hosted groups, at random, while they and a
// player all write to each other. Site 0 is the player's, and is never killed.
func upheaval(t *testing.T, durable, kills bool, check func(player, a, b *actor)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inTown(t, 4, func(w *town) {
				random := rand.New(rand.NewPCG(seed, 0))
				player, a, b := w.player(0), w.hosted("a", 1, durable), w.hosted("b", 2, durable)
				traffic := func(rounds int) {
					for range random.IntN(rounds) {
						from, to := w.actors[random.IntN(3)], w.actors[random.IntN(3)]
						if from != to && from.Box != nil {
							from.write(to, 1+random.IntN(5))
						}
						from.deaf = random.IntN(4) == 0
						w.pass([]time.Duration{1, 1, 1, 1, 1, 1, 1, 60}[random.IntN(8)] * time.Millisecond)
					}
				}
				// A group's first checkpoint comes before any promise.
				w.pass(20 * time.Millisecond)
				for range 12 {
					traffic(60)
					victim := []*actor{a, b}[random.IntN(2)]
					victim.diskTime = time.Duration(random.IntN(40)) * time.Millisecond
					dead := victim.at
					if kills && dead != w.sites[0] && random.IntN(3) > 0 {
						w.kill(dead, random.IntN(3))
					} else {
						if dead = nil; random.IntN(3) == 0 {
							// The news comes first, and it runs on for a moment.
							victim.claim(w.sites[random.IntN(4)])
							w.tell(victim, w.sites[random.IntN(4)])
							traffic(10)
						}
						victim.stop()
					}
					traffic(10)
					if dead != nil && random.IntN(2) == 0 {
						w.boot(dead, false)
						dead = nil
					}
					for _, stopped := range []*actor{a, b} {
						for stopped.Box == nil {
							if at := random.IntN(4); w.sites[at] != dead {
								stopped.start(at)
							}
						}
						traffic(10)
						w.tell(stopped, w.sites...)
					}
					if dead != nil {
						traffic(20)
						w.boot(dead, false)
					}
				}
				player.deaf, a.deaf, b.deaf = false, false, false
				for range 20 {
					if w.pass(time.Second); player.Settled() && a.Settled() && b.Settled() {
						break
					}
				}
				check(player, a, b)
			})
		})
	}
}

func exactlyOnce(player, a, b *actor) {
	expectAll(player, a)
	expectAll(player, b)
	expectAll(a, b)
}

func TestMovesAndRestartsLoseRepeatAndReorderNothing(t *testing.T) {
	upheaval(t, false, false, exactlyOnce)
}

func TestDurableGroupsAreExactThroughKills(t *testing.T) {
	upheaval(t, true, true, exactlyOnce)
}

func TestAfterAKillALetterHasRunAtMostOnceOrIsReported(t *testing.T) {
	upheaval(t, false, true, func(player, a, b *actor) {
		t, doubtful := a.town.t, map[int]bool{}
		for _, back := range player.bounces {
			if doubtful[numberOf(back.letter)] = true; back.why != npl.Failed {
				t.Fatalf("a letter did not wait for the next host: %s", back.cause)
			}
		}
		for _, g := range []*actor{a, b} {
			ran := g.ran[npl.PlayerGroup]
			if !slices.IsSorted(ran) || len(slices.Compact(slices.Clone(ran))) < len(ran) {
				t.Fatalf("%q ran %v", g.address.Group, ran)
			}
			for n := 1; n <= player.sent[g.address.Group]; n++ {
				if _, found := slices.BinarySearch(ran, n); !found && !doubtful[n] {
					t.Fatalf("letter %d to %q was lost in silence", n, g.address.Group)
				}
			}
			// It has gone back, and its letters must still count as new.
			had := len(player.got[g.address.Group])
			g.write(player, 3)
			if a.town.pass(100 * time.Millisecond); len(player.got[g.address.Group]) != had+3 {
				t.Fatalf("new letters of %q were dropped", g.address.Group)
			}
		}
	})
}
