package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

// Compose gives the frame that shows a snapshot with its neighbours, through a camera
// in its coordinates. previous and blend are as in a Layer, but previous may be nil, or
// have had the player in another scene.
func Compose(now, previous *world.Snapshot, blend float64, camera world.Camera) Frame {
	// The frame keeps its place as the player crosses borders, or the grass would jump.
	origin := mgl64.Vec3{now.Origin[0], -planeHeight(now), now.Origin[2]}
	camera.Eye, camera.LookAt = camera.Eye.Add(origin), camera.LookAt.Add(origin)
	f := Frame{Camera: camera, Layers: append(make([]Layer, 0, 1+len(now.Neighbors)), Layer{Snapshot: now, Origin: origin})}
	for _, n := range now.Neighbors {
		plot := n.Moved(origin)
		f.Layers = append(f.Layers, Layer{Snapshot: n.Snapshot, Origin: plot.Origin, Plot: &plot})
	}
	if previous == nil {
		return f
	}
	for i := range f.Layers {
		layer := &f.Layers[i]
		before, at := previous.Beside(layer.Snapshot.Scene)
		if i == 0 && before != nil && before != previous {
			before = withAvatar(before, previous, at)
		}
		layer.Previous, layer.Blend = before, blend
	}
	return f
}

// planeHeight is that of the first scene that shows its plane. A frame has only one.
func planeHeight(s *world.Snapshot) float64 {
	at := slices.IndexFunc(s.Neighbors, func(n world.Neighbor) bool { return hasPlane(n.Snapshot) })
	if at < 0 || hasPlane(s) {
		return 0
	}
	return s.Neighbors[at].Origin[1]
}

func hasPlane(s *world.Snapshot) bool { return !s.Ground.Paged && !s.Ground.Hidden }

// withAvatar is a neighbour, whose origin is given, as if the player had been in it
// already. Its step over the border is then as smooth as any other.
func withAvatar(neighbour, home *world.Snapshot, origin mgl64.Vec3) *world.Snapshot {
	for v := range home.Objects() {
		if v.ID == home.Avatar {
			avatar, with := *v, *neighbour
			avatar.Position = avatar.Position.Sub(origin)
			with.Clusters = append(slices.Clip(with.Clusters), &world.Cluster{Min: avatar.Position, Max: avatar.Position, Objects: []world.Visible{avatar}})
			return &with
		}
	}
	return neighbour
}
