package adventurer

import (
	"context"
	"slices"
	"time"

	"paranode/examples/parallel"
)

// outing is how long a roaming bot stays in one world, at least.
const outing = 45 * time.Second

// Help follows a link into the dungeon, waits by its gate, and stands on a plate for
// whoever calls. It plays until ctx ends.
func (b *Bot) Help(ctx context.Context) error {
	return b.play(ctx, func(v View) bool {
		switch plate := b.takePlea(); {
		case v.World != parallel.Dungeon:
			if !b.do(ctx, "go para://%s?at=entrance", b.names[parallel.Dungeon]) {
				b.rest(ctx, replyTime)
			}
		case plate != "":
			b.do(ctx, "say On my way!")
			b.walk(ctx, plate)
			b.rest(ctx, helpTime/2)
		case v.distance("hall of two") > 2:
			b.walk(ctx, "hall of two")
		default:
			b.greet(ctx, v, "It takes two. Stand on a plate and call, and I will take the other.")
			b.rest(ctx, time.Second)
		}
		return false
	})
}

// greet speaks to a player who has come near, unless it has lately.
func (b *Bot) greet(ctx context.Context, v View, words string) {
	if len(v.players) > 0 && v.players[0].metres < 12 && time.Since(b.greeted) > 2*outing {
		b.do(ctx, "say %s", words)
		b.greeted = time.Now()
	}
}

// Loiter walks about the village, builds on its plot and chats, until ctx ends.
func (b *Bot) Loiter(ctx context.Context) error {
	return b.play(ctx, func(v View) bool {
		if v.World != parallel.Village {
			b.headFor(ctx, v, parallel.Village)
		} else {
			b.loiter(ctx, v)
		}
		return false
	})
}

// smallTalk gives Mab lines of its own, since it and Odo greet a player at the same moment.
func smallTalk(nick string) []string {
	if nick == "Mab" {
		return []string{"Have you seen what people build on the plot?", "Mind the hens.", "Old Finn, at the pond, has an answer for everything."}
	}
	return []string{"Fine day for it.", "Quiet without the bell, isn't it?", "The shop has lanterns, if you mean to go far."}
}

func (b *Bot) loiter(ctx context.Context, v View) {
	b.greet(ctx, v, b.pick(smallTalk(b.nick)...))
	if v.button("Build") != "" && b.luck.IntN(5) > 0 {
		b.do(ctx, "use %s", b.pick("stone", "wood", "brick", "leaf", "glow", "remove"))
		b.tap("b")
		b.rest(ctx, time.Second)
		b.stroll(ctx, 2)
		return
	}
	b.walk(ctx, b.pick("square", "square", "market", "plot", "pond", "fields", "stables", "mill"))
	b.stroll(ctx, 3)
	b.rest(ctx, time.Duration(1+b.luck.IntN(5))*time.Second)
}

// Roam goes round the three worlds and does what each has to do, until ctx ends. It needs
// the lantern and the key to get far in the dungeon.
func (b *Bot) Roam(ctx context.Context) error {
	round := []struct {
		world string
		act   func(*Bot, context.Context, View)
	}{{parallel.Village, (*Bot).loiter}, {parallel.Wilds, (*Bot).explore}, {parallel.Wilds, (*Bot).raid}, {parallel.Dungeon, (*Bot).delve}}
	first := b.luck.IntN(len(round)) // so that a crowd spreads out
	round = slices.Concat(round[first:], round[:first])
	var until time.Time
	return b.play(ctx, func(v View) bool {
		switch now := round[0]; {
		case b.converse(ctx, v):
		case v.World != now.world:
			b.headFor(ctx, v, now.world)
		case until.IsZero():
			until = time.Now().Add(outing + time.Duration(b.luck.Int64N(int64(outing))))
		case time.Now().After(until):
			round, until = append(round[1:], now), time.Time{}
		default:
			now.act(b, ctx, v)
		}
		return false
	})
}

// explore rides off the road, into land that is made as it goes.
func (b *Bot) explore(ctx context.Context, v View) {
	if !b.fight(ctx, v) {
		b.ride(v)
		b.do(ctx, "go %s 60", b.pick("north", "ne", "east", "se", "south"))
	}
}
