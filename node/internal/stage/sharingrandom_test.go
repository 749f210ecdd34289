package stage

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"unsafe"

	"paranode/node/internal/presence/seat"
)

// sharingMoves are tried by any member, on the objects a and b, with a number n.
var sharingMoves = []string{
	`global(man(name, n, 5))`, `global(block(name, n, -5))`, `ParaScene.Delete(a)`, `a:SetGlobal(n > 5)`,
	`a:Lend("ann")`, `a:Lend("bob")`, `a:Reclaim()`, `a:Return()`,
	`a:SetPosition(n, 0, n)`, `a:WalkTo(n, 0, -n)`, `a:SetVelocity(n / 4, 4, 0)`, `a:SetFacing(n)`,
	`a:SetColor(n / 16, 0, 1)`, `a:SetHeadOnText(n)`, `a:SetField("f", n)`, `a:OpenField("f")`, `a:PlaySound("beep.wav", {loop = true})`,
	`a:AttachTo(b, 0, 3, 0)`, `a:Detach()`, `me:WalkTo(n, 0, 9)`,
}

func TestWhateverMembersDoTheyAgreeOnceAllRests(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 1))
		w := hostWorld(t, `ParaWorld.SetInterest{walls = false}`)
		w.join("ann", -9, "")
		w.join("bob", -6, "")
		for range 200 {
			p := w.members[max(0, r.IntN(4)-1)]
			move := sharingMoves[r.IntN(len(sharingMoves))]
			if move[0] == 'g' && p != w.host {
				continue
			}
			p.exec(fmt.Sprintf(`local name, n = "o%d", %d local a, b = get(name), get("o%d") pcall(function() %s end)`, r.IntN(3), r.IntN(16), r.IntN(3), move))
			for range r.IntN(3) {
				w.tick()
			}
			w.wantOneOwnerEach(seed)
		}
		w.settle()
		for _, p := range w.members[1:] {
			for id, made := range w.host.sharing.things {
				ghost := p.sharing.things[id]
				if !id.Maker.Hosted() {
					continue
				} else if ghost == nil {
					t.Fatalf("seed %d: %s lacks %s", seed, p.cfg.Owner, made)
				}
				account := func(p *play, t *thing) string {
					return fmt.Sprint(t.name(), t.object.Kind(), t.object.Color(), t.object.Text(), p.ownerOf(t), string(p.fieldOf(t, "f")))
				}
				if a, b := account(w.host, made), account(p, ghost); a != b || made.object.DistanceTo(ghost.object) > 0.05 {
					t.Errorf("seed %d: the host has %s at %v, and %s %s at %v", seed, a, made.object.Position(), p.cfg.Owner, b, ghost.object.Position())
				}
			}
			if len(p.sharing.things) != len(w.host.sharing.things) {
				t.Errorf("seed %d: %s has %d things, not %d", seed, p.cfg.Owner, len(p.sharing.things), len(w.host.sharing.things))
			}
		}
	}
}

func (w *sharedWorld) wantOneOwnerEach(seed uint64) {
	for id, made := range w.host.sharing.things {
		owners := 0
		for _, p := range w.members {
			if t := p.sharing.things[id]; t != nil && p.owns(t) {
				owners++
			}
		}
		if owners > 1 {
			w.t.Fatalf("seed %d: %s has %d owners", seed, made, owners)
		}
	}
}

func TestASharedRecordIsNoLargerThanItIsCounted(t *testing.T) {
	if size := unsafe.Sizeof(shared{}); size > entityBytes/2 {
		t.Errorf("it has %d bytes, and leaves too little for the table's entry", size)
	}
}

// BenchmarkSharingTick is a tick of a host and a player, with 100 objects moving.
func BenchmarkSharingTick(b *testing.B) {
	for _, resting := range []int{0, 10_000} {
		b.Run(fmt.Sprint(resting, " resting"), func(b *testing.B) {
			w := hostWorld(b, fmt.Sprintf(`
				for i = 1, 100 do global(man("", i %% 10 * 4, 20 + i / 3)):SetController("wander", {pause = 0}) end
				for i = 1, %d do global(block("", i %% 100, -20 - i / 100)) end`, resting))
			ann := w.add(seat.Player("ann"), "")
			for ann.sharing.ghosts.count < 100+resting {
				w.tick()
			}
			for b.Loop() {
				w.tick()
			}
		})
	}
}
