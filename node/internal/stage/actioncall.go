package stage

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	recording "paranode/assets/action"
	"paranode/node/internal/gallery"
	"paranode/node/internal/phrase"
	"paranode/node/internal/stage/saved"
	"paranode/node/internal/stage/valid"
	"paranode/npl"
)

var paraAction = api{
	"Record":     call.recordCall,
	"Play":       action(call.playCall),
	"Stop":       call.stopCall,
	"GetPlaying": call.getPlaying,
	"Load":       action(call.loadAction),
	"Describe":   call.describeAction,
	"Sample":     call.sampleAction,
	"Changes":    call.actionChanges,
	"ToText":     call.actionText,
	"Words":      call.words,
}

// actionEvents are the fields of ParaAction that take handlers.
var actionEvents = []string{"ontrain", "oncut"}

func (s *Stage) installActions() {
	s.actions.of, s.actions.reels = map[*thing]*performance{}, map[string]*reel{}
	s.actionType = s.group.ObjectType(s.bind(paraAction), s.bind(eventFields("ParaAction", actionEvents)))
	s.takeType = s.group.ObjectType(s.bind(takeMethods), s.bind(takeFields))
	s.group.Object("ParaAction", s.actionType)
}

// ticksIn is whole for the times that are meant as whole ticks, such as 0.075.
func ticksIn(seconds float64) float64 {
	const slack = 1e-6
	ticks := float64(seconds * recording.TickRate)
	if whole := math.Round(ticks); math.Abs(ticks-whole) < slack {
		return whole
	}
	return ticks
}

func isInline(source string) bool {
	return recording.IsPacked(source) || strings.ContainsAny(source, "\r\n")
}

// inlineReel reads an action that a script holds, in either form.
func (a argument) inlineReel() (*gallery.Reel, error) {
	text := a.text(maxActionBytes)
	a.group.Charge(a.L, createCost+int64(len(text)/64), 0)
	if known := a.actions.reels[text]; known != nil && known.inline && known.Reel != nil {
		return known.Reel, nil
	}
	if !recording.IsPacked(text) {
		a.group.Charge(a.L, packCost+int64(len(text)), 0)
	}
	opened, err := gallery.ReelOf([]byte(text), func(samples int) { a.group.Charge(a.L, sampleCost*int64(samples), 0) })
	if err == nil {
		a.group.Charge(a.L, int64(opened.Parts()+resultCost*len(opened.Tracks)), 0)
	}
	return opened, err
}

func (a argument) soundReel() *gallery.Reel {
	opened, err := a.inlineReel()
	if err != nil {
		a.fail("bad %s: %v", a.label, err)
	}
	return opened
}

// playCall takes (obj, action, options).
func (c call) playCall() {
	t, given := c.arg(1, "obj").thing(), c.arg(2, "action")
	options := c.arg(3, "options").options("actor", "relative", "ground", "speed", "loop", "from", "blend", "onend")
	p := &performance{thing: t, Manner: options.manner()}
	p.At = ticksIn(options.field("from").numberOr(0, valid.Durations))
	var opened *gallery.Reel
	source := given.text(maxActionBytes)
	if !isInline(source) {
		source = given.path()
	} else {
		opened = given.soundReel()
		_, err := roleIn(opened.Header, p.Actor, t.name())
		c.must(err)
	}
	c.group.Charge(c.L, 2*createCost, 0)
	file, _ := c.loading()
	p.planned = file != ""
	c.change(t, actionTrait, func() {
		if c.owned(t); len(c.actions.playing) >= 2*maxPerformances {
			c.actions.playing = slices.DeleteFunc(c.actions.playing, func(p *performance) bool { return p.over })
		}
		if c.actions.of[t] == nil && len(c.actions.of) >= maxPerformances {
			c.fail("%d objects are playing actions, which is the limit", maxPerformances)
		}
		c.room(performanceBytes + stateBytes)
		if p.onEnd = options.field("onend").handler(); c.inTraining(t) {
			c.tellEnd(p.onEnd, t, "interrupted", 0, nil)
			return
		}
		c.must(c.scene.Reserve(performanceBytes)) // there is room
		if c.actions.reels[source] == nil {
			source = strings.Clone(source)
		}
		c.actions.owed, p.reel = 0, c.reelFor(source, opened)
		c.stopAction(t, "interrupted")
		c.beginPerformance(p)
		c.perform(p)
	})
	if running := c.actions.of[t]; p.reel != nil {
		c.group.Charge(c.L, c.actions.owed, 0)
	} else if running != nil && running.planned && p.planned {
		// The same call as before the reload: it runs on, with the new code's handler.
		handler := options.field("onend").handler()
		running.onEnd.Release()
		running.onEnd = handler
	}
}

func (a argument) manner() (m saved.Manner) {
	if actor := a.field("actor"); !actor.absent() {
		m.Actor = actor.ownText(valid.MaxName)
	}
	m.Relative, m.Ground, m.Loop = a.field("relative").flag(false), a.field("ground").flag(false), a.field("loop").flag(false)
	m.Speed, m.Blend = a.field("speed").numberOr(1, valid.Span{0, valid.MaxActionSpeed}), ticksIn(a.field("blend").numberOr(0, valid.Durations))
	return m
}

func (c call) stopCall() int {
	t, stopped := c.arg(1, "obj").thing(), false
	c.group.Charge(c.L, createCost, 0)
	c.change(t, actionTrait, func() { stopped = c.stopAction(t, "stopped") })
	return c.truth(stopped)
}

func (c call) getPlaying() int {
	p := c.actions.of[c.arg(1, "obj").thing()]
	if p == nil {
		return c.results(lua.LNil)
	}
	fields := []npl.Field{
		numberField("time", p.At/recording.TickRate), numberField("speed", p.Speed),
		{Name: "loop", Value: lua.LBool(p.Loop)}, {Name: "waiting", Value: lua.LBool(p.waiting)},
	}
	if p.reel.Reel != nil {
		fields = append(fields, numberField("seconds", p.reel.Seconds()))
	}
	return c.results(c.record(fields...))
}

// actionLoad is a file that a script waits for.
type actionLoad struct {
	path    string
	errand  *gallery.Errand[*gallery.Reel]
	handler *npl.Handler
}

// loadAction takes (path, handler).
func (c call) loadAction() {
	path := c.arg(1, "path").path()
	if len(c.actions.loads) >= maxActionLoads {
		c.fail("%d actions are being loaded, which is the limit", maxActionLoads)
	}
	c.group.Charge(c.L, packCost, 0)
	handler := c.arg(2, "handler").handler()
	if handler == nil {
		c.fail("handler must be a function or a neuron's address")
	}
	load := actionLoad{path, c.cfg.Gallery.OpenReel(path, true), handler}
	c.actions.loads = append(c.actions.loads, load)
	if opened, _, _ := load.errand.Result(); opened != nil {
		c.group.Charge(c.L, int64(sampleCost*opened.Samples), int64(len(opened.Whole)))
	}
}

func (s *Stage) tendLoads() {
	s.actions.loads = slices.DeleteFunc(s.actions.loads, func(load actionLoad) bool {
		opened, done, err := load.errand.Result()
		if !done {
			return false
		}
		msg := []npl.Field{textField("event", "onload"), textField("path", load.path)}
		if err != nil {
			msg = append(msg, textField("error", err.Error()))
		} else {
			msg = append(msg, textField("action", string(opened.Whole)))
		}
		s.group.Fire(load.handler, msg...)
		load.handler.Release()
		return true
	})
}

func luaText(text string) lua.LValue { return lua.LString(text) }

func (c call) describeAction() int {
	given := c.arg(1, "action")
	if text, is := given.value.(lua.LString); !is || len(text) > maxActionBytes {
		return c.results(lua.LNil, lua.LString("it is not a string of up to 4 MiB"))
	}
	opened, err := given.inlineReel()
	if err != nil {
		return c.results(lua.LNil, lua.LString(err.Error()))
	}
	var tracks []npl.Field
	for _, actor := range opened.Actors() {
		own := slices.DeleteFunc(slices.Clone(opened.Tracks), func(t recording.Track) bool { return t.Actor != actor })
		c.group.Charge(c.L, int64(len(opened.Tracks)), int64(2*recording.MaxName*len(own)))
		tracks = append(tracks, npl.Field{Name: actor, Value: listOf(c, own, func(t recording.Track) lua.LValue { return lua.LString(t.Name) })})
	}
	return c.results(c.record(numberField("seconds", opened.Seconds()), numberField("ticks", float64(opened.Ticks)),
		npl.Field{Name: "actors", Value: listOf(c, opened.Actors(), luaText)}, npl.Field{Name: "tracks", Value: c.record(tracks...)}))
}

// sampleAction takes (action, seconds, actor).
func (c call) sampleAction() int {
	opened, actor := c.arg(1, "action").soundReel(), ""
	tick := int(min(ticksIn(c.arg(2, "seconds").number(valid.Durations)), float64(opened.Ticks-1)))
	if given := c.arg(3, "actor"); !given.absent() {
		actor = given.text(valid.MaxName)
	}
	r, err := roleIn(opened.Header, actor, "")
	c.must(err)
	c.actions.owed, c.actions.decoded = 0, 0
	held := c.reelFor(strings.Clone(c.arg(1, "action").text(maxActionBytes)), opened)
	var part *recording.Part
	if c.shed(held, c.ticks); held.err == nil {
		part = c.partAt(held, tick)
	}
	err = held.err
	c.dropReel(held)
	c.must(err)
	c.group.Charge(c.L, c.actions.owed, 0)
	var fields []npl.Field
	for _, track := range slices.Concat(r.standard[:], r.fields) {
		if track >= 0 && part.At(track, tick).Kind != recording.None {
			v := part.At(track, tick)
			c.group.Charge(c.L, itemCost, int64(len(v.Text)))
			fields = append(fields, npl.Field{Name: opened.Tracks[track].Name, Value: scriptValue(v)})
		}
	}
	return c.results(c.record(fields...))
}

// actionChanges takes (action, track, actor).
func (c call) actionChanges() int {
	opened, name, actor := c.arg(1, "action").soundReel(), c.arg(2, "track").text(valid.MaxName), ""
	if given := c.arg(3, "actor"); !given.absent() {
		actor = given.text(valid.MaxName)
	}
	r, err := roleIn(opened.Header, actor, "")
	c.must(err)
	changes, count, last := c.group.NewTable(c.L, 0, 0), 0, recording.Value{}
	track := slices.Index(opened.Tracks, recording.Track{Actor: r.actor, Name: name})
	for number := 0; track >= 0 && number < opened.Parts(); number++ {
		part, err := opened.PartOf(number, opened.Whole)
		c.must(err)
		c.group.Charge(c.L, partCost+part.Bytes()/reworkBytes+sampleCost*recording.PartTicks, 0)
		for tick := number * recording.PartTicks; tick < min((number+1)*recording.PartTicks, opened.Ticks); tick++ {
			if v := part.At(track, tick); v != last {
				if last, count = v, count+1; count > maxChanges {
					c.fail("%s changes over %d times, which is the limit: use Sample", name, maxChanges)
				}
				c.group.Charge(c.L, itemCost, int64(len(v.Text)))
				c.group.Set(c.L, changes, lua.LNumber(count), c.record(numberField("time", float64(tick)/recording.TickRate), npl.Field{Name: "value", Value: scriptValue(v)}))
			}
		}
	}
	return c.results(changes)
}

func (c call) actionText() int {
	opened := c.arg(1, "action").soundReel()
	c.group.Charge(c.L, cellCost*int64(opened.Ticks)*int64(len(opened.Tracks)), 0)
	text, err := opened.Table(opened.Whole, '\t', maxActionBytes)
	c.group.Charge(c.L, int64(len(text)/reworkBytes), int64(len(text)))
	c.must(err)
	return c.results(lua.LString(text))
}

func (c call) words() int {
	text := c.arg(1, "text").text(maxWordsText)
	c.group.Charge(c.L, createCost+cellCost*int64(len(text)), cellCost*int64(len(text)))
	return c.results(listOf(c, phrase.Words(text), luaText))
}
