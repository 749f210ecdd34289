package realm

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"paranode/cmd/paranode/internal/adventurer"
	"paranode/testnet"
)

// far is a line across a continent.
var far = &testnet.Link{RoundTrip: 80 * time.Millisecond}

// patience, in virtual time, is many times what the whole quest takes.
const patience = 20 * time.Minute

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t testing.TB, cfg Config) *Realm {
	t.Helper()
	r, err := Open(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// finish closes a realm in which no script may have failed.
func finish(t testing.TB, r *Realm) {
	t.Helper()
	if report := r.Report(); len(report.Errors)+len(report.Failures) > 0 {
		t.Errorf("script errors: %+v\nother failures: %+v", report.Errors, report.Failures)
	}
	if err := r.Close(); err != nil {
		t.Error(err)
	}
}

func await(t testing.TB, r *Realm, what string, holds func(Survey) bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(r.Survey()); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waiting for %s: %+v", what, r.Survey())
		}
	}
}

func playUntil(t testing.TB, r *Realm, bot *adventurer.Bot, step adventurer.Step) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	if err := bot.Quest(ctx, step); err != nil {
		t.Fatalf("%v\n%s\nscript errors: %+v", err, bot.Diary(), r.Report().Errors)
	}
	t.Logf("after %v the hint is %q", r.Report().Elapsed.Round(time.Second), step)
}

// sees waits for a screen that has some step on it.
func sees(t testing.TB, bot *adventurer.Bot) adventurer.Step {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Second) {
		if step, shown := bot.Look(t.Context()).Step(); shown {
			return step
		}
	}
	t.Fatal("the screen shows no hint")
	return 0
}

func TestABotFinishesTheQuestWhileAHostIsKilled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, Config{Link: far})
		hero := must(r.JoinBot(t.Context(), "Hero"))
		if step := sees(t, hero); step != adventurer.Elder {
			t.Fatalf("a new game begins at %q", step)
		}
		playUntil(t, r, hero, adventurer.Key)

		await(t, r, "the standby", func(s Survey) bool { return s.Ready })
		r.Switch()
		playUntil(t, r, hero, adventurer.Ruin)

		// The key was saved by the wilds, and a restarted node begins in the village.
		hero = must(r.JoinBot(t.Context(), "Hero"))
		if step := sees(t, hero); step != adventurer.Ruin {
			t.Fatalf("after a restart the hint is %q", step)
		}
		playUntil(t, r, hero, adventurer.Gate)

		helper := must(r.JoinBot(t.Context(), "Helper"))
		helping, dismiss := context.WithCancel(t.Context())
		var help sync.WaitGroup
		defer help.Wait()
		defer dismiss()
		help.Go(func() {
			defer helper.Session().Close()
			_ = helper.Help(helping) // it ends only when dismissed
		})
		playUntil(t, r, hero, adventurer.Heart)
		dismiss()
		playUntil(t, r, hero, adventurer.Free)

		if s := r.Survey(); !s.Off || s.VillageHost() != standby {
			t.Errorf("the bell was not rung on the standby: %+v", s)
		}
		<-hero.Session().Command("use stone of names")
		if time.Sleep(2 * time.Second); !hero.Look(t.Context()).Shows("MORNING") || !hero.Look(t.Context()).Shows("Hero") {
			t.Errorf("the stone lacks the hero's name: %q", hero.Look(t.Context()).Screen)
		}
		finish(t, r)
	})
}
