package gallery

import (
	"image"
	"slices"

	"paranode/assets/picture"
)

// fit weighs content, and shrinks its pictures to suit the room.
func (c *content) fit(room weight) error {
	const pixelBytes = 4
	if c.weight = c.fixedWeight(); !c.weight.within(room) {
		return shortage{c.weight}
	}
	for _, img := range c.pictures() {
		size, share := img.Rect.Size(), (room.pictures-c.weight.pictures)/pictureShare
		if share < pixelBytes {
			// Pictures take what there is, so only clearly more would end otherwise.
			return shortage{weight{meshes: c.weight.meshes, pictures: room.pictures + room.pictures/pictureShare + pictureShare*pixelBytes}}
		}
		halvings := picture.Halvings(size)
		for small := picture.Halved(size, halvings); pixelBytes*int64(small.X*small.Y) > share; small = picture.Halved(small, 1) {
			halvings, c.blurred = halvings+1, true
		}
		if halvings > 0 {
			*img = *picture.Halve(img, halvings)
		}
		if c.texture != nil {
			c.texture.Halvings += uint8(halvings)
		}
		c.weight.pictures += int64(len(img.Pix))
	}
	return nil
}

// pictures lists each of its own once. Decoders put the placeholder's in place
// of a missing one, and that is shared by the whole process.
func (c *content) pictures() (list []*image.NRGBA) {
	switch {
	case c.texture != nil:
		list = append(list, c.texture.Image)
	case c.scene != nil:
		list = c.scene.Images()
	case c.model != nil:
		list = c.model.Images()
	}
	return slices.DeleteFunc(list, func(img *image.NRGBA) bool { return img == placeholderTexture().Image })
}

// fixedWeight is that of all but the pictures, which can be shrunk.
func (c *content) fixedWeight() (w weight) {
	switch {
	case c.model != nil:
		w.meshes = int64(c.model.Bytes())
	case c.scene != nil:
		w.meshes = c.scene.Bytes()
	case c.collider != nil:
		w.meshes = c.collider.Bytes()
	case c.heights != nil:
		w.pictures = int64(len(c.heights.Pix))
	case c.font != nil:
		w.pictures = int64(len(c.font))
	case c.sound != nil:
		w.sounds = 2 * int64(cap(c.sound.Samples))
	}
	return w
}
