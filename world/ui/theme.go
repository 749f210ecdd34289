package ui

import "image/color"

// The theme is slate with a blue accent, which sits well on a bright scene or a dark one.
var (
	panelFill   = color.NRGBA{24, 28, 38, 240}
	panelBorder = color.NRGBA{66, 74, 94, 240}
	buttonFill  = color.NRGBA{58, 68, 92, 255}
	wellFill    = color.NRGBA{13, 15, 22, 245}
	accent      = color.NRGBA{92, 160, 255, 255}
	selection   = color.NRGBA{48, 104, 196, 255}
	lightInk    = color.NRGBA{236, 240, 247, 255}
	darkInk     = color.NRGBA{22, 25, 33, 255}
	white       = color.NRGBA{255, 255, 255, 255}
	black       = color.NRGBA{0, 0, 0, 255}
)

// Sizes, in units.
const (
	defaultFontSize            = 15
	panelRadius, controlRadius = 10, 6
	// padding is at each end of a control's text, and rowPadding above and below a row's.
	padding, rowPadding = 9, 3
	// listInset is between a list's edge and its rows.
	listInset          = 4
	barWidth, minThumb = 12, 24
	rowsPerNotch       = 3
)

// mix goes from a towards b by so many parts in 256, and keeps a's alpha.
func mix(a, b color.NRGBA, parts int) color.NRGBA {
	blend := func(x, y uint8) uint8 { return uint8(int(x) + (int(y)-int(x))*parts/256) }
	return color.NRGBA{blend(a.R, b.R), blend(a.G, b.G), blend(a.B, b.B), a.A}
}

// fade leaves so many parts in 256 of a color's alpha.
func fade(c color.NRGBA, parts int) color.NRGBA {
	c.A = uint8(int(c.A) * parts / 256)
	return c
}

// inkOn is the color of text that can be read on another.
func inkOn(c color.NRGBA) color.NRGBA {
	if 3*int(c.R)+6*int(c.G)+int(c.B) > 1500 {
		return darkInk
	}
	return lightInk
}

// fill is an object's background, at rest.
func (w *widget) fill() color.NRGBA {
	return w.Background.or([...]color.NRGBA{Container: panelFill, Button: buttonFill, EditBox: wellFill, List: wellFill, Image: {}}[w.kind])
}

func (w *widget) radius() int {
	switch {
	case w.Radius >= 0:
		return w.Radius
	case w.control():
		return controlRadius
	case w.kind == Container && !w.Background.Set:
		return panelRadius
	}
	return 0
}
