package world

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world/ui"
)

// Snapshot is what can be seen of a scene at the end of one tick. It is never
// changed once made, so the window can read it while the next tick runs.
type Snapshot struct {
	Tick   uint64
	Camera Camera
	// Clusters hold the objects that may be within Sight of the eye.
	Clusters []*Cluster
	// Hidden casts its shadow but is not seen: the camera is its eyes.
	Hidden ID
	Ground Ground
	// Sight is how far the scene is known from the eye, in metres. Zero is MaxSight.
	Sight float64
	// Sky is nil for DefaultSky.
	Sky    *Sky
	Voices []Voice
	UI     *ui.Screen
	// Lively says that the picture changes with time alone.
	Lively bool
	// Filling says that tiles are still being loaded.
	Filling bool

	// The rest is zero as a scene makes it, and is for one who goes from scene to scene.

	// Scene tells one from another.
	Scene uint64
	// Epoch is the Tick at which the scene's own clock, which times its effects, read
	// zero. Tick can so go on evenly into the next scene.
	Epoch int64
	// Origin is where the scene lies among those that were walked through before it.
	Origin mgl64.Vec3
	// Avatar is the player's object.
	Avatar ID
	// Neighbors are the scenes that lie beside it. They have none of their own.
	Neighbors []Neighbor
}

// Neighbor is a scene that is seen across a border.
type Neighbor struct {
	Snapshot *Snapshot
	Plot
}

// Plot is the land that one scene leaves to another, in the first's coordinates.
type Plot struct {
	// The land is the rectangle between these, or if Beyond all that is outside it.
	MinX, MinZ, MaxX, MaxZ float64
	Beyond                 bool
	// Origin is where the other scene has its own.
	Origin mgl64.Vec3
}

// Depth is how far a point is within the land, along X or Z. Outside it is negative.
func (p Plot) Depth(x, z float64) float64 {
	depth := min(x-p.MinX, p.MaxX-x, z-p.MinZ, p.MaxZ-z)
	if p.Beyond {
		return -depth
	}
	return depth
}

// Moved is the same plot in coordinates that are greater by an offset.
func (p Plot) Moved(by mgl64.Vec3) Plot {
	return Plot{p.MinX + by[0], p.MinZ + by[2], p.MaxX + by[0], p.MaxZ + by[2], p.Beyond, p.Origin.Add(by)}
}

// Opposite is the land that is not the plot, as the plot's scene sees it.
func (p Plot) Opposite() Plot {
	back := mgl64.Vec3{}.Sub(p.Origin)
	p = p.Moved(back)
	p.Beyond, p.Origin = !p.Beyond, back
	return p
}

// Cluster is objects that lie together. Snapshots share it until one changes.
type Cluster struct {
	// Min and Max are the corners of a box round their positions, their models in
	// any pose, and the reach of their lights and particles.
	Min, Max mgl64.Vec3
	Objects  []Visible

	lively bool
}

// Visible is what there is to see of one object. A point of its model is
// scaled, then rotated, then moved to Position.
type Visible struct {
	ID       ID
	Model    *model.Model // nil while the asset is on its way
	Position mgl64.Vec3
	Rotation mgl64.Quat
	Scale    mgl64.Vec3
	// Color is an sRGB tint; white leaves the model as it is.
	Color [3]float32
	// Text is shown above the object, as plain text.
	Text    string
	Tread   Tread
	Effects *Effects // nil for none
}

// Ground is the terrain within sight.
type Ground struct {
	// TileSize is the side of a tile in metres.
	TileSize float64
	Tiles    []*Tile
	// Paged says that where there is no tile the ground is not known yet.
	// Otherwise it is the plane y = 0 there.
	Paged bool
	// Hidden says that the plane is not drawn.
	Hidden bool
}

// Objects lists the objects of every cluster.
func (s *Snapshot) Objects() iter.Seq[*Visible] {
	return func(yield func(*Visible) bool) {
		for _, cluster := range s.Clusters {
			for i := range cluster.Objects {
				if !yield(&cluster.Objects[i]) {
					return
				}
			}
		}
	}
}

// LooksLike reports, without looking at any object, whether two snapshots of a
// scene are known to give the same picture. Either may be nil.
func (s *Snapshot) LooksLike(other *Snapshot) bool {
	if s == nil || other == nil {
		return s == other
	}
	return (s.Tick == other.Tick || !s.Lively && !other.Lively) && s.Sky == other.Sky && s.UI == other.UI && s.Ground.Hidden == other.Ground.Hidden &&
		s.Camera == other.Camera && s.Hidden == other.Hidden && s.Sight == other.Sight && s.Ground.Paged == other.Ground.Paged &&
		slices.Equal(s.Clusters, other.Clusters) && slices.Equal(s.Ground.Tiles, other.Ground.Tiles) &&
		s.Scene == other.Scene && s.Origin == other.Origin && slices.EqualFunc(s.Neighbors, other.Neighbors, Neighbor.looksLike)
}

func (n Neighbor) looksLike(other Neighbor) bool {
	return n.Plot == other.Plot && n.Snapshot.LooksLike(other.Snapshot)
}

// Beside gives the snapshot of a scene, which is this one or a neighbour, and where its
// origin lies. It gives nil for any other.
func (s *Snapshot) Beside(scene uint64) (*Snapshot, mgl64.Vec3) {
	if s.Scene == scene {
		return s, mgl64.Vec3{}
	}
	for _, n := range s.Neighbors {
		if n.Snapshot.Scene == scene {
			return n.Snapshot, n.Origin
		}
	}
	return nil, mgl64.Vec3{}
}
