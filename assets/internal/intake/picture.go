package intake

import (
	"image"
	"image/color"

	"paranode/assets/model"
	"paranode/assets/picture"
)

const (
	// alphaMargin is how near an alpha must be to 0 or 255 to count as that.
	alphaMargin = 16
	// strayShare is the ratio of solid pixels to translucent ones beyond which
	// these are taken for an accident, not worth giving up the depth buffer for.
	strayShare = 100
)

// Picture is a texture's image and what its alpha is for. The nil Picture is one
// that failed, and shows the placeholder.
type Picture struct {
	image                     *image.NRGBA
	clear, translucent, solid int
	textures                  map[model.Wrap]*model.Texture
}

func newPicture(img *image.NRGBA) *Picture {
	p := &Picture{image: img, textures: map[model.Wrap]*model.Texture{}}
	for i := 3; i < len(img.Pix); i += 4 {
		switch alpha := img.Pix[i]; {
		case alpha < alphaMargin:
			p.clear++
		case alpha > 255-alphaMargin:
			p.solid++
		default:
			p.translucent++
		}
	}
	return p
}

// Picture reads an image as Read does, once however often it is asked for. If it
// cannot, it warns and returns nil.
func (f *Files) Picture(references ...string) *Picture {
	p, tried := f.pictures[references[0]]
	if !tried {
		var err error
		if p, err = f.decode(references); err != nil {
			f.notes.Warn("the texture %.200q is left out: %v", references[0], err)
		}
		f.pictures[references[0]] = p
	}
	return p
}

func (f *Files) decode(references []string) (*Picture, error) {
	data, err := f.Read(references...)
	if err != nil {
		return nil, err
	}
	img, err := f.album.Decode(data)
	if err != nil {
		return nil, err
	}
	for _, warning := range picture.Warnings(data) {
		f.notes.Warn("the texture %.200q: %s", references[0], warning)
	}
	if f.byImage[img] == nil {
		f.byImage[img] = newPicture(img)
	}
	return f.byImage[img], nil
}

// Masked gives base, or white if that is nil, the alpha of mask. A mask with no
// alpha of its own gives its brightness.
func (f *Files) Masked(base, mask *Picture) *Picture {
	if base == mask {
		return base
	}
	if p, ok := f.masked[[2]*Picture{base, mask}]; ok {
		return p
	}
	size := mask.image.Rect.Size()
	if base != nil {
		size = image.Pt(max(size.X, base.image.Rect.Dx()), max(size.Y, base.image.Rect.Dy()))
	}
	if err := f.album.keep(size); err != nil {
		f.notes.Warn("an opacity map is left out: %v", err)
		return base
	}
	img := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			c, m := base.at(x, y, size), mask.at(x, y, size)
			if c.A = m.A; mask.clear+mask.translucent == 0 {
				c.A = uint8((int(m.R) + int(m.G) + int(m.B)) / 3)
			}
			img.SetNRGBA(x, y, c)
		}
	}
	p := newPicture(img)
	f.masked[[2]*Picture{base, mask}] = p
	return p
}

// at is a pixel of the picture stretched to a size.
func (p *Picture) at(x, y int, size image.Point) color.NRGBA {
	if p == nil {
		return color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	}
	return p.image.NRGBAAt(x*p.image.Rect.Dx()/size.X, y*p.image.Rect.Dy()/size.Y)
}

// Texture is the picture as a texture, shared by all who ask.
func (p *Picture) Texture(wrap model.Wrap) *model.Texture {
	if p == nil {
		return model.Placeholder().Parts[0].Material.Texture
	}
	if p.textures[wrap] == nil {
		p.textures[wrap] = &model.Texture{Image: p.image, WrapU: wrap, WrapV: wrap}
	}
	return p.textures[wrap]
}

// Cover makes the picture a material's texture. These formats do not say how
// alpha is meant, so a picture that is translucent only at edges is cut out.
func (p *Picture) Cover(m *model.Material, wrap model.Wrap) {
	m.Texture = p.Texture(wrap)
	// Maya writes black for a colour that a texture replaces.
	if p == nil || [3]float32(m.Color[:3]) == [3]float32{} {
		copy(m.Color[:], []float32{1, 1, 1})
	}
	switch {
	case p == nil || m.Blend || p.clear+p.translucent == 0:
	case p.translucent <= min(p.solid, p.clear) || p.translucent < p.solid/strayShare:
		m.AlphaCutoff = 0.5
	default:
		m.Blend = true
	}
}
