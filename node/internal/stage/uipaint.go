package stage

import (
	"encoding/hex"
	"fmt"
	"image"
	"image/color"
	"math"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/valid"
	"paranode/world/ui"
)

const colorForms = `a color: "#rrggbb", "#rrggbbaa", "r g b [a]" from 0 to 255, or {r, g, b [, a]} from 0 to 1`

// slicing is ParaEngine's way to follow a picture's path with a part of it, and margins.
var slicing = regexp.MustCompile(`^(.*?)(?:[;#] *(\d{1,5}(?: +\d{1,5}){3})? *)?(?:: *(\d{1,5}(?: +\d{1,5}){3})? *)?;?$`)

// paint reads a color, or nil for the theme's.
func (a argument) paint() ui.Paint {
	if a.absent() {
		return ui.Paint{}
	}
	parts := []byte{}
	if a.value.Type() == lua.LTTable {
		for i := range a.length(4) {
			parts = append(parts, byte(math.Round(a.item(i+1).shade()*255)))
		}
	} else if text, ok := a.value.(lua.LString); ok && len(text) <= valid.MaxName {
		a.group.Charge(a.L, formatCost, 0)
		parts = colorParts(string(text))
	}
	if len(parts) != 3 && len(parts) != 4 {
		a.mustBe(colorForms)
	}
	parts = append(parts, 255)
	return ui.Paint{NRGBA: color.NRGBA{R: parts[0], G: parts[1], B: parts[2], A: parts[3]}, Set: true}
}

// colorParts is nil for what is not a color.
func colorParts(text string) (parts []byte) {
	if digits, ok := strings.CutPrefix(text, "#"); ok {
		if len(digits) <= 4 {
			digits = doubled(digits)
		}
		if parts, err := hex.DecodeString(digits); err == nil {
			return parts
		}
		return nil
	}
	for word := range strings.FieldsSeq(text) {
		v, err := strconv.ParseUint(word, 10, 8)
		if err != nil {
			return nil
		}
		parts = append(parts, byte(v))
	}
	return parts
}

func doubled(digits string) (pairs string) {
	for _, digit := range digits {
		pairs += string(digit) + string(digit)
	}
	return pairs
}

func (c call) spell(p ui.Paint) lua.LValue {
	if !p.Set {
		return lua.LNil
	}
	c.group.Charge(c.L, formatCost, 0)
	return c.lend(strings.TrimSuffix(fmt.Sprintf("#%02x%02x%02x%02x", p.R, p.G, p.B, p.A), "ff"))
}

// setBackground takes nil for the theme's, "" for none, a color or a picture.
func (a argument) setBackground(p *panel, s *ui.Style) {
	fill, picture, spelt, path := ui.Paint{Set: true}, ui.Picture{}, "", ""
	text, isText := a.value.(lua.LString)
	switch {
	case a.value.Type() == lua.LTUserData:
		path = a.asset(gallery.Texture)
		spelt = path
	case isText && text == "":
	case isText && text[0] != '#' && isPicture(a.text(ui.MaxLine)):
		spelt = a.kept(ui.MaxLine)
		a.group.Charge(a.L, 4*glyphCost*int64(len(spelt)), 0)
		file := a
		if m := slicing.FindStringSubmatch(spelt); m != nil {
			part := four(m[2])
			file.value, picture.Margins = lua.LString(m[1]), four(m[3])
			picture.Part = image.Rect(part[0], part[1], part[0]+part[2], part[1]+part[3])
		}
		path = file.path()
	case isText:
		fill, spelt = a.paint(), a.kept(valid.MaxName)
	default:
		fill = a.paint()
		spelt = lua.LVAsString(a.spell(fill))
	}
	more := len(spelt) - len(lua.LVAsString(p.background))
	a.room(int64(max(more, 0)))
	held, err := a.hold(gallery.Texture, path)
	a.must(err)
	a.grow(p, more)
	p.picture.Release()
	if p.picture, p.background = held, lua.LString(spelt); a.absent() {
		p.background = lua.LNil
	}
	s.Background, s.Picture = fill, picture
	p.show(&s.Picture)
}

func four(text string) (numbers [4]int) {
	for i, word := range strings.Fields(text) {
		numbers[i], _ = strconv.Atoi(word) // slicing has checked
	}
	return numbers
}

// show puts in the panel's picture, as it is now.
func (p *panel) show(picture *ui.Picture) {
	picture.Image = nil
	if texture := textureOf(p.picture); texture != nil {
		picture.Image, picture.Nearest, picture.Halvings = texture.Image, texture.Nearest, texture.Halvings
	}
}

// refreshPanels takes up the pictures and fonts that have arrived or changed.
func (s *Stage) refreshPanels() {
	u, version := &s.panels, s.cfg.Gallery.Version()
	if version == u.version {
		return
	}
	u.version = version
	for _, f := range u.fonts {
		f.refresh()
	}
	u.tree.SetFont(u.worldFont.parsed())
	for _, p := range u.byID {
		style := p.object.Style
		style.Font = p.font.parsed()
		p.show(&style.Picture)
		p.object.Restyle(style)
	}
}
