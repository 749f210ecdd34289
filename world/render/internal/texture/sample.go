package texture

import (
	"math"

	"paranode/assets/model"
	"paranode/world/render/internal/raster"
)

const (
	// stretch is how many pixels of a row share one choice of level.
	stretch = 8
	// anisotropy is how many texels a pixel may span, squared, in the direction
	// in which a slanted surface is foreshortened. It trades blur for sparkle.
	anisotropy = 3

	// Texture coordinates are fixed-point with this many bits of fraction.
	fractionBits = 24
	fractionMask = 1<<fractionBits - 1
)

// levelDither spreads the step from one level to the next over four rows,
// which hides it as blending two levels would, at half the reads.
var levelDither = [4]float64{0.125, 0.625, 0.375, 0.875}

// Mapping gives the texture coordinates (U/W, V/W) at each pixel.
type Mapping struct{ U, V, W raster.Plane }

// Sample fills run with the filtered texels seen from (x, y) rightwards.
func (m *Mips) Sample(run []uint32, x, y int, mapping *Mapping) {
	for len(run) > 0 {
		n := min(len(run), stretch)
		u, v, w := mapping.U.At(x, y), mapping.V.At(x, y), mapping.W.At(x, y)
		index, magnified := m.level(mapping, u, v, w, levelDither[y&3])
		l, nearest := &m.levels[index], m.nearest && magnified
		for i := range run[:n] {
			scale := (1 << fractionBits) / w
			s, t := wrap(int64(u*scale), m.wrapU), wrap(int64(v*scale), m.wrapV)
			// In 256ths of a texel, from the centre of the border's first.
			s, t = s*int64(l.width)>>(fractionBits-8)+128, t*int64(l.height)>>(fractionBits-8)+128
			if nearest {
				s, t = (s+128)&^0xff, (t+128)&^0xff
				run[i] = l.texels[int(t>>8)*(l.width+2)+int(s>>8)]
			} else {
				upper := int(t>>8)*(l.width+2) + int(s>>8)
				lower, across := upper+l.width+2, uint64(s&0xff)
				run[i] = pack(mix(
					mix(spread(l.texels[upper]), spread(l.texels[upper+1]), across),
					mix(spread(l.texels[lower]), spread(l.texels[lower+1]), across), uint64(t&0xff)))
			}
			u, v, w = u+mapping.U.DX, v+mapping.V.DX, w+mapping.W.DX
		}
		run, x = run[n:], x+n
	}
}

// level picks the mip map whose texels are about the size of a pixel.
func (m *Mips) level(mapping *Mapping, u, v, w, dither float64) (index int, magnified bool) {
	z := 1 / w
	u, v = u*z, v*z
	width, height := z*float64(m.levels[0].width), z*float64(m.levels[0].height)
	ux, vx := (mapping.U.DX-u*mapping.W.DX)*width, (mapping.V.DX-v*mapping.W.DX)*height
	uy, vy := (mapping.U.DY-u*mapping.W.DY)*width, (mapping.V.DY-v*mapping.W.DY)*height
	along, down := ux*ux+vx*vx, uy*uy+vy*vy
	area := max(min(along, down), max(along, down)/anisotropy)
	if !(area > 1) {
		return 0, true
	}
	// A float's bits are its logarithm, near enough.
	log2 := float64(int64(math.Float64bits(area)))/(1<<52) - 1023
	return min(int(log2/2+dither), len(m.levels)-1), false
}

// wrap brings any coordinate into the texture.
func wrap(c int64, mode model.Wrap) int64 {
	switch {
	case mode == model.Repeat:
	case mode == model.Clamp:
		return min(max(c, 0), fractionMask)
	case c&(1<<fractionBits) != 0:
		c = ^c
	}
	return c & fractionMask
}

// Mix blends two texels: a at weight 0, b at 256.
func Mix(a, b uint32, weight int) uint32 { return pack(mix(spread(a), spread(b), uint64(weight))) }

// spread gives each channel 16 bits, so one multiplication scales all four.
func spread(texel uint32) uint64 { return (uint64(texel) | uint64(texel)<<24) & lanes }

func mix(a, b, weight uint64) uint64 { return (a<<8 + (b-a)*weight) >> 8 & lanes }

func pack(channels uint64) uint32 { return uint32(channels | channels>>24) }

const lanes = 0x00ff00ff00ff00ff
