package paint

import (
	"encoding/base64"
	"fmt"
	"image"
	"slices"
	"strings"

	"paranode/assets/internal/intake"
	"paranode/assets/model"
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/limit"
)

// Picture is a texture's pixels, and what a material must know of them.
type Picture struct {
	Image *image.NRGBA
	// File is the reference that it was opened by. Embedded says that it is in
	// the scene's own text.
	File     string
	Embedded bool
	// A coloured one replaces a material's colour, where a grey one shades it.
	coloured bool
	// holed has pixels that are quite clear, and hazy some that are partly so.
	holed, hazy bool
}

// NewPicture looks at every pixel.
func NewPicture(img *image.NRGBA) *Picture {
	p := &Picture{Image: img}
	for pixel := range slices.Chunk(img.Pix, 4) {
		p.coloured = p.coloured || pixel[0] != pixel[1] || pixel[0] != pixel[2]
		p.holed = p.holed || pixel[3] == 0
		p.hazy = p.hazy || pixel[3] != 0 && pixel[3] != 0xff
	}
	return p
}

// Pictures gives each texture node's by its ID.
type Pictures map[int]*Picture

// Load decodes the PixelTextures of a graph, and its ImageTextures unless files
// is nil. What it cannot have it warns of, and shows as the placeholder.
func Load(g *graph.Graph, files *graph.Files, warnings *limit.Warnings) Pictures {
	l := loader{files: files, done: map[string]decoded{}}
	pictures, missing := Pictures{}, NewPicture(placeholder())
	for _, n := range g.Nodes {
		var p *Picture
		var err error
		switch {
		case n.Is("PixelTexture"):
			p, err = FromPixels(n.Numbers("image"))
		case n.Is("ImageTexture") && files != nil && len(n.Strings("url")) > 0:
			p, err = l.first(n.Strings("url"))
		}
		if err != nil {
			warnings.Add("a texture is left out: %v", err)
			p = missing
		}
		if p != nil {
			pictures[n.ID] = p
		}
	}
	return pictures
}

func placeholder() *image.NRGBA { return model.Placeholder().Parts[0].Material.Texture.Image }

type loader struct {
	files *graph.Files
	done  map[string]decoded
	album intake.Album
}

type decoded struct {
	picture *Picture
	err     error
}

func (l *loader) first(urls []string) (p *Picture, err error) {
	use := func(file, _ string, data []byte) error {
		d, ok := l.done[file]
		if !ok {
			d.picture, d.err = l.decode(file, data)
			l.done[file] = d
		}
		p = d.picture
		return d.err
	}
	if _, payload, ok := strings.Cut(urls[0], ";base64,"); ok && graph.Scheme(urls[0]) == "data" {
		data, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(payload), "")) // what is there may do
		err = use(urls[0], "", data)
	} else {
		err = l.files.First(urls, use)
	}
	return p, err
}

func (l *loader) decode(file string, data []byte) (*Picture, error) {
	img, err := l.album.Decode(data)
	if err != nil {
		return nil, err
	}
	p := NewPicture(img)
	p.File, p.Embedded = file, graph.Scheme(file) == "data"
	return p, nil
}

// FromPixels reads an SFImage: width, height, components, and the pixels from
// the bottom row up. It gives nil for an empty one.
func FromPixels(numbers []float64) (*Picture, error) {
	if len(numbers) < 3 || numbers[0] < 1 || numbers[1] < 1 {
		return nil, nil
	}
	pixels, components := numbers[3:], int(numbers[2])
	if numbers[0]*numbers[1] > float64(len(pixels)) || components < 1 || components > 4 {
		return nil, fmt.Errorf("a PixelTexture of %gx%g with %g components has %d pixels", numbers[0], numbers[1], numbers[2], len(pixels))
	}
	width, height := int(numbers[0]), int(numbers[1])
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, number := range pixels[:width*height] {
		v, alpha := int64(number), uint8(0xff)
		if components%2 == 0 {
			v, alpha = v>>8, uint8(v)
		}
		if components <= 2 {
			v = v & 0xff * 0x010101
		}
		copy(img.Pix[img.PixOffset(i%width, height-1-i/width):], []uint8{uint8(v >> 16), uint8(v >> 8), uint8(v), alpha})
	}
	p := NewPicture(img)
	p.coloured = components > 2
	return p, nil
}

// Pixels undoes FromPixels.
func (p *Picture) Pixels() []float64 {
	size, components := p.Image.Rect.Size(), 1
	if p.coloured {
		components += 2
	}
	if p.holed || p.hazy {
		components++
	}
	numbers := []float64{float64(size.X), float64(size.Y), float64(components)}
	for i := range size.X * size.Y {
		c := p.Image.NRGBAAt(i%size.X, size.Y-1-i/size.X)
		v := int64(c.B)
		if p.coloured {
			v |= int64(c.R)<<16 | int64(c.G)<<8
		}
		if components%2 == 0 {
			v = v<<8 | int64(c.A)
		}
		numbers = append(numbers, float64(v))
	}
	return numbers
}
