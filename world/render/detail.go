package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/terrain"
)

// choosePatches lists the terrain to draw, each part at the least detail that
// looks right from the eye. If that is too much it asks for less, until it fits.
func (r *Renderer) choosePatches() {
	for coarseness := 1.0; ; coarseness *= 2 {
		clear(r.patches)
		r.patches = r.patches[:0]
		c := chooser{Renderer: r, coarseness: coarseness, room: maxTerrainTriangles}
		if c.chooseAll() || coarseness >= maxCoarseness {
			return
		}
	}
}

// A chooser is one attempt to fit the terrain in the triangles that it may have.
type chooser struct {
	*Renderer
	coarseness float64
	room       int
}

func (c *chooser) chooseAll() (fits bool) {
	for i := range c.land.fields {
		f := &c.land.fields[i]
		for _, t := range f.tiles {
			p := patch{field: f, corner: f.corner(t), Patch: f.site(t, c.land.plane).Root()}
			// The tile's own range rules most out, without a look at its heights.
			rough := p.Bounds(t.Low, t.High)
			if c.place(&p, &rough) && !c.choose(p) {
				return false
			}
		}
	}
	return true
}

// choose adds a patch, or its children if it is too coarse.
func (c *chooser) choose(p patch) (fits bool) {
	// Looking is charged too, or what is out of view could be split without end.
	if c.room -= maxTerrainTriangles / maxSurveys; c.room < 0 {
		return false
	}
	if c.land.estate.foreign(p.field.layer, p.lotOf(p.First, p.Last())) {
		return true
	}
	survey := c.survey(&p.Patch)
	if !c.place(&p, &survey) {
		return true
	}
	low, high := p.box(survey.Low, survey.High)
	distance := boxDistance(low, high)
	pixel := c.coarseness / c.view.focal // in metres, for each metre away
	exact := exactDistance * min(1, exactCoarseness/c.coarseness)
	if p.Stride > 1 && (distance < exact || float64(survey.Error) > errorPixels*pixel*distance ||
		float64(p.Stride)*p.spacing() > cellPixels*pixel*distance) {
		for child := range p.Children() {
			if !c.choose(patch{field: p.field, corner: p.corner, Patch: child}) {
				return false
			}
		}
		return true
	}
	if p.casts = p.casts && survey.Casts(c.sky.cast); !p.seen && !p.casts {
		return true
	}
	// No neighbour errs by more than it may at this patch's far corner. A power
	// of two keeps the mesh the same while the eye moves.
	_, p.dropBits = math.Frexp(2 * errorPixels * pixel * (distance + high.Sub(low).Len()))
	if c.room -= p.Triangles(); c.room < 0 {
		return false
	}
	p.cut = c.land.estate.cut(&p)
	c.patches = append(c.patches, p)
	return true
}

func (r *Renderer) survey(p *terrain.Patch) terrain.Survey {
	if survey, ok := r.surveys.Get(*p, 1, maxSurveys, p.Survey); ok {
		return survey
	}
	return p.Survey()
}

// place notes whether the camera may see a patch and its shadow, and reports
// whether either is so.
func (r *Renderer) place(p *patch, s *terrain.Survey) bool {
	low, high := p.box(s.Bottom, s.Top)
	if !(boxDistance(low, high) < r.view.sight) {
		return false
	}
	p.seen = r.view.frustum.Sees(low, high)
	p.casts = r.shadowShows(&low, &high, r.land.lowest)
	return p.seen || p.casts
}

// box is round the patch between two heights, less the eye.
func (p *patch) box(bottom, top float32) (low, high mgl64.Vec3) {
	spacing, last := p.spacing(), p.Last()
	return p.corner.Add(mgl64.Vec3{float64(p.First[0]) * spacing, float64(bottom), float64(p.First[1]) * spacing}),
		p.corner.Add(mgl64.Vec3{float64(last[0]) * spacing, float64(top), float64(last[1]) * spacing})
}

// spacing is the metres between the tile's samples.
func (p *patch) spacing() float64 { return p.Size / float64(p.Tile.Cells) }
