package realm

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"paranode/cmd/paranode/internal/adventurer"
	"paranode/examples/parallel"
	"paranode/node"
)

// allBlocks is each visitor's share of the plot.
const allBlocks = 60

func resume(t *testing.T, cfg Config) (*Realm, *adventurer.Bot) {
	t.Helper()
	r := start(t, cfg)
	return r, must(r.Join(t.Context(), node.PlayOptions{Nick: "Ann", Sight: botSight}))
}

// hasBuilt walks to the plot, whose palette counts the player's blocks among the host's keys.
func hasBuilt(t *testing.T, ann *adventurer.Bot, blocks int) {
	t.Helper()
	want := fmt.Sprintf(" %d blocks left", allBlocks-blocks)
	for deadline := time.Now().Add(time.Minute); !ann.Look(t.Context()).Shows(want); time.Sleep(time.Second) {
		if <-ann.Session().Command("go plot"); time.Now().After(deadline) {
			t.Fatalf("the screen lacks %q: %q", want, ann.Look(t.Context()).Screen)
		}
	}
}

func build(t *testing.T, ann *adventurer.Bot, built int) {
	t.Helper()
	hasBuilt(t, ann, built)
	<-ann.Session().Command("use Build")
	hasBuilt(t, ann, built+1)
}

func switchTo(t *testing.T, r *Realm, host string) {
	t.Helper()
	await(t, r, "the switch", func(s Survey) bool { return s.Ready })
	r.Switch()
	await(t, r, "the "+host+" node to host", func(s Survey) bool { return s.VillageHost() == host })
}

func TestProgressAndThePlotOutlastSwitchesAndQuitting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := Config{Dir: t.TempDir(), Link: far}
		r, ann := resume(t, cfg)
		playUntil(t, r, ann, adventurer.Horse)
		build(t, ann, 0)
		await(t, r, "the standby", func(s Survey) bool { return s.Ready })
		time.Sleep(checkpointTime)
		switchTo(t, r, standby)
		build(t, ann, 1)
		switchTo(t, r, parallel.Village)
		build(t, ann, 2)
		time.Sleep(checkpointTime)
		switchTo(t, r, standby)
		build(t, ann, 3)
		finish(t, r) // with the village's own host off, and behind

		r, ann = resume(t, cfg)
		if step := sees(t, ann); step != adventurer.Horse {
			t.Errorf("after quitting the hint is %q", step)
		}
		hasBuilt(t, ann, 4)
		build(t, ann, 4)
		finish(t, r)
	})
}

// checkpointTime is more than the work that a crash may lose.
const checkpointTime = 3 * time.Second

func TestASavedGameHasOneDemoAndIsErasedAlone(t *testing.T) {
	dir := t.TempDir()
	game, other := filepath.Join(dir, parallel.Village), filepath.Join(dir, "notes")
	if err := errors.Join(os.Mkdir(game, 0o700), os.Mkdir(other, 0o700)); err != nil {
		t.Fatal(err)
	}
	saved := func() bool { _, err := os.Stat(game); return err == nil }
	release := must(Claim(dir, false))
	if _, err := Claim(dir, true); err == nil || !saved() {
		t.Errorf("a second demo got %v, and the game is there: %v", err, saved())
	}
	release()
	must(Claim(dir, true))()
	if _, err := os.Stat(other); err != nil || saved() {
		t.Errorf("after a fresh start the notes give %v, and the game is there: %v", err, saved())
	}
}
