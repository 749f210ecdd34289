package edits

import (
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"
)

// reader takes one call whose argument is written out in full. Whatever else it meets
// makes it fail, and it then gives zeros.
type reader struct {
	tokens []token
	at     int
	failed bool
}

func (r *reader) next() token {
	if r.failed = r.failed || r.at == len(r.tokens); r.failed {
		return token{kind: sign}
	}
	r.at++
	return r.tokens[r.at-1]
}

func (r *reader) skip(text string) bool {
	found := !r.failed && r.at < len(r.tokens) && r.tokens[r.at].is(text)
	if found {
		r.at++
	}
	return found
}

func (r *reader) need(ok bool) { r.failed = r.failed || !ok }

func (r *reader) expect(texts ...string) {
	for _, text := range texts {
		r.need(r.skip(text))
	}
}

func (r *reader) text() string {
	t := r.next()
	r.need(t.kind == quoted)
	return t.text
}

func (r *reader) number() float64 {
	negative, t := r.skip("-"), r.next()
	v, err := strconv.ParseFloat(t.text, 64)
	if r.need(err == nil && t.kind == word && (isDigit(t.text[0]) || t.text[0] == '.')); negative {
		return -v
	}
	return v
}

func (r *reader) angle() float64 {
	if !r.skip("math") {
		return r.number()
	}
	r.expect(".", "rad", "(")
	defer r.expect(")")
	return Radians(r.number())
}

func (r *reader) truth() bool {
	t := r.next()
	r.need(t.is("true") || t.is("false"))
	return t.is("true")
}

// table calls each to read what lies between its commas.
func (r *reader) table(each func()) {
	for r.expect("{"); !r.failed && !r.skip("}"); {
		if each(); !r.skip(",") && !r.skip(";") {
			r.expect("}")
			return
		}
	}
}

func (r *reader) fields(each func(name string)) {
	var seen []string
	r.table(func() {
		name := r.next()
		r.need(name.kind == word && !slices.Contains(seen, name.text) && r.skip("="))
		seen = append(seen, name.text)
		each(name.text)
	})
}

func (r *reader) numbers(into []float64) {
	count := 0
	r.table(func() {
		if r.need(count < len(into)); !r.failed {
			into[count] = r.number()
		}
		count++
	})
	r.need(count == len(into))
}

func (r *reader) vector() (v mgl64.Vec3) {
	r.numbers(v[:])
	return v
}

func (r *reader) scale() mgl64.Vec3 {
	if r.at < len(r.tokens) && r.tokens[r.at].is("{") {
		return r.vector()
	}
	v := r.number()
	return mgl64.Vec3{v, v, v}
}

// call reads ParaEdit.Name{…}, with or without round brackets.
func (r *reader) call() (p piece) {
	r.expect("ParaEdit", ".")
	name, round := r.next(), r.skip("(")
	if brush := slices.IndexFunc(brushNames[:], name.is); brush >= 0 {
		p.stroke = r.stroke(Brush(brush))
	} else {
		r.need(name.is("Place") || name.is("Change") || name.is("Remove"))
		p.item = r.item(name.text)
	}
	if round {
		r.expect(")")
	}
	r.skip(";")
	return p
}

func (r *reader) item(call string) *Item {
	it, placed := &Item{Removed: call == "Remove"}, call == "Place"
	r.fields(func(name string) {
		r.need(!it.Removed || name == "neuron" || name == "name")
		switch name {
		case "neuron":
			it.Neuron = r.text()
			r.need(!placed)
		case "name":
			it.Name = r.text()
		case "model":
			it.Model = r.text()
			r.need(placed)
		case "position":
			it.Position = Some(r.vector())
		case "facing":
			it.Facing = Some(r.angle())
		case "scale":
			it.Scale = Some(r.scale())
		case "color":
			it.Color = Some(r.vector())
		case "solid":
			it.Solid = Some(r.truth())
		case "onclick":
			it.Click = Some(r.text())
		case "behavior":
			it.Behavior = Some(r.text())
		default:
			r.need(false)
		}
	})
	r.need(it.Check() == nil)
	return it
}

func (r *reader) stroke(brush Brush) *Stroke {
	s, levelled := &Stroke{Brush: brush}, brush.LevelField() == ""
	r.fields(func(name string) {
		switch name {
		case "radius":
			s.Radius = r.number()
		case brush.LevelField():
			s.Level, levelled = r.number(), true
		case "at":
			r.table(func() {
				var d Dab
				r.numbers(d[:brush.Numbers()])
				s.Dabs = append(s.Dabs, d)
			})
		default:
			r.need(false)
		}
	})
	r.need(levelled && s.Check() == nil)
	return s
}
