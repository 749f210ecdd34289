package stage

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/world/ui"
)

// typeface is a font that is in use. A nil one is no font.
type typeface struct {
	path  string
	users int
	file  *gallery.Asset // nil if it is built in, and on a host
	// font was made from the bytes that start at source. It is nil until they
	// have arrived, and if they are of no use.
	font   *ui.Font
	source *byte
}

func (f *typeface) parsed() *ui.Font {
	if f == nil {
		return nil
	}
	return f.font
}

func (f *typeface) value() lua.LValue {
	if f == nil {
		return lua.LNil
	}
	return lua.LString(f.path)
}

func (f *typeface) refresh() {
	if f.file == nil {
		return
	}
	if data, _ := f.file.Font(); len(data) > 0 && &data[0] != f.source {
		f.source = &data[0]
		f.font, _ = ui.ParseFont(data) // the gallery reports a broken one
	}
}

// swapFont puts the font that an argument names in place of another.
func (c call) swapFont(place **typeface, given argument) {
	f := c.takeFont(given)
	c.dropFont(*place)
	*place = f
}

func (c call) takeFont(given argument) *typeface {
	if given.absent() || given.value == lua.LString("") {
		return nil
	}
	path := given.text(ui.MaxLine)
	name, isBuiltin := strings.CutPrefix(path, "builtin:")
	if !isBuiltin {
		path = given.path()
	}
	f := c.panels.fonts[path]
	if f == nil {
		if len(c.panels.fonts) == maxFonts {
			c.fail("%s would be one more than the %d fonts that can be in use", given.label, maxFonts)
		}
		if f = (&typeface{path: strings.Clone(path)}); !isBuiltin {
			c.loadFont(f)
		} else if f.font = ui.BuiltinFont(name); f.font == nil {
			given.mustBe("a path, builtin:regular, builtin:bold or builtin:mono")
		}
		c.panels.fonts[f.path] = f
	}
	f.users++
	return f
}

func (c call) loadFont(f *typeface) {
	c.group.Charge(c.L, fontCost, 0)
	file, err := c.hold(gallery.Font, f.path)
	c.must(err)
	f.file = file
	f.refresh()
}

func (s *Stage) dropFont(f *typeface) {
	if f == nil {
		return
	}
	if f.users--; f.users == 0 {
		f.file.Release()
		delete(s.panels.fonts, f.path)
	}
}
