package adventurer

import (
	"context"
	"math"
	"strings"
	"time"

	"paranode/examples/parallel"
)

// What a player soon knows of the lie of the land, in metres east.
const (
	eastGate = 52
	// The dungeon's gate, and where its last room begins.
	bars, lair = 43, 82
	// sight is how near things must be for the bot to walk straight up to them.
	sight = 25
)

const (
	throughTheGate = "Go through the gate"
	takeTheHeart   = "Take the heart from the altar"
	// helpTime is how long the bot waits on a plate before it calls again.
	helpTime = 6 * time.Second
)

// ride calls the horse, if there is one to be had.
func (b *Bot) ride(v View) {
	if v.button("Ride") != "" {
		b.tap("h")
	}
}

// headFor takes the next stretch of the way to another world.
func (b *Bot) headFor(ctx context.Context, v View, world string) {
	way := "way out"
	switch {
	case v.World == parallel.Village && (v.X < eastGate || math.Abs(v.Z) > 3):
		way = "east gate"
	case v.World == parallel.Village:
		way = "east 20"
	case v.World == parallel.Wilds && world == parallel.Village && v.distance("east road") > 4:
		way = "east road"
	case v.World == parallel.Wilds && world == parallel.Village:
		way = "west 20"
	case v.World == parallel.Wilds && v.distance("ruin") > 12:
		way = "ruin"
	case v.World == parallel.Wilds:
		way = "portal"
	case v.X > lair:
		way = "way home"
	case v.X > bars:
		way = "lair"
	}
	b.ride(v)
	b.walk(ctx, way)
}

// walk steps aside if the way is blocked, and tries from there next time.
func (b *Bot) walk(ctx context.Context, way string) {
	if !b.do(ctx, "go %s", way) && ctx.Err() == nil && b.luck.IntN(3) == 0 {
		b.stroll(ctx, 4)
	}
}

func (b *Bot) stroll(ctx context.Context, metres int) {
	b.do(ctx, "go %s %d", b.pick("north", "ne", "east", "se", "south", "sw", "west", "nw"), metres)
}

func (b *Bot) pick(choices ...string) string { return choices[b.luck.IntN(len(choices))] }

// fight reports whether there is a foe to strike at. The hero goes on by itself for a while.
func (b *Bot) fight(ctx context.Context, v View) bool {
	if v.button("Attack") == "" {
		return false
	}
	b.tap("f")
	// Hearts are pictures, so a text player drinks by guess.
	if v.button("Potion") != "" && v.Shows("Guardian") && b.luck.IntN(8) == 0 {
		b.tap("q")
	}
	b.rest(ctx, time.Second)
	return true
}

// raid fights its way to the bandits' chief.
func (b *Bot) raid(ctx context.Context, v View) {
	switch {
	case v.distance("bandits' camp") > 1.5*sight:
		b.ride(v)
		b.walk(ctx, "bandits' camp")
	case b.fight(ctx, v):
	case !b.do(ctx, "go Chief Grimm"): // who may be lying low, or too far to see
		b.walk(ctx, "bandits' camp")
		b.rest(ctx, 2*time.Second)
	}
}

// delve goes through the dungeon's gate and on to the altar.
func (b *Bot) delve(ctx context.Context, v View) {
	switch {
	case v.X < bars && (v.Shows(throughTheGate) || v.Shows("The gate is open")):
		b.walk(ctx, "crypt")
	case v.X < bars:
		b.tread(ctx, v)
	case v.Shows(takeTheHeart):
		if !b.do(ctx, "use altar") {
			b.walk(ctx, "lair")
		}
		b.rest(ctx, time.Second)
	case b.fight(ctx, v):
	case v.X < lair && v.Z > -20:
		b.walk(ctx, "shrine")
	case v.X < lair:
		b.walk(ctx, "lair")
	case !b.do(ctx, "go Guardian"):
		b.walk(ctx, "lair")
		b.rest(ctx, 2*time.Second)
	}
}

// tread stands on a plate and calls for help. Of two who call from the same plate, chance
// decides who gives way.
func (b *Bot) tread(ctx context.Context, v View) {
	alone := v.button("Call for help") != ""
	switch plate := b.takePlea(); {
	case plate != "" && (!alone || b.luck.IntN(2) == 0):
		b.walk(ctx, plate)
	case !alone:
		b.walk(ctx, b.pick("sun plate", "moon plate"))
		b.rest(ctx, time.Second)
	case time.Since(b.called) > helpTime:
		b.do(ctx, "use Call for help")
		b.called = time.Now()
	}
}

// takePlea gives the plate that someone has last asked another to stand on, or "".
func (b *Bot) takePlea() string {
	b.mu.Lock()
	plea := strings.ToLower(b.plea)
	b.plea = ""
	b.mu.Unlock()
	switch sun, moon := strings.LastIndex(plea, "sun"), strings.LastIndex(plea, "moon"); {
	case sun > moon:
		return "sun plate"
	case moon > sun:
		return "moon plate"
	}
	return ""
}
