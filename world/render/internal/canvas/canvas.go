// Package canvas draws flat things over a picture: rounded plates, lines of text
// and stretched images. It allocates only for glyphs that are new to their font.
package canvas

import (
	"encoding/binary"
	"image"
	"image/color"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
)

// Canvas is a picture, and how much more may be drawn on it. Its coordinates
// start at the picture's top left.
type Canvas struct {
	Image *image.RGBA
	// Area is the pixels that may still be touched. Effort is for making glyphs.
	// When either runs out, what needs it is left out.
	Area, Effort int
}

// pixel is R, G, B and A from the lowest byte, with the colors multiplied by A.
type pixel uint32

func pixelOf(c color.NRGBA) pixel {
	return (pixel(c.R) | pixel(c.G)<<8 | pixel(c.B)<<16 | 255<<24).times(c.A)
}

// lanes are four bytes, each with room to be multiplied.
const lanes = 0x00ff00ff00ff00ff

// scaled multiplies each lane by k/255, rounding.
func scaled(v uint64, k uint8) uint64 {
	v = v&lanes*uint64(k) + 0x0080008000800080
	return (v + v>>8&lanes) >> 8 & lanes
}

func (p pixel) times(k uint8) pixel {
	v := scaled(uint64(p)|uint64(p)<<24, k)
	return pixel(v | v>>24)
}

// over blends p onto the pixel at the start of dst.
func (p pixel) over(dst []byte) {
	binary.LittleEndian.PutUint32(dst, uint32(p+pixel(binary.LittleEndian.Uint32(dst)).times(^uint8(p>>24))))
}

// fill blends p onto a row, two pixels at a time.
func (p pixel) fill(row []byte) {
	if p == 0 {
		return
	}
	pair, rest := uint64(p)|uint64(p)<<32, ^uint8(p>>24)
	for ; rest == 0 && len(row) >= 8; row = row[8:] {
		binary.LittleEndian.PutUint64(row, pair)
	}
	for ; len(row) >= 8; row = row[8:] {
		under := binary.LittleEndian.Uint64(row)
		binary.LittleEndian.PutUint64(row, pair+scaled(under, rest)+scaled(under>>8, rest)<<8)
	}
	if len(row) >= 4 {
		p.over(row)
	}
}

// claim gives the part of a box that is to be drawn, and pays for it.
func (c *Canvas) claim(box, clip image.Rectangle) image.Rectangle {
	box = box.Intersect(clip).Intersect(image.Rectangle{Max: c.Image.Rect.Size()})
	if c.Area -= box.Dx() * box.Dy(); c.Area < 0 {
		return image.Rectangle{}
	}
	return box
}

func (c *Canvas) row(y, from, to int) []byte {
	return c.Image.Pix[y*c.Image.Stride:][4*from : 4*to]
}

// Paste draws a picture with its top left at a corner. Nil draws nothing.
func (c *Canvas) Paste(picture *image.RGBA, corner image.Point) {
	if picture == nil {
		return
	}
	whole := picture.Rect.Sub(picture.Rect.Min).Add(corner)
	box := c.claim(whole, whole)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		src := picture.Pix[(y-corner.Y)*picture.Stride+4*(box.Min.X-corner.X):]
		for dst := c.row(y, box.Min.X, box.Max.X); len(dst) >= 4; dst, src = dst[4:], src[4:] {
			if p := pixel(binary.LittleEndian.Uint32(src)); p>>24 == 255 {
				binary.LittleEndian.PutUint32(dst, uint32(p))
			} else if p != 0 {
				p.over(dst)
			}
		}
	}
}

// Text draws one line from a pen on its baseline.
func (c *Canvas) Text(text string, face typeset.Face, pen fixed.Point26_6, clip image.Rectangle, ink color.NRGBA) {
	var done typeset.Length
	p, reach := pixelOf(ink), typeset.Reach*face.Size
	for _, r := range text {
		x := pen.X + face.Scale(done)
		if (x-reach).Floor() > clip.Max.X || c.Area < 0 {
			return
		}
		g := face.Glyph(r)
		if done += g.Advance; (x + reach).Ceil() < clip.Min.X {
			continue
		}
		if mask, origin := g.Mask(face.Size, x, &c.Effort); mask != nil {
			c.stamp(mask, image.Pt(origin, pen.Y.Round()), clip, p)
		}
	}
}

func (c *Canvas) stamp(mask *image.Alpha, origin image.Point, clip image.Rectangle, p pixel) {
	box := c.claim(mask.Rect.Add(origin), clip)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		dst := c.row(y, box.Min.X, box.Max.X)
		for x, cover := range mask.Pix[mask.PixOffset(box.Min.X-origin.X, y-origin.Y):][:box.Dx()] {
			if cover != 0 {
				p.times(cover).over(dst[4*x:])
			}
		}
	}
}
