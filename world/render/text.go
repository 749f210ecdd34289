package render

import (
	"cmp"
	"image"
	"image/draw"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/label"
	"paranode/world/render/internal/raster"
)

const (
	// tagLift is the metres between an object's top and its text.
	tagLift = 0.12
	// tagWidth is in multiples of the font's size.
	tagWidth = 16
	// A picture's height is this many times the size of a tag's and a caption's font.
	tagScale, captionScale = 34, 40
)

// A tag is the text above one object.
type tag struct {
	text     string
	foot     image.Point // the middle of its bottom edge
	distance float64
	rank     rank
	// front is how far ahead its object starts. Only what is nearer can hide it.
	front  float64
	hidden bool
}

// addTag notes the text of an object that fills the given box.
func (r *Renderer) addTag(o *object, low, high mgl64.Vec3) {
	p := r.view.matrix.Mul4x1(mgl64.Vec4{(low[0] + high[0]) / 2, high[1] + tagLift, (low[2] + high[2]) / 2, 1})
	if p[3] < raster.Near {
		return
	}
	x, y := p[0]/p[3], p[1]/p[3]
	if o.seen {
		y = max(y, 0) // so that walking up to something tall does not lose its text
	}
	if x >= 0 && x <= float64(r.view.size.X) && y >= 0 && y <= float64(r.view.size.Y) {
		t := tag{text: o.Text, foot: image.Pt(int(math.Round(x)), int(math.Round(y))), distance: o.distance, rank: o.rank}
		for axis, k := range r.view.forward {
			t.front += min(k*low[axis], k*high[axis])
		}
		r.tags = append(r.tags, t)
	}
}

// sortTags keeps the nearest tags, in order.
func (r *Renderer) sortTags() {
	slices.SortFunc(r.tags, func(a, b tag) int { return cmp.Or(cmp.Compare(a.distance, b.distance), a.rank.compare(b.rank)) })
	r.tags = slices.Delete(r.tags, min(len(r.tags), maxTagsTested), len(r.tags))
}

// hideTags marks the tags whose foot is behind something in an area of a filled tile.
func (r *Renderer) hideTags(tile *raster.Tile, area image.Rectangle) {
	for i := range r.tags {
		t := &r.tags[i]
		if at := image.Pt(min(t.foot.X, r.view.size.X-1), min(t.foot.Y, r.view.size.Y-1)); at.In(area) {
			t.hidden = float64(tile.Depth[tile.Offset(at.X, at.Y)])*(t.front-tagLift) > 1
		}
	}
}

func (r *Renderer) drawText(dst *image.RGBA, f Frame) {
	// The caption has the first claim on the cache, and is drawn over the tags.
	size, screen := r.fontSize(captionScale), r.view.size
	picture := r.label(f.Caption, size, screen.X-size)
	r.drawTags(dst)
	r.overlay(dst, picture, image.Pt(screen.X/2, screen.Y-size*3/4))
}

func (r *Renderer) drawTags(dst *image.RGBA) {
	r.tags = slices.DeleteFunc(r.tags, func(t tag) bool { return t.hidden })
	size := r.fontSize(tagScale)
	var pictures [maxTags]*image.RGBA
	nearest := r.tags[:min(len(r.tags), maxTags)]
	// Likewise the nearest are asked for first and drawn last.
	for i, t := range nearest {
		pictures[i] = r.label(t.text, size, min(tagWidth*size, r.view.size.X))
	}
	for i, t := range slices.Backward(nearest) {
		r.overlay(dst, pictures[i], t.foot)
	}
	clear(r.tags)
}

func (r *Renderer) fontSize(scale int) int {
	return min(max(r.view.size.Y/scale, minFontSize), maxFontSize)
}

// label returns nil for blank text, and when the frame has had too much text.
func (r *Renderer) label(text string, size, width int) *image.RGBA {
	if len(text) > label.MaxBytes {
		// One byte over still shows as cut, and the cache keeps no long string alive.
		text = strings.Clone(text[:label.MaxBytes+1])
	}
	spec := label.Spec{Text: text, Size: size, Width: width}
	picture, _ := r.labels.Get(spec, spec.Area(), maxLabelPixels, spec.Draw)
	return picture
}

// overlay stands a picture on foot, moved as little as keeps it on the screen.
func (r *Renderer) overlay(dst, picture *image.RGBA, foot image.Point) {
	if picture == nil {
		return
	}
	size := picture.Rect.Size()
	corner := image.Pt(max(0, min(foot.X-size.X/2, r.view.size.X-size.X)), max(0, foot.Y-size.Y))
	draw.Draw(dst, picture.Rect.Add(corner).Add(dst.Rect.Min), picture, image.Point{}, draw.Over)
}
