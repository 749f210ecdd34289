package stage

import (
	"testing"
	"time"

	"paranode/world"
)

const (
	// watching has a member say what comes and goes from now on.
	watching = `ParaWorld.onappear = function() if told then say("appear", msg.name) end end
		ParaWorld.ondisappear = function() say("disappear", msg.name) end `
	flagAndCloth = `local pole, cloth = global(block("flag", 9, 9)), global(block("", 0, 0)) cloth:AttachTo(pole, 0, 1, 0) `
)

func lastingAmongNodes(t testing.TB, main string) *lastingWorld {
	t.Helper()
	w := newLastingWorld(t, main)
	w.began = time.Unix(1e9, 0)
	return w.hostOn("host")
}

// takeOver has another node host the group, once it has waited so long for its players.
func (w *lastingWorld) takeOver(node string, ticks int, each func()) {
	w.t.Helper()
	w.checkpoint()
	w.kill().prepareHost(node)
	for range ticks {
		w.tick()
		w.host.Sync(w.now)
		each()
	}
	w.resume()
	for range 2 * world.TickRate {
		w.tick()
		each()
	}
}

func TestAFlagStaysInThePlayersHandAndItsGhostsUnbrokenThroughAChangeOfHost(t *testing.T) {
	for name, wait := range map[string]int{"the avatars come late": 0, "they come first": world.TickRate} {
		t.Run(name, func(t *testing.T) {
			w := lastingAmongNodes(t, flagAndCloth+`ParaWorld.ondisappear = function() say("disappear", msg.name) end`)
			ann, bob := w.enter("ann", 30, watching), w.enter("bob", 33, watching)
			w.do(w.host, `get("flag"):AttachTo(get("player:ann"), 0, 1, 0) global(block("chest", 30, 5)):SetField("gold", 3)`)
			for _, p := range []*play{ann, bob} {
				w.do(p, `told, flag = true, get("flag") flag.onowner = function() say("owner", msg.owner) end
					get("chest").onfield = function() say("field", msg.value) end`)
			}
			avatar := w.host.named("player:ann").object.ID()
			ann.exec(`me:WalkTo(30, 0, -20)`)
			w.takeOver("standby", wait, func() {
				for _, p := range []*play{ann, bob} {
					if mount := p.named("flag").object.Mounted(); mount != p.avatarOf("ann").object {
						t.Fatalf("on %s the flag has left ann's hand", p.cfg.Owner)
					}
				}
			})
			for _, p := range []*play{ann, bob} {
				p.exec(`say(flag:IsValid(), flag == get("flag"), flag.owner, get("chest"):GetField("gold"))`).want("owner standby", "true true standby 3")
			}
			w.do(w.host, `local flag = get("flag") say(flag:GetMount() == ParaWorld.GetPlayer("ann").avatar, flag.owner)`).want("true standby")
			w.host.exec(`say(get("flag"):GetPosition())`).want("30 1 -20")
			if now := w.host.named("player:ann").object.ID(); now != avatar || len(w.notices) > 0 {
				t.Errorf("ann's ghost had the ID %d, and has %d; the notices are %q", avatar, now, w.notices)
			}
		})
	}
}

func TestAGhostThatDoesNotComeBackDisappears(t *testing.T) {
	w := lastingAmongNodes(t, flagAndCloth+watching+"told = true")
	ann := w.enter("ann", 30, "")
	w.do(w.host, `get("flag"):AttachTo(get("player:ann"), 0, 1, 0)`).want("appear player:ann")
	w.checkpoint()
	w.kill().leave(ann)
	w.hostOn("host").run(1)
	w.host.exec(`say(get("flag"):GetMount().name, get("player:ann"):GetPosition())`).want("player:ann 30 0 0")
	w.run(ghostPatience.Seconds())
	w.host.exec(`say(get("flag"):GetMount(), get("flag"):GetPosition())`).want("disappear player:ann", "nil 30 1 0")
}

func TestALoanGoesOnThroughAChangeOfHost(t *testing.T) {
	w := lastingAmongNodes(t, `global(man("ball", 3, 3)).onowner = function() say("owner", msg.owner) end`)
	ann := w.enter("ann", 0, watching)
	w.do(w.host, `get("ball"):Lend("ann")`).want("owner ann")
	ann.exec(`told, ball = true, get("ball") ball.onowner = function() say("owner", msg.owner) end ball:SetColor(1, 0, 0) ball:WalkTo(3, 0, 20)`)
	w.run(0.5)
	w.takeOver("standby", 0, func() {})
	w.do(w.host, `say(get("ball"):IsGhost(), get("ball").owner, get("ball"):GetColor())`).want("true ann 1 0 0")
	w.do(ann, `say(ball:IsGhost(), ball:GetPosition()) ball:Return()`).want("false 3 0 20", "owner standby")
	w.host.exec(`say(get("ball"):GetPosition())`).want("owner standby", "3 0 20")
}

func TestOnownerFiresOnTheHostOnlyIfItsNodeHasChanged(t *testing.T) {
	w := lastingAmongNodes(t, `global(man("ball", 3, 3)).onowner = function() say("owner", msg.owner) end`)
	w.restart().settle()
	w.host.want()
	w.takeOver("standby", 0, func() {})
	w.host.want("owner standby")
	w.restart().settle()
	w.host.want()
}
