package stage

import (
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/edits"
	"paranode/node/internal/stage/valid"
	"paranode/npl"
)

var paraEdit = api{
	"Place":   action(func(c call) { c.editObject(c.editFields(append(editedFields(), "model")...)) }),
	"Change":  action(func(c call) { c.editObject(c.editFields(append(editedFields(), "neuron")...)) }),
	"Remove":  action(func(c call) { c.editObject(c.editFields("neuron", "name")) }),
	"Raise":   action(func(c call) { c.editGround(edits.Raise) }),
	"Lower":   action(func(c call) { c.editGround(edits.Lower) }),
	"Flatten": action(func(c call) { c.editGround(edits.Flatten) }),
	"Smooth":  action(func(c call) { c.editGround(edits.Smooth) }),
}

func editedFields() []string {
	return []string{"name", "position", "facing", "scale", "color", "solid", "onclick", "behavior"}
}

// editFields reads the one argument that each of the calls has.
func (c call) editFields(names ...string) argument {
	if file, _ := c.loading(); !strings.EqualFold(file, npl.EditsFile) {
		c.fail("only the top level of %s can make edits: use ParaScene and ParaTerrain here", npl.EditsFile)
	}
	given := c.arg(1, "edit")
	given.table()
	if e := &c.edits; e.keys == nil {
		e.keys, e.behaviors, e.clicks = map[edits.Key]bool{}, map[string]string{}, map[string]bool{}
	}
	c.group.Charge(c.L, createCost, 0)
	return given.options(names...)
}

// maybe reads a field that may be left out.
func maybe[T comparable](a argument, read func(argument) T) (m edits.Maybe[T]) {
	if a.absent() {
		return m
	}
	return edits.Some(read(a))
}

func (a argument) scale() mgl64.Vec3 {
	if a.value.Type() == lua.LTTable {
		return a.place()
	}
	return uniform(a.number(valid.Sizes))
}

func (a argument) editedPath() string { return strings.Clone(a.text(edits.MaxPath)) }

func (c call) editObject(given argument) {
	e := &c.edits
	it := edits.Item{
		Key: edits.Key{Name: strings.Clone(given.field("name").text(valid.MaxName))}, Removed: c.name == "Remove",
		Position: maybe(given.field("position"), argument.place), Scale: maybe(given.field("scale"), argument.scale),
		Color: maybe(given.field("color"), argument.place), Solid: maybe(given.field("solid"), argument.boolean),
		Facing: maybe(given.field("facing"), func(a argument) float64 { return a.number(valid.Coordinates) }),
		Click:  maybe(given.field("onclick"), argument.editedPath), Behavior: maybe(given.field("behavior"), argument.editedPath),
	}
	if c.name == "Place" {
		given.field("model").path()
		it.Model = given.field("model").editedPath()
	} else if it.Neuron = given.field("neuron").editedPath(); it.Placed() {
		c.fail("edit.neuron is empty: give the path of the neuron that makes the object")
	}
	if e.text += len(it.Neuron) + len(it.Name) + len(it.Model) + len(it.Click.V) + len(it.Behavior.V); e.text > edits.MaxFile {
		c.fail("the names and paths of all edits can have %d bytes", edits.MaxFile)
	}
	// A hosted group has the shapes alone: nobody clicks there, and its copy is not shared.
	if c.cfg.Player && it.Click.V != "" {
		given.field("onclick").handler().Release()
		e.clicks[it.Click.V] = true
	}
	if c.cfg.Player && it.Behavior.V != "" {
		e.behaviors[it.Behavior.V] = given.field("behavior").behavior()
	}
	c.must(it.Check())
	if e.keys[it.Key] {
		c.fail("there is another line for %.80q: remove one, or rename it", it.Name)
	}
	items := e.declared.Items
	items = append(items, it)
	c.must(edits.Layout{Items: items}.Check())
	e.keys[it.Key], e.declared.Items = true, items
	e.edition++
	// Scripts that run next can find what is placed.
	if e.due = true; it.Placed() && e.preview == nil {
		c.must(c.coat(it))
	}
}

func (c call) editGround(brush edits.Brush) {
	e, names := &c.edits, []string{"radius", "at"}
	level := brush.LevelField()
	if level != "" {
		names = append(names, level)
	}
	given := c.editFields(names...)
	stroke, points := edits.Stroke{Brush: brush, Radius: given.field("radius").number(valid.Coordinates)}, given.field("at")
	if level != "" {
		stroke.Level = given.field(level).number(valid.Coordinates)
	}
	stroke.Dabs = make([]edits.Dab, points.length(edits.MaxDabs))
	if e.dabs+len(stroke.Dabs) > edits.MaxDabs {
		c.must(edits.Layout{Strokes: append(e.declared.Strokes, stroke)}.Check())
	}
	for i := range stroke.Dabs {
		point := points.item(i + 1)
		for n := range brush.Numbers() {
			stroke.Dabs[i][n] = point.item(n + 1).number(valid.Coordinates)
		}
	}
	c.must(stroke.Check())
	e.declared.Strokes, e.dabs = append(e.declared.Strokes, stroke), e.dabs+len(stroke.Dabs)
	e.edition++
	e.ground.Outdate()
}
