package recording

import (
	"bytes"
	"image"
	"math"
	"slices"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"paranode/assets/model"
	"paranode/world"
	"paranode/world/ui"
)

func codeTexture(c *coder, t *model.Texture) *model.Texture {
	shared(c, &t.Image, imagePart, codeImage)
	within(c, "a texture's wrap", model.Repeat, model.Mirror, &t.WrapU, &t.WrapV)
	c.flags(&t.Nearest)
	within(c, "a texture's halvings", 0, 30, &t.Halvings)
	return t
}

// codeImage has each pixel as its difference from the one to its left.
func codeImage(c *coder, img *image.NRGBA) *image.NRGBA {
	const pixel = 4
	size := img.Rect.Size()
	within(c, "a picture's side", 1, maxSide, &size.X, &size.Y)
	if c.reading() {
		img.Rect, img.Stride, img.Pix = image.Rectangle{Max: size}, pixel*size.X, c.take(pixel*size.X*size.Y)
	}
	for y := 0; y < size.Y && c.err == nil; y++ {
		var left [pixel]uint8
		row := img.Pix[y*img.Stride:][:pixel*size.X]
		for i := range row {
			if c.reading() {
				row[i] += left[i%pixel]
			} else {
				c.data = append(c.data, row[i]-left[i%pixel])
			}
			left[i%pixel] = row[i]
		}
	}
	return img
}

// codeSound has each sample as its difference from the last of its channel.
func codeSound(c *coder, s *model.Sound) *model.Sound {
	within(c, "a sound's rate", 1, maxRate, &s.Rate)
	within(c, "a sound's channels", 1, 2, &s.Channels)
	length(c, &s.Samples, maxPart)
	var last [2]int16
	for i := range s.Samples {
		step := s.Samples[i] - last[i%s.Channels]
		if wholes(c, &step); c.reading() {
			s.Samples[i] = last[i%s.Channels] + step
		}
		last[i%s.Channels] = s.Samples[i]
	}
	return s
}

// goFonts are written as their numbers. Any other font is -1, and its file.
var goFonts = [][]byte{goregular.TTF, gomedium.TTF, gobold.TTF, gomono.TTF}

func codeFont(c *coder, font *ui.Font) *ui.Font {
	file := font.File()
	number := slices.IndexFunc(goFonts, func(known []byte) bool { return bytes.Equal(known, file) })
	if within(c, "a font's number", -1, len(goFonts)-1, &number); !c.reading() {
		if number < 0 {
			c.data = append(c.data, file...)
		}
		return font
	}
	if file = c.take(len(c.data)); number >= 0 {
		file = goFonts[number]
	}
	const glyphCache = 1 << 20
	c.spend(glyphCache + int64(len(file)))
	font, err := ui.ParseFont(file)
	c.fail(err)
	return font
}

// codeTile has the bits of each height as their difference from the last one's.
func codeTile(c *coder, t *world.Tile) *world.Tile {
	const mostSamples = (world.MaxCells + 1) * (world.MaxCells + 1)
	within(c, "a tile's place", -maxNumber, maxNumber, &t.X, &t.Z)
	within(c, "a tile's cells", 1, world.MaxCells, &t.Cells)
	var last int32
	list(c, &t.Heights, mostSamples, func(c *coder, height *float32) {
		step := int32(math.Float32bits(*height)) - last
		wholes(c, &step)
		if last += step; c.reading() {
			*height = float32(tame(float64(math.Float32frombits(uint32(last))), world.MaxHeight))
		}
	})
	list(c, &t.Colors, mostSamples, func(c *coder, rgb *[3]uint8) { c.bytes(&rgb[0], &rgb[1], &rgb[2]) })
	shared(c, &t.Texture, texturePart, codeTexture)
	c.doubles(&t.Repeat)
	samples := (t.Cells + 1) * (t.Cells + 1)
	c.require(len(t.Heights) == samples && (len(t.Colors) == 0 || len(t.Colors) == samples), "a tile's samples do not fit its cells")
	if c.reading() && c.err == nil {
		t.Low, t.High = slices.Min(t.Heights), slices.Max(t.Heights)
	}
	return t
}
