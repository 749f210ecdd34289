package stage

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
	"paranode/npl"
)

var sharingCalls = api{"GetCrowds": call.getCrowds}

var sharingMethods = api{
	"SetGlobal": action(call.setGlobal),
	"IsGlobal":  func(c call) int { return c.truth(c.me().shared().global()) },
	"IsGhost":   func(c call) int { return c.truth(!c.owns(c.me())) },

	"Lend":    action(call.lendOut),
	"Reclaim": action(call.reclaim),
	"Return":  action(call.giveBackLoan),

	"SetField":  action(call.writeField),
	"GetField":  call.readField,
	"GetFields": call.readFields,
	"OpenField": action(call.openField),
}

func (c call) setGlobal() {
	t, on := c.mine(), c.arg(2, "on").boolean()
	switch {
	case on == t.shared().global():
	case c.cfg.Player && on:
		c.fail("a player's group shares only its avatar: make %s in a hosted group, which can lend it", t)
	case c.cfg.Player:
		c.fail("%s stays global: only a hosted group chooses what is", t)
	case !on:
		c.makeLocal(t)
	case c.live.byRoot[t] != nil || c.live.byPiece[t.object.ID()] != nil:
		c.fail("%s is a VRML scene, which cannot be global: load it in each group", t)
	default:
		c.must(c.globalize(t))
	}
}

// globalize is for a hosted group's thing.
func (c call) globalize(t *thing) error {
	e, err := c.share(t)
	if err == nil && !e.global() {
		c.group.Charge(c.L, createCost, 0)
		c.sharing.lastSerial++
		c.makeGlobal(t, replica.ID{Maker: seat.ID{Group: c.member.Self().Group}, Serial: c.sharing.lastSerial})
	}
	return err
}

// sharedEventNames are the fields that take handlers for what the scene does not report.
var sharedEventNames = []string{"onfield", "onowner"}

// handlerFor is nil for a field that is not one of sharedEventNames.
func (e *shared) handlerFor(field string) **npl.Handler {
	switch {
	case e == nil:
	case field == "onfield":
		return &e.onField
	case field == "onowner":
		return &e.onOwner
	}
	return nil
}

func (c call) setSharedHandler(field string) {
	t, given := c.arg(1, "its target").thing(), c.arg(3, "a handler")
	if given.absent() && t.shared() == nil {
		return
	}
	e, err := c.share(t)
	c.must(err)
	handler, place := given.handler(), e.handlerFor(field)
	(*place).Release()
	*place = handler
	c.touched(t)
}

// walled reports whether a wall lies between two points.
func (s *Stage) walled(from, to mgl64.Vec3) bool { return s.scene.Walled(from, to) }

// judgeWall tells the scene whether a thing looks as solid as it is. It goes by paths,
// so that hosts, which load no models, agree with players. A box round any other
// model may be round an arch or a tree.
func (s *Stage) judgeWall(t *thing) {
	worn, body := s.outfitOf(t).model, t.object.Body()
	if body.Mesh != nil {
		t.object.SetOpaque(t.more != nil && t.more.collider != nil && t.more.collider.path == worn)
	} else {
		t.object.SetOpaque(worn == "builtin:box" || worn == "builtin:cylinder" && body.Round)
	}
}
