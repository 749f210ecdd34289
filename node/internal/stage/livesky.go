package stage

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/vrml"
	"paranode/world"
)

// skyDue says that the scene is to take the sky, or to give it back.
func (l *liveScene) skyDue() bool {
	if l.reigns {
		return !l.whole
	}
	return l.whole && l.ready && l.next == nil
}

// tendSky follows a change of the option world.
func (l *liveScene) tendSky() {
	switch {
	case !l.skyDue():
	case l.reigns:
		l.leaveView()
	default:
		l.enter()
	}
}

// enter makes the scene the world, with its sky and its view.
func (l *liveScene) enter() {
	v := &l.live
	l.reigns, v.worlds = true, append(l.otherWorlds(), l)
	v.credit -= l.drive(func() { l.run.Enter(l.source.viewpoint) })
	l.showSky()
}

func (l *liveScene) otherWorlds() []*liveScene {
	return slices.DeleteFunc(l.live.worlds, func(other *liveScene) bool { return other == l })
}

// hasSky is true for the last of the worlds.
func (l *liveScene) hasSky() bool { return l.reigns && l.live.worlds[len(l.live.worlds)-1] == l }

func (l *liveScene) showSky() {
	before := l.run.Work()
	l.setSky(l.run.Sky())
	l.live.credit -= l.run.Work() - before
}

// leaveSky hands it to the world before, or brings back a clear day.
func (l *liveScene) leaveSky() {
	had, v := l.hasSky(), &l.live
	l.reigns, v.worlds = false, l.otherWorlds()
	switch {
	case !had:
	case len(v.worlds) > 0:
		v.worlds[len(v.worlds)-1].showSky()
	default:
		l.setSky(vrml.Sky{})
		l.scene.HideGround(false)
	}
}

func (l *liveScene) setSky(given vrml.Sky) {
	sky := world.DefaultSky()
	tint := func(color *[3]float32, from []float64) {
		for i, part := range from {
			color[i] = float32(min(max(part, 0), 1))
		}
	}
	tint(&sky.Zenith, given.Zenith)
	tint(&sky.Horizon, given.Horizon)
	if tint(&sky.SunColor, given.SunColor); given.SunColor != nil {
		sky.Sun = mgl64.Vec3{given.Sun[0], max(given.Sun[1], lowestSun), given.Sun[2]}
	}
	if given.Horizon != nil {
		sky.Clouds = 0
	}
	l.scene.SetSky(sky)
	if l.scene.SetSight(0); given.Sight > 0 {
		l.scene.SetSight(min(max(given.Sight, 1), world.MaxSight))
	}
	l.scene.HideGround(true)
}
