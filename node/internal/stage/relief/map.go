// Package relief shapes terrain: from a height map, and by the strokes of the editor's
// brushes. It knows nothing of scripts or paging, and gives the same bits on every processor.
package relief

import (
	"image"
	"math"

	"paranode/world"
)

// Map says how a picture lies on the land.
type Map struct {
	// Low and High are the heights of black and of white.
	Low, High float64
	// The centres of its corner pixels are at the corners of this rectangle.
	X, Z, Width, Depth float64
}

// Lay sets a tile's heights from a picture. With none it is level, at Low.
func (m Map) Lay(tile *world.Tile, size float64, picture *image.Gray16) {
	side := tile.Cells + 1
	for i := range tile.Heights {
		var share float64
		if picture != nil {
			x, z := At(tile.X, i%side, tile.Cells, size), At(tile.Z, i/side, tile.Cells, size)
			share = brightness(picture, (x-m.X)/m.Width, (z-m.Z)/m.Depth)
		}
		tile.Heights[i] = float32(blend(m.Low, m.High, share))
	}
}

// At is a coordinate of one of a tile's samples. Neighbours agree on those that they share.
func At(tile int64, sample, cells int, size float64) float64 {
	return float64((float64(tile) + float64(sample)/float64(cells)) * size)
}

// brightness is from 0 to 1, at shares of the way across and down a picture.
// Beyond an edge it is that of the edge.
func brightness(img *image.Gray16, across, down float64) float64 {
	left, right, u := between(across, img.Rect.Dx())
	upper, lower, v := between(down, img.Rect.Dy())
	pixel := func(x, y int) float64 { return float64(img.Gray16At(img.Rect.Min.X+x, img.Rect.Min.Y+y).Y) }
	return blend(blend(pixel(left, upper), pixel(right, upper), u), blend(pixel(left, lower), pixel(right, lower), u), v) / math.MaxUint16
}

// between gives the pixels on either side of a place, and how far it is past the first.
func between(share float64, pixels int) (before, after int, past float64) {
	place := float64(min(max(share, 0), 1) * float64(pixels-1))
	before = int(place)
	return before, min(before+1, pixels-1), place - float64(before)
}

func blend(from, to, share float64) float64 { return from + float64((to-from)*share) }
