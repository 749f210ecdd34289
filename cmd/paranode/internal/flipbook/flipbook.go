// Package flipbook makes a small animated GIF: one palette that is fitted to the
// pictures, and in each frame only the pixels that change.
package flipbook

import (
	"image"
	"image/color"
	"image/gif"
	"io"
	"math"
)

const (
	// MaxPixels bounds all frames together, which are held in memory at a byte each.
	MaxPixels = 1 << 30
	// MaxRate is the frames a second above which browsers slow a GIF down.
	MaxRate = 50
	// unchanged is the palette's transparent entry.
	unchanged = 0
	// slack is the squared distance by which a pixel may be worse than it could be, to
	// be left as it is. That stops shimmer, which is most of a GIF's bytes.
	slack = 48
)

// Book is the frames so far.
type Book struct {
	gif     gif.GIF
	palette color.Palette
	// nearest is by shade, and unchanged until it is first needed.
	nearest []uint8
	shown   *image.Paletted
	// Times are in hundredths of a second.
	period float64
	frames int
}

// New starts a book with the colours of a census, which must have counted a picture.
func New(colors *Census, size image.Point, framesPerSecond int) *Book {
	palette := append(color.Palette{unchanged: color.RGBA{}}, colors.palette(255)...)
	return &Book{
		gif:     gif.GIF{Config: image.Config{ColorModel: palette, Width: size.X, Height: size.Y}},
		palette: palette, nearest: make([]uint8, shades), shown: image.NewPaletted(image.Rectangle{Max: size}, palette), period: 100 / float64(framesPerSecond),
	}
}

func (b *Book) distance(index uint8, pixel []uint8) int {
	c, _ := b.palette[index].(color.RGBA)
	red, green, blue := int(c.R)-int(pixel[0]), int(c.G)-int(pixel[1]), int(c.B)-int(pixel[2])
	return red*red + green*green + blue*blue
}

func (b *Book) match(pixel []uint8) uint8 {
	best := &b.nearest[shadeOf(pixel[0], pixel[1], pixel[2])]
	if *best == unchanged {
		*best = uint8(1 + b.palette[1:].Index(color.RGBA{pixel[0], pixel[1], pixel[2], 255}))
	}
	return *best
}

// Add takes the next picture, which must be of the book's size.
func (b *Book) Add(picture *image.RGBA) {
	frame, changed, width := image.NewPaletted(b.shown.Rect, b.palette), image.Rectangle{}, b.shown.Stride
	for i, was := range b.shown.Pix {
		pixel := picture.Pix[4*i:]
		if index := b.match(pixel); was == unchanged || b.distance(was, pixel) > b.distance(index, pixel)+slack {
			frame.Pix[i], b.shown.Pix[i] = index, index
			changed = changed.Union(image.Rect(i%width, i/width, i%width+1, i/width+1))
		}
	}
	if !changed.Empty() {
		cut, _ := frame.SubImage(changed).(*image.Paletted)
		b.gif.Image, b.gif.Delay, b.gif.Disposal = append(b.gif.Image, cut), append(b.gif.Delay, 0), append(b.gif.Disposal, gif.DisposalNone)
	}
	b.frames++
	delay := &b.gif.Delay[len(b.gif.Delay)-1]
	*delay = min(*delay+int(math.Round(float64(b.frames)*b.period)-math.Round(float64(b.frames-1)*b.period)), math.MaxUint16)
}

// Encode writes a GIF that loops.
func (b *Book) Encode(out io.Writer) error { return gif.EncodeAll(out, &b.gif) }
