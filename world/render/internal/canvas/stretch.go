package canvas

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

// maxTaps is the most samples along each side of a pixel. Each blends two texels
// that way, so a picture eight times the size is averaged whole.
const maxTaps = 4

// Stretch is part of an image, scaled to a size.
type Stretch struct {
	Source *image.NRGBA
	// Part is all of Source if empty.
	Part image.Rectangle
	Size image.Point
	// Seen is the part of the result that is wanted.
	Seen image.Rectangle
	// The source's Margins, at the left, top, right and bottom, become Drawn wide.
	Margins, Drawn [4]int
	Tint           color.NRGBA
	Nearest        bool
}

func (s Stretch) part() image.Rectangle {
	if s.Part.Empty() {
		return s.Source.Rect
	}
	return s.Part.Add(s.Source.Rect.Min).Intersect(s.Source.Rect)
}

func (s Stretch) taps() image.Point {
	along := func(from, to int) int { return min(max((from+2*to-1)/max(2*to, 1), 1), maxTaps) }
	return image.Pt(along(s.part().Dx(), s.Size.X), along(s.part().Dy(), s.Size.Y))
}

// Cost is the pixels of the result, times the samples for each.
func (s Stretch) Cost() int { return s.Seen.Dx() * s.Seen.Dy() * s.taps().X * s.taps().Y }

// tap is a blend of two neighbouring texels along an axis.
type tap struct {
	low, high int
	share     uint8 // of high
}

// axis maps one side of the result to the source, in three slices.
type axis struct{ from, to [4]int }

func newAxis(low, high, size int, margins, drawn [2]int) axis {
	squeeze := func(m [2]int, room int) [2]int {
		if sum := m[0] + m[1]; sum > room {
			return [2]int{m[0] * room / sum, room - m[0]*room/sum}
		}
		return m
	}
	margins, drawn = squeeze(margins, high-low), squeeze(drawn, size)
	return axis{[4]int{low, low + margins[0], high - margins[1], high}, [4]int{0, drawn[0], size - drawn[1], size}}
}

// taps lists n for each pixel from first to before last. None leaves its slice.
func (a axis) taps(first, last, n int, nearest bool) []tap {
	taps, slice := make([]tap, 0, n*(last-first)), 0
	for i := first; i < last; i++ {
		for slice < 2 && i >= a.to[slice+1] {
			slice++
		}
		low := min(a.from[slice], a.from[3]-1)
		high := max(a.from[slice+1]-1, low)
		step := float64(high+1-low) / float64(a.to[slice+1]-a.to[slice])
		for k := range n {
			at := float64(low) + (float64(i-a.to[slice])+(float64(k)+0.5)/float64(n))*step - 0.5
			if at = min(max(at, float64(low)), float64(high)); nearest && step <= 1 {
				at = math.Round(at)
			}
			taps = append(taps, tap{int(at), min(int(at)+1, high), uint8(255 * (at - math.Floor(at)))})
		}
	}
	return taps
}

// Draw makes the Seen part, which must be within Size. It is nil if that is empty.
func (s Stretch) Draw() *image.RGBA {
	part, n := s.part(), s.taps()
	if part.Empty() || s.Seen.Empty() {
		return nil
	}
	m, d := s.Margins, s.Drawn
	across := newAxis(part.Min.X, part.Max.X, s.Size.X, [2]int{m[0], m[2]}, [2]int{d[0], d[2]}).taps(s.Seen.Min.X, s.Seen.Max.X, n.X, s.Nearest)
	down := newAxis(part.Min.Y, part.Max.Y, s.Size.Y, [2]int{m[1], m[3]}, [2]int{d[1], d[3]}).taps(s.Seen.Min.Y, s.Seen.Max.Y, n.Y, s.Nearest)
	img, tint, whole := image.NewRGBA(image.Rectangle{Max: s.Seen.Size()}), pixelOf(s.Tint), 255*n.X*n.Y
	for y := range s.Seen.Dy() {
		for x := range s.Seen.Dx() {
			var sum [4]int
			for _, v := range down[y*n.Y:][:n.Y] {
				for _, u := range across[x*n.X:][:n.X] {
					p := s.sample(u, v.low)
					if v.share != 0 {
						p = p.towards(s.sample(u, v.high), v.share)
					}
					sum = [4]int{sum[0] + int(uint8(p)), sum[1] + int(uint8(p>>8)), sum[2] + int(uint8(p>>16)), sum[3] + int(p>>24)}
				}
			}
			out := img.Pix[img.PixOffset(x, y):]
			for i, total := range sum {
				out[i] = uint8(uint32(total*int(uint8(tint>>(8*i)))) / uint32(whole))
			}
		}
	}
	return img
}

func (s *Stretch) sample(u tap, y int) pixel {
	p, q := s.texel(u.low, y), s.texel(u.high, y)
	if u.share == 0 || p == q {
		return p
	}
	return p.towards(q, u.share)
}

func (s *Stretch) texel(x, y int) pixel {
	p := pixel(binary.LittleEndian.Uint32(s.Source.Pix[s.Source.PixOffset(x, y):]))
	return (p | 255<<24).times(uint8(p >> 24))
}

func (p pixel) towards(q pixel, share uint8) pixel { return p.times(255-share) + q.times(share) }
