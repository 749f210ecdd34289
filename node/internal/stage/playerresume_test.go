package stage

import (
	"testing"

	"paranode/world"
)

const doorman = `
	ParaWorld.onjoin = function(e) say("+" .. e.nid) end
	ParaWorld.onleave = function(e) say("-" .. e.nid) end`

func TestASuccessorsScriptsHearOnlyOfWhatHasHappenedSinceTheCheckpoint(t *testing.T) {
	w := lasting(t, doorman)
	w.enter("ann", 0, "")
	bob := w.enter("bob", 0, "")
	w.checkpoint()
	w.enter("cyd", 0, "")
	w.kill().leave(bob)
	w.hostOn("next").run(6)
	if w.host.want("+cyd", "-bob"); !w.host.Greeted("ann") {
		t.Error("ann's mail is still held")
	}
}

func TestAJoinWhoseHandlerHadNotRunByTheCheckpointIsHeardAgain(t *testing.T) {
	for _, ran := range []bool{false, true} {
		w := lasting(t, doorman)
		host := w.host
		w.members = nil // so that the test runs its slices
		ann := w.enter("ann", 0, "")
		for len(host.company.joined) == 0 {
			w.tick()
			host.now += world.Tick
			host.Stage.Tick(w.now, world.Input{})
		}
		if ran {
			host.respond()
		}
		w.members = []*play{ann, host}
		w.restart().run(3)
		if ran {
			w.host.want()
		} else {
			w.host.want("+ann")
		}
	}
}
