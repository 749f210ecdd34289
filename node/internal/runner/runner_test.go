package runner

import (
	"errors"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"time"

	"paranode/node/internal/ledger"
	"paranode/npl"
)

const counter = `
count = 0
NPL.this(function()
  count = count + 1
  if msg.dawdle then print("dawdle") for _ = 1, 1e6 do end end
  if msg.ask then NPL.ask(msg.nid .. ":main.npl", {}, function(reply) count = count + reply.by end) end
  NPL.reply({count})
end)`

func TestAnIdleGroupAppendsNothingAndSleeps(t *testing.T) {
	for _, durable := range []bool{false, true} {
		simulate(t, func(t *testing.T, g *rig) {
			g.run(counter, durable)
			g.ask("{}")
			g.pass(time.Second)
			g.pass(time.Second)
			appended := g.appended()
			g.set(func() { g.looks = 0 })
			if g.pass(time.Minute); g.appended() != appended || g.looks > 2*int(time.Minute/idleSlice) {
				t.Errorf("it appended %d checkpoints, and looked at its journal %d times", g.appended()-appended, g.looks)
			}
		})
	}
}

func TestAChangeIsAppendedWithinHalfASecond(t *testing.T) {
	simulate(t, func(_ *testing.T, g *rig) {
		g.run(counter, false)
		g.ask("{}")
		g.pass(checkpointInterval)
		saved := g.saved()
		g.Stop()
		cfg := g.config(counter, false)
		cfg.Saved = saved
		g.launch(cfg)
		g.ask("{}")
		g.pass(time.Second)
		g.expect("[1]", "[2]")
	})
}

func TestUseIsReportedEvenIfNothingChanges(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		g.run("NPL.this(function() end)", false)
		for range 3 {
			before := g.appended()
			g.post(npl.Message, 0, "{}")
			if g.pass(time.Second); g.appended() == before || !g.uses[before] {
				t.Fatalf("the checkpoints said %v", g.uses)
			}
		}
	})
}

func TestAGroupThatKeepsItselfBusyIsNotInUse(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		cfg := g.config("n = 0 NPL.every(0.1, function() n = n + 1 end)", false)
		cfg.Main = "server.npl"
		g.launch(cfg)
		g.pass(2100 * time.Millisecond)
		if want := make([]bool, 5); !reflect.DeepEqual(g.uses, want) && !reflect.DeepEqual(g.uses, want[1:]) {
			t.Errorf("the checkpoints said %v", g.uses)
		}
	})
}

func TestADurableGroupRunsOnWhileItsRepliesWait(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		g.run(counter, true)
		g.ask("{}")
		g.pass(time.Millisecond)
		g.expect("[1]")
		before := g.appended()
		g.set(func() { g.stuck = true })
		for range 1000 {
			g.ask("{}")
			g.pass(10 * time.Microsecond)
		}
		g.pass(minRest)
		if g.expect(); g.client.Settled() || g.appended()-before > 10 {
			t.Errorf("1,000 slices took %d checkpoints; acknowledged: %v", g.appended()-before, g.client.Settled())
		}
		g.unstick()
		if g.pass(0); len(g.letters) != 1000 || !g.client.Settled() {
			t.Errorf("%d replies came", len(g.letters))
		}
	})
}

func TestCheckpointsWaitWhileTheJournalIsBehind(t *testing.T) {
	for durable, meanwhile := range map[bool]int{false: 1, true: 0} {
		simulate(t, func(t *testing.T, g *rig) {
			g.run(counter, durable)
			before := g.appended()
			g.set(func() { g.behind = true })
			g.ask("{}")
			if g.pass(5 * time.Second); g.appended() != before || len(g.letters) != meanwhile {
				t.Errorf("%d checkpoints were appended, and %d replies came", g.appended()-before, len(g.letters))
			}
			g.set(func() { g.behind = false })
			if g.pass(checkpointInterval); g.appended() == before {
				t.Error("no checkpoint followed")
			}
			g.expect("[1]")
		})
	}
}

func TestAReloadSwitchesDurability(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		g.run(counter, false)
		g.set(func() { g.stuck = true })
		if err := g.Reload(Release{Namespace: namespaceOf(counter), Groups: []string{"server"}, Durable: true}); err != nil {
			t.Fatal(err)
		}
		g.ask("{}")
		g.pass(5 * time.Second)
		g.expect()
		if err := g.Reload(Release{Namespace: namespaceOf(counter), Groups: []string{"server"}}); err != nil {
			t.Fatal(err)
		}
		g.pass(2 * time.Second)
		g.expect("[1]")
	})
}

func TestAReloadWaitsUntilTheStateIsRestored(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		g.run(counter, false)
		g.ask("{}")
		g.pass(0)
		g.Stop()
		// Joining takes a moment, with another group to look for.
		cfg, groups, began := g.config(counter, false), []string{"absent", "server"}, time.Now()
		cfg.Stage.Presence.Groups = groups
		g.launch(cfg)
		err := g.Reload(Release{Namespace: namespaceOf(strings.Replace(counter, "+ 1", "+ 10", 1)), Groups: groups})
		if err != nil || time.Since(began) == 0 {
			t.Fatalf("the reload took %v: %v", time.Since(began), err)
		}
		g.ask("{}")
		g.pass(time.Second)
		g.expect("[1]", "[11]")
	})
}

func TestAReleaseWithNoMainLeavesTheOldRunning(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		g.run(counter, false)
		if err := g.Reload(Release{Namespace: namespaceOf(""), Main: "gone.npl"}); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
		g.ask("{}")
		g.pass(0)
		g.expect("[1]")
		g.Stop()
		if err := g.Reload(Release{Namespace: namespaceOf("")}); !errors.Is(err, ErrStopped) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAGroupThatCannotStartLeavesItsStateAlone(t *testing.T) {
	spoil := func(prefix string) func(*Config) {
		return func(cfg *Config) { cfg.Saved = ledger.Records{{Key: prefix + "?", Value: []byte{0xff}}} }
	}
	for name, breakIt := range map[string]func(*Config){
		"no main": func(cfg *Config) { cfg.Main = "gone.npl" },
		"neurons": spoil(NeuronRecords), "scene": spoil(sceneRecords), "presence": spoil(presenceRecords), "mail": spoil(mailRecords),
	} {
		simulate(t, func(t *testing.T, g *rig) {
			cfg, failed := g.config(counter, true), make(chan error, 1)
			breakIt(&cfg)
			cfg.Failed = func(err error) { failed <- err }
			g.ask("{}")
			if r, err := Start(cfg); err != nil {
				failed <- err
			} else {
				defer r.Stop()
			}
			if g.pass(5 * time.Second); len(failed) != 1 || g.appended() > 0 {
				t.Fatalf("%s: %d failures, and %d checkpoints", name, len(failed), g.appended())
			}
			g.run(counter, true)
			g.pass(2 * time.Second)
			g.expect("[1]")
		})
	}
}

func TestStoppingIsAtOnceWhenAllIsWellAndLosesNothing(t *testing.T) {
	for _, durable := range []bool{false, true} {
		simulate(t, func(t *testing.T, g *rig) {
			g.run(counter, durable)
			g.ask("{}")
			g.pass(time.Millisecond)
			began := time.Now()
			if g.Stop(); time.Since(began) > 0 {
				t.Errorf("it took %v", time.Since(began))
			}
			g.ask("{}")
			g.run(counter, durable)
			g.pass(time.Second)
			g.expect("[1]", "[2]")
		})
	}
}

func TestAStoppingGroupWaitsForItsAsksAndTakesNoNewMail(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		g.run(counter, false)
		g.post(npl.Message, 0, `{"ask": true}`)
		g.pass(0)
		question := g.letters[0]
		g.letters = nil
		go g.Stop()
		g.pass(askGrace - time.Millisecond)
		g.post(npl.Reply, question.Ask, `{"by": 10}`)
		g.ask("{}")
		g.pass(0)
		if g.Do(nil) || g.client.Settled() {
			t.Fatal("it has not stopped, or has taken the message")
		}
		g.expect()
		g.run(counter, false)
		g.pass(time.Second)
		g.expect("[12]")
	})
}

func TestASuccessorSendsWhatADurableGroupHeldWhenItStopped(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		g.run(counter, true)
		g.set(func() { g.stuck = true })
		g.ask("{}")
		g.pass(0)
		began := time.Now()
		if g.HandOver(); time.Since(began) != letterGrace {
			t.Errorf("it took %v", time.Since(began))
		}
		g.pass(0)
		g.expect()
		g.unstick()
		g.run(counter, true)
		g.pass(time.Second)
		if g.expect("[1]"); !g.client.Settled() {
			t.Error("the message was not acknowledged")
		}
	})
}

func TestARestoredDurableGroupHoldsWhatItsLastCheckpointHeld(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		g.run(counter, true)
		g.ask("{}")
		g.pass(time.Second)
		g.expect("[1]")
		g.set(func() { g.stuck = true })
		g.ask("{}")
		g.pass(time.Second)
		g.Stop()
		g.run(counter, true)
		g.pass(time.Second)
		if g.expect(); g.client.Settled() {
			t.Error("a message was acknowledged before its checkpoint was safe")
		}
		g.unstick()
		g.pass(time.Second)
		g.expect("[2]")
	})
}

func TestAnInterruptedSliceIsNeverCheckpointed(t *testing.T) {
	simulate(t, func(t *testing.T, g *rig) {
		g.run(counter, true)
		before := g.appended()
		g.ask(`{"dawdle": true}`)
		g.pass(0)
		g.expectPrinted("dawdle")
		g.Stop()
		if g.pass(0); g.appended() != before {
			t.Errorf("%d checkpoints were appended", g.appended()-before)
		}
	})
}
