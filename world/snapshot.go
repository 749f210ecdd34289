package world

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

// ID names an object within its scene. Zero is no object.
type ID uint64

// Snapshot is a scene at the end of one tick. It is never changed once made,
// so the window can read it while the next tick runs.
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
}

// MaxSight, in metres, is the farthest that anything is seen.
const MaxSight = 2000

// Cluster is objects that lie together. Snapshots share it until one changes.
type Cluster struct {
	// Min and Max are the corners of a box round their positions and models.
	Min, Max mgl64.Vec3
	Objects  []Visible
}

// Ground is the terrain within sight.
type Ground struct {
	// TileSize is the side of a tile in metres.
	TileSize float64
	Tiles    []*Tile
	// Paged says that where there is no tile the ground is not known yet.
	// Otherwise it is the plane y = 0 there.
	Paged bool
}

// Tile is a square of terrain. It is never changed, and snapshots share it.
type Tile struct {
	// X and Z count tiles: its corner is at X and Z times the tile size.
	X, Z int64
	// Heights has Cells+1 rows of Cells+1 samples. A row runs along +X, and the
	// rows follow along +Z. Each cell is two flat triangles, which meet on the
	// diagonal from its corner of least X and Z.
	Cells   int
	Heights []float32
	// Low and High are the least and greatest of Heights.
	Low, High float32
	// Colors is empty, or an sRGB colour for each of Heights.
	Colors [][3]uint8
	// Texture, if not nil, covers the tile Repeat times each way.
	Texture *model.Texture
	Repeat  float64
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

// Camera is a view from Eye towards LookAt, with Y up.
type Camera struct {
	Eye, LookAt mgl64.Vec3
	// FieldOfView is the vertical angle in radians.
	FieldOfView float64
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
	Text string
}

// Snapshot returns the scene as it is now. While no object changes, its
// snapshots share one Objects slice; while nothing at all does, they are one.
func (s *Scene) Snapshot() *Snapshot {
	last, camera := s.snapshot, s.view()
	if !s.stale && last.Tick == s.tick && last.Camera == camera {
		return last
	}
	clusters := last.Clusters
	if s.stale {
		objects := make([]Visible, len(s.shown))
		for i, o := range s.shown {
			objects[i] = Visible{
				ID: o.id, Model: o.model(), Color: o.color, Text: o.text,
				Position: o.position, Rotation: o.rotation, Scale: o.scale,
			}
		}
		all := mgl64.Vec3{1, 1, 1}.Mul(4 * MaxCoordinate)
		clusters = []*Cluster{{Min: all.Mul(-1), Max: all, Objects: objects}}
	}
	s.snapshot, s.stale = &Snapshot{Tick: s.tick, Camera: camera, Clusters: clusters}, false
	return s.snapshot
}

// LooksLike reports, in constant time, whether two snapshots of a scene are
// known to give the same picture. Either may be nil.
func (s *Snapshot) LooksLike(other *Snapshot) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.Camera == other.Camera && slices.Equal(s.Clusters, other.Clusters)
}
