package main

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/cmd/paranode/internal/recording"
	"paranode/cmd/paranode/internal/viewer"
	"paranode/node"
	"paranode/testnet"
	"paranode/world"
)

func newRecording(t *testing.T) (path string, tape *taping) {
	path = filepath.Join(t.TempDir(), "game.replay")
	return path, &taping{recorder: must(recording.Create(path, func(err error) { t.Error(err) }))}
}

func reopen(t *testing.T, path string) *recording.Reader {
	reader, file, err := openRecording(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return reader
}

// checkReplayed allows for the rounding of places, which moves an edge here and there.
func checkReplayed(t *testing.T, reader *recording.Reader, shot screenshot, live *world.Snapshot) {
	t.Helper()
	want, first := shot.draw(live), must(reader.At(0)).From
	got := image.NewRGBA(want.Rect)
	if err := (&viewer.Projector{Recording: reader}).Draw(got, float64(live.Tick-first.Tick)); err != nil {
		t.Fatal(err)
	}
	wrong := 0
	for i := range want.Pix {
		if off := int(got.Pix[i]) - int(want.Pix[i]); max(off, -off) > 8 {
			wrong++
		}
	}
	if 200*wrong > len(want.Pix) {
		t.Errorf("at tick %d, %d of %d values are not the game's", live.Tick, wrong, len(want.Pix))
	}
}

func TestExamplesAreReplayedAsTheyWerePlayed(t *testing.T) {
	for _, example := range []string{"campfire", "ui", "terrain", "movie", "vrml", "plaza/world"} {
		t.Run(example, func(t *testing.T) {
			path, tape := newRecording(t)
			shot, watch := screenshot{size: size{320, 180}}, tape.watcher(example)
			var live []*world.Snapshot
			must(node.Run(t.Context(), filepath.Join("../../examples", example), node.RunOptions{
				Ticks: 100, Display: shot.display(), Print: func(string) {}, Watch: func(s *world.Snapshot) { watch(s); live = append(live, s) },
			}))
			tape.recorder.Close()
			checkReplayed(t, reopen(t, path), shot, live[len(live)-1])
		})
	}
}

func TestAGameOfTwoPlayersANewReleaseAndATripAreRecorded(t *testing.T) {
	folder := func(dir, name, shape string) string {
		for file, text := range map[string]string{
			"paranode.toml": "name = '" + name + "'",
			"main.npl": `local thing = ParaScene.CreateMeshPhysicsObject("thing", "builtin:` + shape + `", 1, 1, 1, false, "")
				thing:SetPosition(5, 0, 2) thing:SetHeadOnText("` + shape + `") ParaScene.Attach(thing)`,
		} {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		return dir
	}
	labelled := func(s *world.Snapshot, text string) (found *world.Visible) {
		for v := range s.Objects() {
			if v.Text == text {
				found = v
			}
		}
		return found
	}
	inn, tower := folder(t.TempDir(), "inn", "box"), folder(t.TempDir(), "tower", "cone")
	synctest.Test(t, func(t *testing.T) {
		ctx, shot := t.Context(), screenshot{size: size{320, 180}}
		path, tape := newRecording(t)
		mesh := must(testnet.Simulate(ctx, 3, testnet.Link{}))
		defer mesh.Close()
		host := mesh.Nodes()[0]
		link, away := must(host.Publish(ctx, inn, node.PublishOptions{})).Name, must(host.Publish(ctx, tower, node.PublishOptions{})).Name
		bob := must(tape.of(func(ctx context.Context, options node.PlayOptions) (*node.Session, error) {
			return mesh.Nodes()[1].Play(ctx, link, options)
		})(ctx, node.PlayOptions{Display: shot.display(), Talk: node.TalkOptions{Show: func(node.Line) {}}}))
		ann := must(mesh.Nodes()[2].Play(ctx, link, node.PlayOptions{Nick: "Ann"}))
		await := func(text string, least float64) *world.Snapshot {
			for range 60 * world.TickRate {
				time.Sleep(world.Tick)
				if s := bob.Snapshot(); s != nil && labelled(s, text) != nil && labelled(s, text).Position.Len() >= least {
					time.Sleep(world.Tick)
					return s
				}
			}
			t.Fatalf("Bob never saw %s", text)
			return nil
		}
		ann.Steer(world.Input{Forward: 0.5})
		walking := await("Ann", 4)
		<-ann.Command("say hello")
		folder(inn, "inn", "sphere")
		must(host.Publish(ctx, inn, node.PublishOptions{}))
		released := await("sphere", 0)
		if err := bob.Travel(away); err != nil {
			t.Fatal(err)
		}
		await("cone", 0)
		time.Sleep(15 * time.Second) // for the talk to fade
		arrived := await("cone", 0)
		tape.recorder.Close()

		reader := reopen(t, path)
		first := must(reader.At(0)).From.Tick
		at := func(live *world.Snapshot) recording.Moment { return must(reader.At(float64(live.Tick - first))) }
		if ann := labelled(at(walking).From, "Ann"); ann == nil || ann.Position.Sub(labelled(walking, "Ann").Position).Len() > 0.001 {
			t.Errorf("Ann is replayed as %+v", ann)
		}
		if labelled(at(walking).From, "box") == nil || labelled(at(released).From, "sphere") == nil {
			t.Error("the replay lacks one of the releases")
		}
		if talk := at(arrived).Talk; !slices.ContainsFunc(talk, func(l recording.Line) bool { return strings.Contains(l.Text, "<Ann> says: hello") }) {
			t.Errorf("the talk is %+v", talk)
		}
		if len(reader.Visits) != 2 || reader.TitleAt(0) != "inn" || reader.Visits[1].Title != "tower" {
			t.Errorf("the worlds are %+v", reader.Visits)
		}
		checkReplayed(t, reader, shot, arrived)
	})
}
