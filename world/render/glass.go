package render

import (
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

// glass holds the transparent pixels of a tile. Each pixel's are sorted by
// themselves, so that models which overlap themselves or cut through each other
// come out right, as no order of triangles would have them.
type glass struct {
	// farthest is the first pane of each pixel's list, or zero. No pane has that index.
	farthest [len(raster.Tile{}.IDs)]int32
	panes    []pane
}

// A pane is one layer of one pixel.
type pane struct {
	depth  float32
	color  uint32
	nearer int32
	// solid is its film's, or glowing.
	solid int32
}

const glowing = -1

// glaze lays what is transparent over the tile's colours.
func (w *worker) glaze() {
	g := &w.glass
	g.panes = append(g.panes[:0], pane{})
	w.shader.Air.Opaque = 0
	w.fill(&w.r.glass, (*glazier)(w))
	for offset, i := range g.farthest[:w.tile.Rect.Dy()*raster.Stride] {
		if i != 0 {
			w.colors[offset], g.farthest[offset] = g.over(w.colors[offset], i), 0
		}
	}
}

// over blends a list of panes over a colour, from back to front.
func (g *glass) over(color uint32, i int32) uint32 {
	for i != 0 {
		p := &g.panes[i]
		weight := p.color>>24 + p.color>>31
		switch i = p.nearer; {
		case p.solid == glowing:
			color = add(color, kernel.Mix(0, p.color, weight))
		case p.solid == 0 || g.panes[i].solid != p.solid:
			color = kernel.Mix(color, p.color, weight)
		}
	}
	return color | 0xff000000
}

// add sums two colours, each channel up to 255.
func add(a, b uint32) uint32 {
	const even, carries = 0x00ff00ff, 0x01000100
	channels := func(a, b uint32) uint32 {
		sum := a&even + b&even
		return (sum | (sum&carries - sum&carries>>8)) & even
	}
	return channels(a, b) | channels(a>>8, b>>8)<<8
}

// A glazier shades transparent pixels and keeps them.
type glazier worker

// Sift implements raster.Sifter.
func (z *glazier) Sift(_ *raster.Tile, f *raster.Fragments) {
	w, k, g := (*worker)(z), &z.shader, &z.glass
	if len(g.panes)+f.Count > maxPanes {
		return
	}
	w.take(f)
	w.shade(f.Count, w.tile.Rect.Min.Y, w.tile.Rect.Max.Y, true)
	for i, color := range k.Pixels[:f.Count] {
		film, alpha := &w.table.looks[k.Surface[i]], float32(color>>24)
		if alpha < 255*film.cutoff {
			continue
		}
		p := pane{depth: f.Depth[i], solid: film.solid}
		if film.glows {
			p.solid = glowing
		} else if film.solid != 0 {
			alpha = 255
		}
		if p.color = color&0xffffff | uint32(alpha*film.opacity+0.5)<<24; p.color>>24 == 0 {
			continue
		}
		// They come from front to back, more or less, so the place is soon found.
		g.panes = append(g.panes, p)
		link := &g.farthest[f.Offsets[i]]
		for steps := 0; *link != 0 && g.panes[*link].depth < p.depth && steps < maxPaneSearch; steps++ {
			link = &g.panes[*link].nearer
		}
		g.panes[len(g.panes)-1].nearer, *link = *link, int32(len(g.panes)-1)
	}
}
