package render

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/label"
	"paranode/world/render/internal/raster"
	"paranode/world/ui"
)

const (
	// tagLift is the metres between an object's top and its text.
	tagLift = 0.12
	// tagWidth is in multiples of the font's size.
	tagWidth = 16
	// maxTagLifts is how many nearer tags one may climb over.
	maxTagLifts = 2
	// A picture's height is this many times the size of each kind of text.
	tagScale, bubbleScale, captionScale, overlayScale = 40, 38, 40, 54
)

// A tag is the text above one object.
type tag struct {
	text     string
	bubble   string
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
		if o.Effects != nil {
			t.bubble = o.Effects.Bubble
		}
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

// drawText draws all that is flat, at the size of dst whatever the scene's was.
func (r *Renderer) drawText(dst *image.RGBA, f Frame) {
	var screen *ui.Screen
	if len(f.Layers) > 0 && f.Layers[0].Snapshot != nil {
		screen = f.Layers[0].Snapshot.UI
	}
	// The node has a sheet of its own and the first claim on the cache, so that
	// no world can crowd it out.
	own, worlds := r.newSheet(dst), r.newSheet(dst)
	size := own.fontSize(captionScale)
	caption := own.label(label.Spec{Text: f.Caption, Size: size, Width: own.size.X - size})
	worlds.drawTags(r.tags, r.view.size, screen.Font())
	clear(r.tags)
	worlds.Area = worlds.allowance()
	worlds.drawScreen(screen)
	var captioned image.Rectangle
	if top := own.stand(caption, image.Pt(own.size.X/2, own.size.Y-size*3/4)); caption != nil {
		captioned = caption.Rect.Add(image.Pt((own.size.X-caption.Rect.Dx())/2, top))
	}
	own.drawChat(&f.Chat, captioned, own.drawProgress(f.Progress))
	own.drawScreen(f.Menu)
	own.drawOverlay(f.Overlay)
}

// drawTags takes tags, nearest first, whose feet are in a view of the given size.
func (s *sheet) drawTags(tags []tag, view image.Point, font *ui.Font) {
	type shown struct {
		name, bubble *image.RGBA
		foot         image.Point
	}
	nearest := make([]shown, 0, maxTags)
	name := label.Spec{Font: font, Size: s.fontSize(tagScale)}
	name.Width = min(tagWidth*name.Size, s.size.X)
	bubble := label.Spec{Font: font, Size: s.fontSize(bubbleScale), Bubble: true}
	bubble.Width = min(tagWidth*bubble.Size, s.size.X)
	// The nearest are asked for first and drawn last.
	for i := range tags {
		if t := &tags[i]; !t.hidden && len(nearest) < maxTags {
			name.Text, bubble.Text = t.text, t.bubble
			nearest = append(nearest, shown{s.label(name), s.label(bubble), image.Pt(t.foot.X*s.size.X/view.X, t.foot.Y*s.size.Y/view.Y)})
		}
	}
	gap := name.Size / 8
	taken := make([]image.Rectangle, 0, maxTags)
	for i, t := range nearest {
		if t.name != nil {
			box := t.name.Rect.Sub(t.name.Rect.Min).Add(t.foot).Sub(image.Pt(t.name.Rect.Dx()/2, t.name.Rect.Dy()))
			box = lift(box, taken, gap)
			taken, nearest[i].foot.Y = append(taken, box), box.Max.Y
		}
	}
	for _, t := range slices.Backward(nearest) {
		if t.bubble != nil && t.name != nil {
			t.foot.Y = max(t.foot.Y, t.bubble.Rect.Dy()+gap+t.name.Rect.Dy())
		}
		s.stand(t.bubble, image.Pt(t.foot.X, s.stand(t.name, t.foot)-gap))
	}
}

// lift moves a tag's box up until it is clear of the nearer ones. In a crowd it stays, since
// it would be too far from its object to tell whose it is.
func lift(box image.Rectangle, nearer []image.Rectangle, gap int) image.Rectangle {
	lifted := box
	for range maxTagLifts + 1 {
		i := slices.IndexFunc(nearer, lifted.Overlaps)
		if i < 0 {
			return lifted
		}
		lifted = lifted.Sub(image.Pt(0, lifted.Max.Y-nearer[i].Min.Y+gap))
	}
	return box
}

// stand puts a picture on foot, moved as little as keeps it on the screen, and
// gives the y of its top.
func (s *sheet) stand(picture *image.RGBA, foot image.Point) (top int) {
	if picture == nil {
		return foot.Y
	}
	size := picture.Rect.Size()
	corner := image.Pt(max(0, min(foot.X-size.X/2, s.size.X-size.X)), max(0, foot.Y-size.Y))
	s.Paste(picture, corner)
	return corner.Y
}
