package intake

import (
	"crypto/sha256"
	"image"

	"paranode/assets/picture"
)

// Album decodes one model's pictures, and bounds the work and what is kept. The
// zero Album is empty.
type Album struct {
	decoded, kept int // pixels
	// known goes by content, since a model may spell one file in many ways.
	known map[[sha256.Size]byte]*image.NRGBA
}

// Decode gives a picture, halved to the size that a world shows.
func (a *Album) Decode(data []byte) (*image.NRGBA, error) {
	id := sha256.Sum256(data)
	if img := a.known[id]; img != nil {
		return img, nil
	}
	size, err := picture.Size(data)
	if err != nil {
		return nil, err
	}
	if size.X*size.Y > maxDecodedPixels-a.decoded {
		return nil, OverLimit(maxDecodedPixels, "texture pixels before halving")
	}
	halvings := picture.Halvings(size)
	if err := a.keep(picture.Halved(size, halvings)); err != nil {
		return nil, err
	}
	a.decoded += size.X * size.Y
	img, err := picture.Decode(data)
	if err != nil {
		return nil, err
	}
	if a.known == nil {
		a.known = map[[sha256.Size]byte]*image.NRGBA{}
	}
	a.known[id] = picture.Halve(img, halvings)
	return a.known[id], nil
}

func (a *Album) keep(size image.Point) error {
	if size.X*size.Y > maxTexturePixels-a.kept {
		return OverLimit(maxTexturePixels, "texture pixels")
	}
	a.kept += size.X * size.Y
	return nil
}
