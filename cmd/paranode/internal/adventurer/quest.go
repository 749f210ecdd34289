package adventurer

import (
	"context"
	"time"

	"paranode/examples/parallel"
)

// Step is what the quest wants next.
type Step uint8

// The steps, in their order.
const (
	Elder Step = iota
	Lantern
	Horse
	Ranger
	Key
	Ruin
	Gate
	Heart
	Bell
	// Free is when the quest is done.
	Free
)

// steps has, for each, the hints by which the screen tells it, and where and how it is done.
var steps = [...]struct {
	hints []string
	world string
	act   func(*Bot, context.Context, View)
}{
	Elder:   {[]string{"Talk to Elder Maren"}, parallel.Village, talkTo("Elder Maren", "square")},
	Lantern: {[]string{"Buy a lantern at", "Go back to the village for a lantern"}, parallel.Village, talkTo("Bram", "market")},
	Horse:   {[]string{"Ask Ida at the stable"}, parallel.Village, talkTo("Ida", "stables")},
	Ranger:  {[]string{"Follow the east road"}, parallel.Wilds, talkTo("Ranger Tove", "ranger's camp")},
	Key:     {[]string{"Take the key from"}, parallel.Wilds, (*Bot).raid},
	Ruin:    {[]string{"Enter the portal in the ruin"}, parallel.Dungeon, func(*Bot, context.Context, View) {}}, // the keeper looks in the pack
	Gate:    {[]string{"Open the gate of", "Stand on a plate", "Call for help, and stay", throughTheGate}, parallel.Dungeon, (*Bot).delve},
	Heart:   {[]string{"Win the heart from", "Beat the guardian", takeTheHeart}, parallel.Dungeon, (*Bot).delve},
	Bell:    {[]string{"Bring the heart to", "Take the portal home"}, parallel.Village, talkTo("Elder Maren", "square")},
	Free:    {[]string{"Build something on the plot"}, "", nil},
}

func (s Step) String() string { return steps[s].hints[0] }

// Step is the last whose hint is on the screen. A cut-scene shows none.
func (v View) Step() (step Step, shown bool) {
	for s := range steps {
		for _, hint := range steps[s].hints {
			if v.Shows(hint) {
				step, shown = Step(s), true
			}
		}
	}
	return step, shown
}

// Quest plays until the screen asks for that step, or a later one.
func (b *Bot) Quest(ctx context.Context, until Step) error {
	return b.play(ctx, func(v View) bool {
		step, shown := v.Step()
		if shown && step != b.step {
			b.step = step
			b.note("the hint is now: " + step.String())
		}
		switch {
		case b.converse(ctx, v) || !shown:
		case step >= until:
			return true
		case v.World != steps[step].world:
			b.headFor(ctx, v, steps[step].world)
		default:
			steps[step].act(b, ctx, v)
		}
		return false
	})
}

// talkTo goes by a beacon to someone who is not in sight.
func talkTo(name, beacon string) func(*Bot, context.Context, View) {
	return func(b *Bot, ctx context.Context, v View) {
		if v.distance(name) > 2*sight || !b.do(ctx, "use %s", name) {
			b.ride(v)
			b.do(ctx, "go %s", beacon)
			b.do(ctx, "use %s", name)
		}
	}
}

// conversation is what the bot keeps in mind while it talks.
type conversation struct {
	// spoke is when it last did, and bought what it does not want twice.
	spoke  time.Time
	bought map[string]bool
}

const (
	// replyTime is how long the bot lets a character think, which may take a host's answer.
	replyTime = 3 * time.Second
	browse    = "Show me your wares."
)

var (
	// replies are how those that lead on begin, and wares those that are given once.
	replies = []string{
		"Skip", "What happened?", "I will bring it back.", "Come on, Pip.", "Buy lantern", "I need a horse.", "Saddle up",
		"I am after a thief.", "I will get that key.", "Give her the heart",
	}
	wares     = []string{"Buy bow", "Buy potion"}
	farewells = []string{"Goodbye", "Farewell.", "Step back", "I am on my way."}
)

// converse reports whether a conversation has the bot's attention.
func (b *Bot) converse(ctx context.Context, v View) bool {
	say := func(starts ...string) bool {
		for _, start := range starts {
			if v.button(start) != "" {
				b.do(ctx, "use %s", start)
				b.chat.spoke = time.Now()
				return true
			}
		}
		return false
	}
	if say(replies...) || b.step == Lantern && say(browse) {
		return true
	}
	for _, ware := range wares {
		if !b.chat.bought[ware] && say(ware) {
			b.chat.bought[ware] = true
			return true
		}
	}
	for _, farewell := range farewells {
		if v.button(farewell) != "" {
			return time.Since(b.chat.spoke) < replyTime || say(farewell)
		}
	}
	return false
}
