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

func (w weight) plus(v weight) weight  { return weight{w.meshes + v.meshes, w.pictures + v.pictures} }
func (w weight) minus(v weight) weight { return weight{w.meshes - v.meshes, w.pictures - v.pictures} }
func (w weight) within(v weight) bool  { return w.meshes <= v.meshes && w.pictures <= v.pictures }

// install makes an asset show content that no other goroutine has seen yet. It
// frees unused assets, and shrinks pictures only if that is not enough.
func (g *Gallery) install(a *Asset, c *content) error {
	for {
		g.mu.Lock()
		room := g.roomFor(a)
		g.mu.Unlock()
		// Shrinking is too slow for the lock, so the room may be gone by its end.
		if err := c.fit(room); err != nil {
			return err
		}
		if g.show(a, c) {
			return nil
		}
	}
}

// roomFor is the most that an asset could weigh. It needs g.mu.
func (g *Gallery) roomFor(a *Asset) weight {
	room := g.budget.minus(g.used).plus(g.spare)
	if a.unused == nil {
		room = room.plus(a.content().weight)
	}
	return room
}

// show swaps content in, unless it reports that there is no room.
func (g *Gallery) show(a *Asset, c *content) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if a.ctx.Err() != nil {
		return true
	}
	if !c.weight.within(g.roomFor(a)) {
		return false
	}
	growth := c.weight.minus(a.content().weight)
	g.used = g.used.plus(growth)
	if a.unused != nil {
		g.spare = g.spare.plus(growth)
	}
	a.shown.Store(c)
	g.version.Add(1)
	for e := g.unused.Front(); e != nil && !g.used.within(g.budget); {
		other := assetOf(e)
		e = e.Next()
		over, w := g.used.minus(g.budget), other.content().weight
		if other != a && (over.meshes > 0 && w.meshes > 0 || over.pictures > 0 && w.pictures > 0) {
			g.free(other)
		}
	}
	return true
}

// fit weighs content, and shrinks its pictures to suit the room.
func (c *content) fit(room weight) error {
	c.weight = weight{meshes: meshBytes(c.model)}
	if c.collider != nil {
		c.weight.meshes += c.collider.Bytes()
	}
	if c.heights != nil {
		c.weight.pictures += int64(len(c.heights.Pix))
	}
	if !c.weight.within(room) {
		return errNoRoom
	}
	for _, img := range c.pictures() {
		factor, left := 1, room.pictures-c.weight.pictures
		longest := max(img.Rect.Dx(), img.Rect.Dy())
		for longest > factor*maxPictureSide {
			factor *= 2
		}
		for ; pictureBytes(img, factor) > left/pictureShare; factor *= 2 {
			if factor >= longest {
				return errNoRoom
			}
			c.blurred = true
		}
		if factor > 1 {
			*img = *shrink(img, factor)
		}
		c.weight.pictures += int64(len(img.Pix))
	}
	return nil
}

// pictures lists each picture once.
func (c *content) pictures() (list []*image.NRGBA) {
	if c.texture != nil {
		return []*image.NRGBA{c.texture.Image}
	}
	if c.model == nil {
		return nil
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
