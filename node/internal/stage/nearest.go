package stage

import (
	"math"

	"paranode/node/internal/gallery"
	"paranode/world"
)

const (
	// rankTicks is how often the gallery is told what is nearest, while it loads.
	rankTicks = world.TickRate / 4
	// unwanted is the distance of an asset that nothing in sight uses.
	unwanted = 2 * world.MaxSight
)

// rankLoads has the assets that are nearest to the eye fetched first.
func (s *Stage) rankLoads() {
	if !s.cfg.Player || s.ticks%rankTicks != 0 || s.cfg.Gallery.Pending() == 0 {
		return
	}
	nearest, seen := map[*gallery.Asset]float64{}, s.scene.Snapshot()
	for _, l := range s.wardrobe.looks {
		if l != nil {
			nearest[l.mesh], nearest[l.skin] = unwanted, unwanted
		}
	}
	for v := range seen.Objects() {
		if t := s.byID.get(v.ID); t != nil && t.look != noLook {
			l, way := s.wardrobe.looks[t.look], v.Position.Sub(seen.Camera.Eye)
			distance := math.Sqrt(float64(way[0]*way[0]) + float64(way[1]*way[1]) + float64(way[2]*way[2]))
			nearest[l.mesh], nearest[l.skin] = min(nearest[l.mesh], distance), min(nearest[l.skin], distance)
		}
	}
	for asset, distance := range nearest {
		if asset != nil {
			asset.Want(distance)
		}
	}
}
