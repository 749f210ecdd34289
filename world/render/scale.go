package render

import (
	"image"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"

	"paranode/world/render/internal/kernel"
)

// bandRows is the rows that are scaled up as one unit of work.
const bandRows = 16

// aim chooses what the scene is drawn in, and gives its size.
func (r *Renderer) aim(dst *image.RGBA, resolution float64) image.Point {
	r.dst, r.target = dst, dst
	full := r.fullSize()
	if !(resolution > 0 && resolution < 1) || cpu.IsBigEndian {
		return full
	}
	shrink := func(side int) int { return int(math.Ceil(float64(side) * max(resolution, minResolution))) }
	size := image.Pt(shrink(full.X), shrink(full.Y))
	// The filter reads a pixel past the last, though it gives that no weight.
	bytes := 4 * (size.X*size.Y + 1)
	r.small = image.RGBA{Pix: slices.Grow(r.small.Pix[:0], bytes)[:bytes], Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
	r.target = &r.small
	return size
}

func (r *Renderer) fullSize() image.Point {
	return image.Pt(min(r.dst.Rect.Dx(), maxSide), min(r.dst.Rect.Dy(), maxSide))
}

// enlarge fills dst from the small picture, if that is what the scene is in.
func (r *Renderer) enlarge() {
	if r.target != r.dst {
		r.crew.run((r.fullSize().Y+bandRows-1)/bandRows, (*worker).enlarge)
	}
}

func (w *worker) enlarge(band int) {
	r, k := w.r, &w.scaler
	from, to := r.view.size, r.fullSize()
	small := unsafe.Slice((*uint32)(unsafe.Pointer(&r.small.Pix[0])), len(r.small.Pix)/4)
	k.Step, k.Last = float32(from.X)/float32(to.X), float32(from.X-1)
	for y := band * bandRows; y < min((band+1)*bandRows, to.Y); y++ {
		row := max(0, 128*(2*y+1)*from.Y/to.Y-128)
		k.Upper, k.Lower, k.Down = small[row>>8*from.X:], small[min(row>>8+1, from.Y-1)*from.X:], uint32(row&0xff)
		for x := 0; x < to.X; x += kernel.Batch {
			n := min(to.X-x, kernel.Batch)
			k.Start = (float32(x)+0.5)*k.Step - 0.5
			k.Enlarge(n)
			putPixels(r.dst.Pix[y*r.dst.Stride+4*x:], k.Pixels[:n])
		}
	}
}
