package stage

import (
	"testing"

	"paranode/node/internal/stage/form"
)

const watchOwner = `get("cart").onowner = function() say(msg.owner, get(msg.object):IsGhost()) end `

// lentCart is a world whose cart has been lent to ann, while bob looks on.
func lentCart(t *testing.T) (w *sharedWorld, ann, bob *play) {
	w = hostWorld(t, `cart = global(man("cart", 5, 5)) cart:SetSpeed(8) `+watchOwner)
	ann, bob = w.join("ann", 0, ""), w.join("bob", -3, "")
	ann.exec(`cart = get("cart") ` + watchOwner)
	bob.exec(`cart = get("cart") ` + watchOwner)
	w.do(w.host, `cart:Lend("ann")`).want("ann true")
	ann.want("ann false")
	bob.want("ann true")
	return w, ann, bob
}

func TestABorrowerDrivesWhatItIsLentAndReturnsIt(t *testing.T) {
	w, ann, bob := lentCart(t)
	w.do(ann, `me:Mount(cart, 0, 1, 0) me:WalkTo(21, 0, 5) say(cart:GetSpeed(), cart.owner)`).want("8 ann")
	for _, p := range []*play{w.host, bob} {
		w.do(p, `say(cart:GetPosition()) say(get("player:ann"):GetPosition())`).want("21 0 5", "21 1 5")
	}
	w.do(ann, `cart:Return() me:WalkTo(0, 0, 0)`).want("host true")
	w.do(w.host, `cart:WalkTo(21, 0, 9)`).want("host false")
	w.do(ann, `say(me:GetPosition())`).want("21 1 9")
}

func TestOnlyTheRightMemberLendsReclaimsReturnsAndDeletes(t *testing.T) {
	w, ann, bob := lentCart(t)
	w.host.exec(`
		say(why(cart.SetColor, cart, 1, 1, 1))
		local own = man("own", 9, 9)
		say(why(own.Lend, own, "ann")) own:SetGlobal(true)
		say(why(own.Lend, own, "cy")) say(why(own.Return, own)) own:Reclaim()`).want(
		`SetColor: object "cart" is a ghost while it is owned by the player ann: take it back with Reclaim`,
		`Lend: object "own" is not shared: call SetGlobal(true) and ParaScene.Attach first`,
		`Lend: no player in the world has the nid "cy": ParaWorld.GetPlayers lists them`,
		`Return: object "own" is not borrowed: a hosted group lends an object with Lend`)
	ann.exec(`say(why(cart.Lend, cart, "bob")) say(why(ParaScene.Delete, cart))`).want(
		"Lend: only a hosted group can lend, and only what it made", `Delete: object "cart" is only borrowed: give it back with Return`)
	bob.exec(`say(why(cart.Return, cart))`).want(`Return: object "cart" is a ghost, owned by the player ann: only its owner can change it`)
	w.do(w.host, `ParaScene.Delete(cart)`)
	ann.exec(`say(cart:IsValid())`).want("false")
}

func TestALoanEndsByReclaimOrWhenTheBorrowerLeaves(t *testing.T) {
	w, ann, bob := lentCart(t)
	ann.exec(`cart:WalkTo(100, 0, 5)`)
	w.run(1)
	w.host.exec(`cart:Reclaim()`)
	for range 10 {
		if w.tick(); w.host.owns(w.host.named("cart")) && ann.owns(ann.named("cart")) {
			t.Fatal("it has two owners")
		}
	}
	w.settle()
	w.host.want("host false")
	if x := ann.named("cart").object.Position()[0]; x < 13 || x > 14 || x != bob.named("cart").object.Position()[0] {
		t.Errorf("it stopped at %g", x)
	}
	w.do(w.host, `cart:Lend("bob")`)
	w.leave(bob)
	w.settle()
	w.host.want("bob true", "host false")
}

func TestAnObjectCanBeLentAsItIsMade(t *testing.T) {
	w := hostWorld(t, `ParaWorld.onjoin = function() global(block("gift", 5, 5)):Lend(msg.nid) end`)
	ann := w.join("ann", 0, "")
	w.do(ann, `get("gift"):SetPosition(7, 1, 7)`).want()
	w.do(w.host, `say(get("gift"):GetPosition())`).want("7 1 7")
}

func TestAThrowGoesOnAfterTheLoanEnds(t *testing.T) {
	w, ann, bob := lentCart(t)
	w.do(ann, `cart:AttachTo(me, 0, 2, 0) me:WalkTo(0, 0, 10)`)
	w.do(bob, `say(cart:GetMount().name, cart:GetPosition())`).want("player:ann 0 2 10")
	w.do(ann, `say(why(cart.SetVelocity, cart, 1, 1, 1)) cart:Detach() cart:SetVelocity(10, 5, 0) cart:Return()`).
		want(`SetVelocity: object "cart" cannot be thrown: it must be in the scene, ride on nothing, and not be flying`, "host true")
	for _, p := range w.members {
		if at := p.named("cart").object.Position(); at[0] < 13 || at[0] > 13.8 || at[1] != 0 {
			t.Errorf("on %s it landed at %v", p.cfg.Owner, at)
		}
	}
}

func TestTheMakerAdoptsOnlyABorrowersCosmeticChanges(t *testing.T) {
	w, ann, bob := lentCart(t)
	w.do(ann, `cart:SetColor(1, 0, 0) cart:SetHeadOnText("taxi") cart:SetLight{range = 900} cart:SetScale(3) cart:SetSpeed(99) cart:SetTrigger(true)`)
	look := `say(cart:GetHeadOnText(), cart:GetSpeed(), cart:IsTrigger(), (cart:GetScale()), cart:GetColor())`
	for _, p := range []*play{w.host, bob} {
		if w.do(p, look).want("taxi 8 false 1 1 0 0"); p.named("cart").object.Effects().Light.Range != form.MaxPlayerLightRange {
			t.Errorf("on %s its light is %+v", p.cfg.Owner, p.named("cart").object.Effects().Light)
		}
	}
	w.do(ann, `cart:Return()`)
	w.do(ann, look).want("host true", "taxi 8 false 1 1 0 0")
}
