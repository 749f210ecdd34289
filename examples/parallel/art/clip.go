package main

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

// A pose says how joints differ from their rest. Those that a figure lacks are ignored.
type pose map[aspect]vec

type aspect struct {
	joint    string
	property model.Property
}

// bend takes angles as the pen's roll, turn and pitch. So a positive pitch
// swings a hanging limb forwards, and leans an upright body back.
func (p pose) bend(joint string, roll, turn, pitch float64) {
	p[aspect{joint, model.Rotation}] = vec{roll, turn, pitch}
}
func (p pose) swing(joint string, pitch float64) { p.bend(joint, 0, 0, pitch) }
func (p pose) shift(joint string, ahead, up float64) {
	p[aspect{joint, model.Translation}] = vec{ahead, up, 0}
}
func (p pose) resize(joint string, x, y, z float64) { p[aspect{joint, model.Scale}] = vec{x, y, z} }
func (p pose) show(joint string, size float64)      { p.resize(joint, size, size, size) }

// A motion is a clip, as the pose at each time t from 0 to 1.
type motion struct {
	name    string
	seconds float64
	at      func(p pose, t float64)
}

// steps is how many spans of keys a clip has.
const steps = 12

// animate adds clips, once the figure has all its joints.
func (f *figure) animate(motions ...motion) {
	for _, m := range motions {
		poses := make([]pose, steps+1)
		for i := range poses {
			poses[i] = pose{}
			m.at(poses[i], float64(i)/steps)
		}
		clip := model.Clip{Name: m.name, Duration: m.seconds}
		for index, node := range f.rig.Nodes {
			for _, property := range []model.Property{model.Translation, model.Rotation, model.Scale} {
				which := aspect{node.Name, property}
				if _, moves := poses[0][which]; !moves {
					continue
				}
				keys := poses
				if !slices.ContainsFunc(poses, func(p pose) bool { return p[which] != poses[0][which] }) {
					keys = poses[:2]
				}
				channel := model.Channel{Node: index, Property: property}
				for i, p := range keys {
					channel.Times = append(channel.Times, float32(m.seconds*float64(i)/float64(len(keys)-1)))
					channel.Values = append(channel.Values, key(node, property, p[which])...)
				}
				clip.Channels = append(clip.Channels, channel)
			}
		}
		f.rig.Clips = append(f.rig.Clips, clip)
	}
}

func key(node model.Node, property model.Property, v vec) []float32 {
	if property == model.Rotation {
		v = v.Mul(mgl64.DegToRad(1))
		q := mgl64.QuatRotate(v.Y(), vec{0, 1, 0}).Mul(mgl64.QuatRotate(v.Z(), vec{0, 0, 1})).Mul(mgl64.QuatRotate(v.X(), vec{1, 0, 0}))
		return []float32{float32(q.X()), float32(q.Y()), float32(q.Z()), float32(q.W)}
	}
	if property == model.Translation {
		v = v.Add(node.Translation)
	}
	values := narrow(v)
	return values[:]
}

// through eases through evenly spaced values as t goes from 0 to 1.
func through(t float64, values ...float64) float64 {
	t *= float64(len(values) - 1)
	i := min(int(t), len(values)-2)
	t -= float64(i)
	return values[i] + (values[i+1]-values[i])*t*t*(3-2*t)
}
