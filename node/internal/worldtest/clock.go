package worldtest

import (
	"context"
	"fmt"
	"time"

	"paranode/world"
)

// checkTime ends a case that has gone on too long.
func (c call) checkTime() {
	switch {
	case c.exhausted != "":
	case c.ctx.Err() != nil:
		c.exhausted = context.Cause(c.ctx).Error()
	case c.ticks > maxTicks:
		c.exhausted = fmt.Sprintf("the test seems to wait for ever: it has run for %v of virtual time, and the limit is %d ticks in which something happens",
			c.now().Round(time.Second), maxTicks)
	default:
		return
	}
	// A script that catches this in a loop soon runs out of instructions.
	c.script.Charge(c.L, 1000*callCost, 0)
	c.raise("%s", c.exhausted)
}

// step moves the world on, by a tick or towards end, and stops the case if that goes wrong.
func (c call) step(end time.Duration) {
	c.party.Step(end)
	c.ticks++
	if c.checkTime(); len(c.surprises) > 0 {
		c.raise("stopped here by that script error: if it is meant, call world:expectError first")
	}
}

func (c call) tick() { c.step(c.now() + world.Tick) }

func (c call) pass(d time.Duration) {
	for end := c.now() + d; c.now() < end; {
		c.step(end)
	}
}

// await looks at once, and then at every tick.
func (c call) await(patience time.Duration, holds func() bool) bool {
	for end := c.now() + patience; !holds(); c.tick() {
		if c.now() >= end {
			return false
		}
	}
	return true
}
