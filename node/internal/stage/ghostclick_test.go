package stage

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

func TestAClickOnAGhostReachesItsMakersHandlerToo(t *testing.T) {
	w := hostWorld(t, `bell = global(block("bell", 5, 0, 1, 1, 1))`)
	ann := w.join("ann", 0, ``)
	bob := w.join("bob", -3, ``)
	const listen = `get("bell").onclick = function() say("rung by", get(msg.other).owner, msg.x, msg.y, msg.z) end`
	click := func() {
		ann.Stage.Tick(w.now, world.Input{Clicks: []world.Ray{{Origin: mgl64.Vec3{2, 0.5, 0.25}, Direction: mgl64.Vec3{1, 0, 0}}}})
		w.settle()
	}
	w.do(ann, listen)
	w.do(bob, listen)
	if click(); ann.byName["bell"][0].makerHearsClicks() {
		t.Error("clicks are sent although the host has no handler")
	}
	ann.want("rung by ann 4.5 0.5 0.25")
	w.do(w.host, listen)
	click()
	ann.want("rung by ann 4.5 0.5 0.25")
	w.host.want("rung by ann 4.5 0.5 0.25")
	bob.want()
}
