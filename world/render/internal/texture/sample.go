package texture

import (
	"math"

	"paranode/assets/model"
	"paranode/world/render/internal/raster"
)

const (
	// stretch is how many pixels of a row share one choice of level. Perspective
	// is exact at both its ends, and straight between them.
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
	u, v, w := mapping.U.At(x, y), mapping.V.At(x, y), mapping.W.At(x, y)
	for len(run) > 0 {
		n := min(len(run), stretch)
		steps := float64(n - 1)
		first, last := 1/w, 1/(w+steps*mapping.W.DX)
		s, t := u*first, v*first
		index, magnified := m.level(mapping, s, t, first, levelDither[y&3])
		perStep := (1 << fractionBits) / max(steps, 1)
		c := cursor{
			s: int64(s * (1 << fractionBits)), ds: int64(((u+steps*mapping.U.DX)*last - s) * perStep),
			t: int64(t * (1 << fractionBits)), dt: int64(((v+steps*mapping.V.DX)*last - t) * perStep),
		}
		if nearest := m.nearest && magnified; nearest || m.wrapU != model.Repeat || m.wrapV != model.Repeat {
			m.levels[index].read(run[:n], c, m.wrapU, m.wrapV, nearest)
		} else {
			m.levels[index].readRepeating(run[:n], c)
		}
		u, v, w = u+stretch*mapping.U.DX, v+stretch*mapping.V.DX, w+stretch*mapping.W.DX
		run = run[n:]
	}
}

// A cursor is a texture coordinate and its step from pixel to pixel.
type cursor struct{ s, t, ds, dt int64 }

func (l *level) read(run []uint32, c cursor, wrapU, wrapV model.Wrap, nearest bool) {
	texels, width, height := l.texels, int64(l.width), int64(l.height)
	for i := range run {
		// In 256ths of a texel, from the centre of the border's first.
		s := wrap(c.s, wrapU)*width>>(fractionBits-8) + 128
		t := wrap(c.t, wrapV)*height>>(fractionBits-8) + 128
		c.s, c.t = c.s+c.ds, c.t+c.dt
		if nearest {
			run[i] = texels[(t+128)>>8*(width+2)+(s+128)>>8]
			continue
		}
		upper := t>>8*(width+2) + s>>8
		lower, across := upper+width+2, uint64(s&0xff)
		run[i] = pack(mix(
			mix(spread(texels[upper]), spread(texels[upper+1]), across),
			mix(spread(texels[lower]), spread(texels[lower+1]), across), uint64(t&0xff)))
	}
}

// readRepeating is read for the usual case, and the ground's, with no branches.
func (l *level) readRepeating(run []uint32, c cursor) {
	texels, width, height := l.texels, int64(l.width), int64(l.height)
	for i := range run {
		s, t := c.s&fractionMask*width>>(fractionBits-8)+128, c.t&fractionMask*height>>(fractionBits-8)+128
		c.s, c.t = c.s+c.ds, c.t+c.dt
		at := t>>8*(width+2) + s>>8
		upper, lower, across := texels[at:at+2], texels[at+width+2:at+width+4], uint64(s&0xff)
		run[i] = pack(mix(mix(spread(upper[0]), spread(upper[1]), across), mix(spread(lower[0]), spread(lower[1]), across), uint64(t&0xff)))
	}
}

// level picks the mip map whose texels are about the size of a pixel.
func (m *Mips) level(mapping *Mapping, u, v, z, dither float64) (index int, magnified bool) {
	width, height := z*float64(m.levels[0].width), z*float64(m.levels[0].height)
	ux, vx := (mapping.U.DX-u*mapping.W.DX)*width, (mapping.V.DX-v*mapping.W.DX)*height
	uy, vy := (mapping.U.DY-u*mapping.W.DY)*width, (mapping.V.DY-v*mapping.W.DY)*height
	along, down := ux*ux+vx*vx, uy*uy+vy*vy
	area, longer := along, down
	if area > longer {
		area, longer = longer, area
	}
	if longer > area*anisotropy {
		area = longer * (1.0 / anisotropy)
	}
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
