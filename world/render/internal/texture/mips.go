// Package texture turns pictures into mip maps and samples them along rows of
// the screen. A texel is a uint32 of sRGB red, green, blue and alpha, from the
// lowest byte up.
package texture

import (
	"encoding/binary"
	"math"

	"paranode/assets/model"
)

// maxSide is the size that larger pictures are reduced to. More detail than
// this does not show at the sizes that a processor can draw.
const maxSide = 2048

// Mips is a texture at its own size and at each half of that, down to one texel.
type Mips struct {
	levels       []level
	wrapU, wrapV model.Wrap
	nearest      bool
}

// A level has a border one texel wide that holds what lies past each edge, so
// that filtering needs no special case there.
type level struct {
	texels        []uint32
	width, height int
}

// New builds the mip maps of a texture, whose picture must not be empty.
func New(t model.Texture) *Mips {
	m := &Mips{wrapU: t.WrapU, wrapV: t.WrapV, nearest: t.Nearest}
	l := newLevel(t.Image.Rect.Dx(), t.Image.Rect.Dy())
	for y := range l.height {
		row, pix := l.row(y), t.Image.Pix[y*t.Image.Stride:]
		for x := range row {
			row[x] = binary.LittleEndian.Uint32(pix[4*x:])
		}
	}
	for {
		if l.width <= maxSide && l.height <= maxSide {
			l.fillBorder(t.WrapU, t.WrapV)
			m.levels = append(m.levels, l)
		}
		if l.width == 1 && l.height == 1 {
			return m
		}
		l = l.halve()
	}
}

func newLevel(width, height int) level {
	return level{make([]uint32, (width+2)*(height+2)), width, height}
}

func (l *level) row(y int) []uint32 { return l.texels[(y+1)*(l.width+2)+1:][:l.width] }

func (l *level) fillBorder(wrapU, wrapV model.Wrap) {
	stride := l.width + 2
	for y := 1; y <= l.height; y++ {
		row := l.texels[y*stride:][:stride]
		before, after := beyond(wrapU, l.width)
		row[0], row[l.width+1] = row[before], row[after]
	}
	before, after := beyond(wrapV, l.height)
	copy(l.texels[:stride], l.texels[before*stride:])
	copy(l.texels[(l.height+1)*stride:], l.texels[after*stride:])
}

// beyond says which of the texels 1 to size show just before and just after them.
func beyond(wrap model.Wrap, size int) (before, after int) {
	if wrap == model.Repeat {
		return size, 1
	}
	return 1, size
}

func (l *level) halve() level {
	half := newLevel((l.width+1)/2, (l.height+1)/2)
	for y := range half.height {
		upper, lower, row := l.row(2*y), l.row(min(2*y+1, l.height-1)), half.row(y)
		for x := range row {
			left, right := 2*x, min(2*x+1, l.width-1)
			row[x] = average([4]uint32{upper[left], upper[right], lower[left], lower[right]})
		}
	}
	return half
}

// average mixes squares, which is close to mixing light, and weighs by alpha
// so that the colour of what is cut out does not seep into what is left.
func average(texels [4]uint32) uint32 {
	var red, green, blue, weight uint32
	for _, t := range texels {
		r, g, b, w := t&0xff, t>>8&0xff, t>>16&0xff, t>>24+1
		red, green, blue, weight = red+w*r*r, green+w*g*g, blue+w*b*b, weight+w
	}
	scale := 1 / float64(weight)
	root := func(sum uint32) uint32 { return uint32(math.Sqrt(float64(sum)*scale) + 0.5) }
	return root(red) | root(green)<<8 | root(blue)<<16 | (weight-2)/4<<24
}
