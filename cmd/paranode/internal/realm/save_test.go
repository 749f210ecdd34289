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

func TestOnlyStateThatANewVersionRefusesIsSetAside(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := Config{Dir: t.TempDir(), Link: far}
		r, ann := resume(t, cfg)
		playUntil(t, r, ann, adventurer.Lantern)
		build(t, ann, 0)
		finish(t, r)

		full := errors.New("the disk is full")
		if _, err := Open(t.Context(), Config{Dir: cfg.Dir, Link: far, write: func(string, string, parallel.Placement) error { return full }}); !errors.Is(err, full) {
			t.Fatalf("opened with %v", err)
		}
		r, ann = resume(t, cfg)
		hasBuilt(t, ann, 1)
		finish(t, r)

		cfg.write = func(dir, world string, at parallel.Placement) error {
			if err := parallel.Write(dir, world, at); err != nil || world != parallel.Village {
				return err
			}
			return os.WriteFile(filepath.Join(dir, "server", "hens.npl"), []byte(`assert(not ParaWorld.Get("morning"), "old state")`), 0o600)
		}
		r, ann = resume(t, cfg)
		if step := sees(t, ann); step != adventurer.Lantern {
			t.Errorf("in the new version the hint is %q", step)
		}
		build(t, ann, 0)
	})
}

func TestASavedGameHasOneDemoAndIsErasedAlone(t *testing.T) {
	dir := t.TempDir()
	game, other := filepath.Join(dir, parallel.Village), filepath.Join(dir, "notes")
	if err := errors.Join(os.Mkdir(game, 0o700), os.Mkdir(other, 0o700)); err != nil {
		t.Fatal(err)
	}
	release := must(Claim(dir, false))
	if _, err := Claim(dir, true); err == nil || !saved(dir) {
		t.Errorf("a second demo got %v, and the game is there: %v", err, saved(dir))
	}
	release()
	must(Claim(dir, true))()
	if _, err := os.Stat(other); err != nil || saved(dir) {
		t.Errorf("after a fresh start the notes give %v, and the game is there: %v", err, saved(dir))
	}
}
