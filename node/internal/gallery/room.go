package gallery

import (
	"fmt"
	"image"
	"runtime"
	"runtime/metrics"

	"paranode/assets/model"
)

var (
	errNoRoom = fmt.Errorf("the world is over its limit of %d MiB of meshes or %d MiB of pictures: use fewer or smaller ones",
		maxMeshBytes>>20, maxPictureBytes>>20)
	errBlurred = fmt.Errorf("%w: a picture is shown at a lower resolution to keep the world's within %d MiB: use fewer or smaller ones",
		ErrWarning, maxPictureBytes>>20)
)

// weight is decoded memory, in bytes.
type weight struct{ meshes, pictures int64 }

// fit makes room for content in place of what weighs old, by shrinking its
// pictures if need be. No other goroutine may have seen the content yet.
func (g *Gallery) fit(c content, old weight) (content, error) {
	room := weight{g.room.meshes + old.meshes, g.room.pictures + old.pictures}
	if c.weight.meshes = meshBytes(c.model); c.weight.meshes > room.meshes {
		return content{}, errNoRoom
	}
	for _, img := range c.pictures() {
		factor, left := 1, room.pictures-c.weight.pictures
		longest := max(img.Rect.Dx(), img.Rect.Dy())
		for longest > factor*maxPictureSide {
			factor *= 2
		}
		for ; pictureBytes(img, factor) > left/pictureShare; factor *= 2 {
			if factor >= longest {
				return content{}, errNoRoom
			}
			c.blurred = true
		}
		if factor > 1 {
			*img = *shrink(img, factor)
		}
		c.weight.pictures += int64(len(img.Pix))
	}
	g.room = weight{room.meshes - c.weight.meshes, room.pictures - c.weight.pictures}
	return c, nil
}

// pictures lists each picture once.
func (c content) pictures() (list []*image.NRGBA) {
	if c.texture != nil {
		return []*image.NRGBA{c.texture.Image}
	}
	listed := map[*image.NRGBA]bool{}
	for _, part := range c.model.Parts {
		if t := part.Material.Texture; t != nil && !listed[t.Image] {
			listed[t.Image] = true
			list = append(list, t.Image)
		}
	}
	return list
}

func meshBytes(m *model.Model) (bytes int64) {
	if m == nil {
		return 0
	}
	counted := map[any]bool{}
	for _, part := range m.Parts {
		mesh := part.Mesh
		bytes += partBytes + 12*once(counted, mesh.Positions) + 12*once(counted, mesh.Normals) +
			8*once(counted, mesh.UVs) + 16*once(counted, mesh.Colors) + 4*once(counted, mesh.Indices)
	}
	return bytes
}

// once is the room in a list that has not been counted: meshes share vertices.
func once[T any](counted map[any]bool, list []T) int64 {
	if len(list) == 0 || counted[&list[0]] {
		return 0
	}
	counted[&list[0]] = true
	return int64(cap(list))
}

// allocated is how many bytes the process has allocated since it started.
func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// collectSince frees a large asset's garbage. Left alone, the collector would
// take that peak for the norm, and let the heap grow to twice as much.
func collectSince(before uint64) {
	if allocated()-before > collectBytes {
		runtime.GC()
	}
}
