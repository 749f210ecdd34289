package recording

import (
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
	"paranode/world/ui"
)

// setting is what seldom changes of a scene.
type setting struct {
	// lead is how far the scene's ticks are ahead of the recording's.
	lead, epoch                     int64
	origin                          mgl64.Vec3
	plot                            world.Plot
	avatar, hidden                  world.ID
	sight, tileSize                 float64
	lively, filling, paged, noPlane bool
}

func settingOf(n world.Neighbor, at uint32) setting {
	s := n.Snapshot
	return setting{
		lead: int64(s.Tick) - int64(at), epoch: s.Epoch, origin: s.Origin, plot: n.Plot, avatar: s.Avatar, hidden: s.Hidden,
		sight: s.Sight, tileSize: s.Ground.TileSize, lively: s.Lively, filling: s.Filling, paged: s.Ground.Paged, noPlane: s.Ground.Hidden,
	}
}

func (s *setting) snapshot(at uint32) *world.Snapshot {
	return &world.Snapshot{
		Tick: uint64(max(0, s.lead+int64(at))), Epoch: s.epoch, Origin: s.origin, Avatar: s.avatar, Hidden: s.hidden,
		Sight: s.sight, Lively: s.lively, Filling: s.filling, Ground: world.Ground{TileSize: s.tileSize, Paged: s.paged, Hidden: s.noPlane},
	}
}

func codeSetting(c *coder, s *setting) {
	within(c, "a scene's clock", -maxNumber, maxNumber, &s.lead, &s.epoch)
	wholes(c, &s.avatar, &s.hidden)
	c.doubleRows(s.origin[:], s.plot.Origin[:])
	c.doubles(&s.plot.MinX, &s.plot.MinZ, &s.plot.MaxX, &s.plot.MaxZ, &s.sight, &s.tileSize)
	c.flags(&s.lively, &s.filling, &s.paged, &s.noPlane, &s.plot.Beyond)
	c.require(s.sight >= 0 && s.tileSize >= 0 && s.tileSize <= world.MaxTileSize, "a scene's sight or size of tiles is impossible")
}

func codeSky(c *coder, s *world.Sky) {
	c.doubleRows(s.Sun[:])
	c.singleRows(s.SunColor[:], s.Ambient[:], s.Zenith[:], s.Horizon[:])
	c.singles(&s.Clouds)
}

func codeVoice(c *coder, v *world.Voice) {
	wholes(c, &v.ID)
	shared(c, &v.Sound, soundPart, codeSound)
	c.flags(&v.Loop)
	c.doubles(&v.Start, &v.Volume, &v.Pitch, &v.Range)
	c.doubleRows(v.Position[:])
}

func codeTileInUse(c *coder, t **world.Tile) {
	shared(c, t, tilePart, codeTile)
	c.require(*t != nil, "a tile is missing")
}

func codeEffects(c *coder, e *world.Effects) {
	c.singles(&e.Transparency)
	c.text(&e.Bubble)
	c.doubles(&e.Hushed, &e.Changed, &e.Fade)
	codeLight(c, &e.Light)
	for _, a := range [...]*world.Animation{&e.Animation, &e.Former} {
		c.text(&a.Clip)
		c.doubles(&a.Start, &a.Speed)
		c.flags(&a.Once, &a.Hold)
	}
	p := &e.Emitter
	c.doubles(&p.Start, &p.Stop, &p.Rate, &p.Life, &p.Radius, &p.Spread)
	within(c, "a burst of particles", 0, 1<<30, &p.Burst)
	c.doubleRows(p.Offset[:], p.Velocity[:], p.Acceleration[:], p.Size[:])
	c.singleRows(p.Color[0][:], p.Color[1][:])
	shared(c, &p.Texture, texturePart, codeTexture)
	c.flags(&p.Glow)
}

// codeScreen has an interface as it was drawn, so a later theme or layout leaves it alone.
func codeScreen(c *coder, screen **ui.Screen) {
	var size image.Point
	var shapes []ui.Shape
	there, font := *screen != nil, (*screen).Font()
	if there && !c.reading() {
		size = (*screen).Size()
		shapes = (*screen).Shapes(size)
	}
	c.flags(&there)
	within(c, "the display's side", 0, maxSide, &size.X, &size.Y)
	shared(c, &font, fontPart, codeFont)
	if list(c, &shapes, maxShapes, codeShape); !c.reading() {
		return
	}
	if *screen = nil; there {
		*screen = ui.Still(size, font, shapes)
	}
}

func codeShape(c *coder, s *ui.Shape) {
	for _, r := range [...]*image.Rectangle{&s.Box, &s.Clip, &s.Picture.Part} {
		within(c, "a place on the screen", -maxPixel, maxPixel, &r.Min.X, &r.Min.Y, &r.Max.X, &r.Max.Y)
	}
	codeColor(c, &s.Color)
	codeColor(c, &s.Border)
	within(c, "a corner or a border", 0, maxFontPixels, &s.Radius, &s.Thickness)
	if c.text(&s.Text); s.Text != "" {
		for i := range s.Face.Fonts {
			shared(c, &s.Face.Fonts[i], fontPart, codeFont)
		}
		c.require(s.Face.Fonts[len(s.Face.Fonts)-1] != nil, "a text has no font")
		within(c, "a font's size", 0, maxFontPixels<<6, &s.Face.Size)
		wholes(c, &s.Pen.X, &s.Pen.Y)
	}
	if shared(c, &s.Picture.Image, imagePart, codeImage); s.Picture.Image != nil {
		for side := range s.Margins {
			within(c, "a picture's margin", 0, maxPixel, &s.Margins[side], &s.Picture.Margins[side])
		}
		c.flags(&s.Picture.Nearest)
		within(c, "a picture's halvings", 0, 30, &s.Picture.Halvings)
	}
}

func codeColor(c *coder, v *color.NRGBA) { c.bytes(&v.R, &v.G, &v.B, &v.A) }

// Line is talk, or a message, that the player was shown.
type Line struct {
	// Tick is the recording's. The writer sets it.
	Tick  uint32
	Text  string
	Color color.NRGBA
}

func codeLine(c *coder, l *Line) {
	wholes(c, &l.Tick)
	c.text(&l.Text)
	codeColor(c, &l.Color)
}

// Visit is the player's coming to a world.
type Visit struct {
	// Tick is the recording's. The writer sets it.
	Tick uint32
	// Unix is the date in seconds, or zero in virtual time.
	Unix int64
	// World is a name or a release. Like Title it is a stranger's text.
	World, Title string
}

func codeVisit(c *coder, v *Visit) {
	within(c, "the date", 0, 1<<37, &v.Unix)
	c.text(&v.World)
	c.text(&v.Title)
}
