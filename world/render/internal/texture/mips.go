// Package texture turns pictures into mip maps.
package texture

import (
	"encoding/binary"
	"math"
	"math/bits"

	"paranode/assets/model"
	"paranode/world/render/internal/kernel"
)

// maxSide is the size that larger pictures are reduced to. More detail than
// this does not show at the sizes that a processor can draw.
const maxSide = 2048

// Mips is a texture at its own size and at each half of that, down to one texel.
type Mips = kernel.Texture

// A level has a border one texel wide that holds what lies past each edge, so
// that filtering needs no special case there.
type level struct {
	texels        []uint32
	width, height int
}

// New builds the mip maps of a texture, whose picture must not be empty.
func New(t model.Texture, name int32) *Mips {
	m := &Mips{Name: name, Mode: modes[t.WrapU] | modes[t.WrapV]<<1, LastLevel: -1}
	if t.Nearest {
		m.Mode |= kernel.Nearest
	}
	l := addLevel(m, t.Image.Rect.Dx(), t.Image.Rect.Dy())
	for y := range l.height {
		row, pix := l.row(y), t.Image.Pix[y*t.Image.Stride:]
		for x := range row {
			row[x] = binary.LittleEndian.Uint32(pix[4*x:])
		}
	}
	for {
		l.fillBorder(t.WrapU, t.WrapV)
		if l.width == 1 && l.height == 1 {
			return m
		}
		half := addLevel(m, (l.width+1)/2, (l.height+1)/2)
		l.halve(&half)
		l = half
	}
}

// modes are for U. Those for V are the next bit up.
var modes = map[model.Wrap]int32{model.Clamp: kernel.ClampU, model.Mirror: kernel.MirrorU}

// addLevel makes room for the next level: among the texels, unless it is too large.
func addLevel(m *Mips, width, height int) level {
	size := (width + 2) * (height + 2)
	if width > maxSide || height > maxSide {
		return level{make([]uint32, size), width, height}
	}
	if m.LastLevel++; m.LastLevel == 0 {
		m.Width, m.Height = int32(width), int32(height)
		m.PerWidth, m.PerHeight = 1/float32(width), 1/float32(height)
		levels := 1 + bits.Len(uint(max(width, height)-1))
		m.Texels = make([]uint32, kernel.LevelStart(m.Width, m.Height, int32(levels)))
	}
	return level{m.Texels[kernel.LevelStart(m.Width, m.Height, m.LastLevel):][:size], width, height}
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

func (l *level) halve(half *level) {
	for y := range half.height {
		upper, lower, row := l.row(2*y), l.row(min(2*y+1, l.height-1)), half.row(y)
		for x := range row {
			left, right := 2*x, min(2*x+1, l.width-1)
			row[x] = average([4]uint32{upper[left], upper[right], lower[left], lower[right]})
		}
	}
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
