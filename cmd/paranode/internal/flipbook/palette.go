package flipbook

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// Colours are counted and looked up at 6 bits a channel.
const shades = 1 << 18

func shadeOf(r, g, b uint8) int { return int(r>>2)<<12 | int(g>>2)<<6 | int(b>>2) }

// Census counts the colours of some pictures. Its zero value has seen none.
type Census struct{ tallies []tally }

// tally is the sums of the channels of a number of pixels.
type tally struct {
	sum    [3]float64
	pixels float64
}

func (t tally) mean(channel int) float64 { return t.sum[channel] / t.pixels }

func (t *tally) add(other tally) {
	t.pixels += other.pixels
	for channel, sum := range other.sum {
		t.sum[channel] += sum
	}
}

// Count adds a picture.
func (c *Census) Count(picture *image.RGBA) {
	if c.tallies == nil {
		c.tallies = make([]tally, shades)
	}
	for p := range slices.Chunk(picture.Pix, 4) {
		c.tallies[shadeOf(p[0], p[1], p[2])].add(tally{[3]float64{float64(p[0]), float64(p[1]), float64(p[2])}, 1})
	}
}

// box is some colours, and the channel in which their mean misses them by most.
type box struct {
	tallies []tally
	total   tally
	channel int
	miss    float64
}

func newBox(tallies []tally) box {
	b := box{tallies: tallies}
	for _, t := range tallies {
		b.total.add(t)
	}
	for channel := 0; channel < 3 && len(tallies) > 1; channel++ {
		miss := 0.0
		for _, t := range tallies {
			off := t.mean(channel) - b.total.mean(channel)
			miss += off * off * t.pixels
		}
		if miss > b.miss {
			b.channel, b.miss = channel, miss
		}
	}
	return b
}

// palette cuts the box that is worst served in two at its mean, until there are enough.
func (c *Census) palette(colors int) (palette color.Palette) {
	boxes := []box{newBox(slices.DeleteFunc(slices.Clone(c.tallies), func(t tally) bool { return t.pixels == 0 }))}
	for len(boxes) < colors {
		slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Compare(b.miss, a.miss) })
		worst := boxes[0]
		if worst.miss == 0 {
			break
		}
		slices.SortFunc(worst.tallies, func(a, b tally) int { return cmp.Compare(a.mean(worst.channel), b.mean(worst.channel)) })
		cut := max(1, slices.IndexFunc(worst.tallies, func(t tally) bool { return t.mean(worst.channel) > worst.total.mean(worst.channel) }))
		boxes[0] = newBox(worst.tallies[:cut])
		boxes = append(boxes, newBox(worst.tallies[cut:]))
	}
	for _, b := range boxes {
		palette = append(palette, color.RGBA{uint8(b.total.mean(0) + 0.5), uint8(b.total.mean(1) + 0.5), uint8(b.total.mean(2) + 0.5), 255})
	}
	return palette
}
