package paint

import (
	"encoding/base64"
	"fmt"
	"image"
	"slices"
	"strings"

	"paranode/assets/internal/intake"
	"paranode/assets/model"
	"paranode/assets/picture"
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
	return l.load(g, warnings, func([]string) bool { return files != nil })
}

// LoadBuilt is Load for a scene that a script waits for. It leaves alone the
// ImageTextures that name files, and counts the pixels that it decodes for the rest.
func LoadBuilt(g *graph.Graph, warnings *limit.Warnings) (_ Pictures, pixels int, err error) {
	l := loader{files: graph.NewFiles(nil), done: map[string]decoded{}, pixels: &limit.Budget{Limit: limit.BuiltPixels, Of: "pixels in data: URIs"}}
	pictures := l.load(g, warnings, func(urls []string) bool {
		_, embedded := payloadOf(urls[0])
		return l.err == nil && (embedded || len(graph.Candidates(urls)) == 0)
	})
	return pictures, l.pixels.Used, l.err
}

func (l *loader) load(g *graph.Graph, warnings *limit.Warnings, wanted func(urls []string) bool) Pictures {
	pictures, missing := Pictures{}, NewPicture(placeholder())
	for _, n := range g.Nodes {
		var p *Picture
		var err error
		switch {
		case n.Is("PixelTexture"):
			p, err = FromPixels(n.Numbers("image"))
		case n.Is("ImageTexture") && len(n.Strings("url")) > 0 && wanted(n.Strings("url")):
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
	// pixels, unless nil, bounds those that are decoded, and err says that they ran out.
	pixels *limit.Budget
	err    error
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
	if d, ok := l.done[urls[0]]; ok && graph.Scheme(urls[0]) == "data" {
		return d.picture, d.err
	}
	if payload, ok := payloadOf(urls[0]); ok {
		data, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(payload), "")) // what is there may do
		err = use(urls[0], "", data)
	} else {
		err = l.files.First(urls, use)
	}
	return p, err
}

// payloadOf gives the base64 of a data: URI.
func payloadOf(url string) (payload string, ok bool) {
	_, payload, ok = strings.Cut(url, ";base64,")
	return payload, ok && graph.Scheme(url) == "data"
}

func (l *loader) decode(file string, data []byte) (*Picture, error) {
	if l.pixels != nil {
		size, err := picture.Size(data)
		if err != nil {
			return nil, err
		}
		if l.err = l.pixels.Spend(size.X * size.Y); l.err != nil {
			return nil, l.err
		}
	}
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
