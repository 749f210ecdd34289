package world

import (
	"cmp"
	"slices"

	"paranode/world/internal/geom"
	"paranode/world/internal/quadtree"
	"paranode/world/internal/terrain"
	"paranode/world/ui"
)

// sight is what snapshots are made from: a copy of each bunch of objects near
// the camera, kept until one of them changes or it goes out of sight.
type sight struct {
	last   *Snapshot
	screen *ui.Screen
	voices []Voice
	sky    *Sky
	// distance is zero unless a script has set the fog.
	distance     float64
	groundHidden bool
	// stale says that some object has changed, and remodelled that a look has.
	stale, remodelled bool
	// regrown says that a look may have become a giant's, or stopped being one.
	regrown         bool
	clusters, spare map[clusterKey]*Cluster
	// tilesFrom is the tile that the eye was over when the tiles were listed.
	tilesFrom terrain.Key
}

type clusterKey struct {
	index *quadtree.Tree[*Object]
	bunch quadtree.Bunch
}

func (s *Scene) indexes() [3]*quadtree.Tree[*Object] {
	return [...]*quadtree.Tree[*Object]{s.fixtures, s.scenery, s.characters}
}

// Snapshot returns what the camera could see now. Its cost follows what has
// changed within sight, and while nothing at all does, snapshots are one.
func (s *Scene) Snapshot() *Snapshot {
	v := &s.sight
	now := Snapshot{
		Tick: s.tick, Camera: s.Camera(), Sight: s.Sight(), Sky: v.sky, Voices: v.voices, UI: v.screen,
		Filling: s.land.book.Filling() || s.land.field.Paged && s.land.untouched,
	}
	if s.camera.mode == firstPerson && s.overlook == nil {
		now.Hidden = s.camera.target.id
	}
	eye, last := geom.From(now.Camera.Eye).Flat(), cmp.Or(v.last, &Snapshot{})
	distance := now.Sight
	if now.Clusters = last.Clusters; v.stale || s.land.stale || now.Camera.Eye != last.Camera.Eye {
		now.Clusters = s.clustersWithin(eye, distance)
	}
	now.Lively = slices.ContainsFunc(now.Clusters, func(c *Cluster) bool { return c.lively })
	now.Ground = Ground{Hidden: v.groundHidden, TileSize: s.TileSize(), Paged: s.land.field.Paged, Tiles: last.Ground.Tiles}
	if from := s.land.field.KeyAt(eye); s.land.stale || from != v.tilesFrom {
		now.Ground.Tiles, v.tilesFrom = s.tilesWithin(from, distance), from
	}
	if v.stale, s.land.stale = false, false; v.last == nil || last.Tick != now.Tick || last.Filling != now.Filling || !slices.Equal(last.Voices, now.Voices) || !last.LooksLike(&now) {
		v.last = &now
	}
	return v.last
}

func (s *Scene) clustersWithin(eye geom.Vec2, distance float64) []*Cluster {
	v := &s.sight
	if v.regrown {
		s.refileGiants()
	}
	if v.spare == nil {
		v.spare = map[clusterKey]*Cluster{}
	}
	list := make([]*Cluster, 0, len(v.clusters))
	for _, index := range [...]*quadtree.Tree[*Object]{s.fixtures, s.scenery, s.characters, s.giants} {
		index.Bunches(eye, distance+giantReach, clusterSize, func(bunch quadtree.Bunch, changed bool) {
			key := clusterKey{index, bunch}
			cluster := v.clusters[key]
			if changed || cluster == nil || v.remodelled {
				s.found = index.Items(s.found[:0], bunch)
				cluster = newCluster(s.found, index == s.giants)
			}
			if v.spare[key] = cluster; len(cluster.Objects) > 0 {
				list = append(list, cluster)
			}
		})
	}
	clear(v.clusters)
	v.clusters, v.spare, v.remodelled = v.spare, v.clusters, false
	return list
}

// newCluster copies those of the objects that are giants, or those that are not.
func newCluster(objects []*Object, giants bool) *Cluster {
	c := &Cluster{Objects: make([]Visible, 0, len(objects))}
	var bounds geom.Box
	for _, o := range objects {
		if o.has().giant.Somewhere() != giants {
			continue
		}
		box := o.modelBounds().Union(o.has().effects.bounds()).Moved(o.position)
		if len(c.Objects) > 0 {
			box = box.Union(bounds)
		}
		v := Visible{
			ID: o.id, Model: o.model(), Position: o.Position(), Rotation: o.Rotation(), Scale: o.scale.Array(),
			Color: o.Color(), Text: o.Text(), Tread: o.tread(), Effects: o.has().effects,
		}
		c.lively = c.lively || v.lively()
		bounds, c.Objects = box, append(c.Objects, v)
	}
	c.Min, c.Max = bounds.Min.Array(), bounds.Max.Array()
	return c
}

// tilesWithin lists those within a distance of any point of a tile.
func (s *Scene) tilesWithin(from terrain.Key, distance float64) (tiles []*Tile) {
	field := &s.land.field
	eye := field.Area(from)
	for key, tile := range s.land.tiles {
		if field.Area(terrain.Key(key)).Grown(field.TileSize).Distance(eye.Min) <= distance {
			tiles = append(tiles, tile)
		}
	}
	slices.SortFunc(tiles, func(a, b *Tile) int { return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X)) })
	return tiles
}
