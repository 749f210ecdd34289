package node

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/stage"
	"paranode/world"
)

// view joins the snapshots of a journey's scenes into one series, whose ticks go on
// evenly from world to world.
type view struct {
	mu sync.Mutex
	// leg is nil while the player is in no world. Its snapshots are shown from the
	// one after stale.
	leg       *leg
	stale     *world.Snapshot
	neighbors []neighbor
	origin    mgl64.Vec3
	// shown was made from source, which is nil if it is of the last world.
	shown, source *world.Snapshot
	// faded is the last picture from across the border, while its sky gives way.
	faded *world.Snapshot
}

func (v *view) snapshot() *world.Snapshot {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.refresh()
	return v.shown
}

// begin shows the first world from its first tick.
func (v *view) begin(l *leg) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.leg = l
}

// hold keeps the last picture of a world, on whose goroutine it is called.
func (v *view) hold() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.refresh()
	v.leg = nil
}

// enter shows a world from its next tick, and is called on its goroutine. across is its
// land as the last world saw it, or nil for one that lies elsewhere.
func (v *view) enter(l *leg, across *world.Plot, neighbors []neighbor) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.leg, v.stale, v.source, v.neighbors, v.faded = l, l.player.Snapshot(), nil, neighbors, nil
	if across == nil {
		v.origin = mgl64.Vec3{}
	} else {
		v.origin, v.faded = v.origin.Add(across.Origin), v.shown
	}
}

func (v *view) surround(neighbors []neighbor) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.neighbors = neighbors
}

// busy reports whether a neighbour waits for tiles or assets.
func (v *view) busy() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.ContainsFunc(v.neighbors, neighbor.busy)
}

func (v *view) refresh() {
	if v.leg == nil {
		return
	}
	latest := v.leg.player.Snapshot()
	if latest == v.source || latest == v.stale {
		return
	}
	if v.source == nil && v.shown != nil {
		v.leg.epoch = int64(v.shown.Tick) + 1 - int64(latest.Tick)
	}
	now := v.leg.retimed(latest)
	now.Origin = v.origin
	for _, n := range v.neighbors {
		beside := n.player.Snapshot()
		if epoch := int64(now.Tick) - int64(beside.Tick); max(epoch-n.epoch, n.epoch-epoch) > clockSlack {
			n.epoch = epoch
		}
		// A neighbour has no say in what the player hears, or in the air.
		beside = n.retimed(beside)
		beside.UI, beside.Voices, beside.Sky, beside.Sight, beside.Camera = nil, nil, nil, 0, world.Camera{}
		now.Neighbors = append(now.Neighbors, world.Neighbor{Snapshot: beside, Plot: n.plot})
	}
	v.fade(now)
	v.shown, v.source, v.stale = now, latest, nil
}

// retimed is a copy of one of the leg's snapshots, on the journey's clock.
func (l *leg) retimed(s *world.Snapshot) *world.Snapshot {
	c := *s
	c.Scene, c.Epoch, c.Tick = l.serial, l.epoch, uint64(max(0, int64(s.Tick)+l.epoch))
	if c.Avatar = stage.AvatarID; l.epoch != 0 {
		c.Voices = slices.Clone(c.Voices)
		for i := range c.Voices {
			c.Voices[i].Start += float64(l.epoch) / world.TickRate
		}
	}
	return &c
}

// fade takes the sky and the fog back towards those of the world that was left.
func (v *view) fade(now *world.Snapshot) {
	if v.faded == nil {
		return
	}
	left := 1 - float64(now.Tick-v.faded.Tick)/fadeTicks
	if left <= 0 {
		v.faded = nil
		return
	}
	now.Sight += (v.faded.Sight - now.Sight) * left
	before, sky := skyOf(v.faded), skyOf(now)
	if before == sky {
		return
	}
	mix := func(to *float32, from float32) { *to += (from - *to) * float32(left) }
	for i := range 3 {
		mix(&sky.SunColor[i], before.SunColor[i])
		mix(&sky.Ambient[i], before.Ambient[i])
		mix(&sky.Zenith[i], before.Zenith[i])
		mix(&sky.Horizon[i], before.Horizon[i])
	}
	mix(&sky.Clouds, before.Clouds)
	sky.Sun = sky.Sun.Add(before.Sun.Sub(sky.Sun).Mul(left))
	now.Sky = &sky
}

func skyOf(s *world.Snapshot) world.Sky {
	if s.Sky == nil {
		return world.DefaultSky()
	}
	return *s.Sky
}
