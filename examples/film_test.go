package examples

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
)

// cue is a command that an actor gives, so many seconds into the film.
type cue struct {
	at      float64
	command string
}

var shoot = []struct {
	actor, take string
	cues        []cue
}{
	{"keeper", "takes/keeper.action", []cue{
		{0.1, "use sit"}, {9.5, "say Out of oil. Not a drop left."}, {19, "use stand"},
		{19.5, "say You? You are very small."}, {25, "go shore"}, {30.5, "use wave"}, {31, "say Never too small, then."},
	}},
	{"sailor", "takes/sailor.action", []cue{
		{0.5, "go gate"}, {6.6, "use wave"}, {6.7, "say Keeper! Your lamp is dark!"},
		{12.8, "say But my sister's boat is still at sea."}, {28.5, "say Look!"}, {29.5, "use wave"},
	}},
	{"firefly", "takes/firefly.tsv", []cue{
		{13, "go ear"}, {16.5, "say I have a light."}, {22, "say Watch me."}, {22.5, "go air"}, {25, "go lamp"},
	}},
}

func TestTheFilmIsShotOneActorAtATime(t *testing.T) {
	dir := copyOf(t, "film", nil)
	if err := os.RemoveAll(filepath.Join(dir, "takes")); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		mesh := simulated(t)
		defer mesh.Close()
		studio := mesh.Nodes()[0]
		film := must(studio.Publish(t.Context(), dir, node.PublishOptions{}))
		director := perform(t, studio, film.Link, node.PlayOptions{Edit: dir})
		for i, part := range shoot {
			director.do("train " + part.actor)
			director.hears("You are playing")
			start := time.Now()
			for _, cue := range append(part.cues, cue{at: 37}) {
				time.Sleep(time.Until(start.Add(time.Duration(cue.at * float64(time.Second)))))
				if cue.command != "" {
					director.do(cue.command)
				}
			}
			if got := director.eval(`select(3, ParaScene.GetObject("keeper"):GetPosition()) > 4`); got != "true" {
				t.Errorf("after take %d the keeper is not at the shore", i+1)
			}
			director.do("cut " + part.take)
			director.hears("Saved")
			ship(t, filepath.Join(dir, part.take), filepath.Join("film", part.take))
		}
	})
	// The film's own tests hold of the new takes, as of those that ship.
	passes(t, dir)
}
