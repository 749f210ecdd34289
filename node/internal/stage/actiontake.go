package stage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	recording "paranode/assets/action"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// characteristics are what a script may ask to have recorded. The first four are the default.
var characteristics = []struct {
	name   string
	tracks []int
}{
	{"position", []int{positionTracks, positionTracks + 1, positionTracks + 2, airborneTrack}},
	{"rotation", []int{rotationTracks, rotationTracks + 1, rotationTracks + 2}},
	{"animation", []int{clipTrack, clipModeTrack, clipSpeedTrack}},
	{"say", []int{sayTrack}},
	{"text", []int{textTrack}},
	{"scale", []int{scaleTracks, scaleTracks + 1, scaleTracks + 2}},
	{"color", []int{colorTracks, colorTracks + 1, colorTracks + 2}},
	{"transparency", []int{transparencyTrack}},
}

func characteristicNames() (names []string) {
	for _, c := range characteristics {
		names = append(names, c.name)
	}
	return names
}

// brief says what a take records of each of its actors, and for how long.
type brief struct {
	characteristics, fields []string
	decimals, ticks         int
}

func usualBrief() brief {
	return brief{characteristics: characteristicNames()[:4], decimals: decimalsFor(defaultPrecision), ticks: recording.MaxTicks}
}

func decimalsFor(precision float64) (decimals int) {
	for scale := 1.0; float64(precision*scale) < 0.999 && decimals < exactDecimals; scale *= 10 {
		decimals++
	}
	return decimals
}

// subject is an actor of a take.
type subject struct {
	name  string
	thing *thing
	// voice is whose bubble is recorded.
	voice *thing
	// clip is what it was last seen playing.
	clip world.Animation
}

// take is a recording.
type take struct {
	brief
	subjects []subject
	// standard are the tracks that each has before its fields.
	standard []int
	row      []recording.Value
	// writer is nil once it has stopped, and then result is the action.
	writer *recording.Writer
	result string
	length int
	weight int64
	// planned says that a top level started it.
	planned bool
}

// Held is for the group's census of its memory.
func (k *take) Held(func(lua.LValue)) int64 { return handleBytes + int64(len(k.result)) }

// newTake records nothing until it is in s.actions.takes.
func (s *Stage) newTake(subjects []subject, b brief) (*take, error) {
	if len(s.actions.takes) >= maxTakes {
		return nil, fmt.Errorf("%d takes are recording, which is the limit: stop one first", maxTakes)
	}
	k := &take{brief: b, subjects: subjects}
	for _, c := range characteristics {
		if slices.Contains(b.characteristics, c.name) {
			k.standard = append(k.standard, c.tracks...)
		}
	}
	slices.Sort(k.standard)
	var tracks []recording.Track
	for _, who := range subjects {
		for _, standard := range k.standard {
			tracks = append(tracks, recording.Track{Actor: who.name, Name: recording.Standard[standard]})
		}
		for _, field := range b.fields {
			if slices.Contains(recording.Standard[:], field) {
				return nil, fmt.Errorf("the field %q cannot be recorded, since a standard track has that name", field)
			}
			tracks = append(tracks, recording.Track{Actor: who.name, Name: field})
		}
	}
	var err error
	if k.writer, err = recording.NewWriter(0, tracks); err != nil {
		return nil, fmt.Errorf("that cannot be recorded: %w", err)
	}
	k.row, k.weight = make([]recording.Value, len(tracks)), takeTrackBytes*int64(len(tracks))
	return k, s.explain(s.scene.Reserve(k.weight))
}

func (s *Stage) recordTakes() {
	if a := &s.actions; len(a.takes) > 0 {
		for _, k := range slices.Clone(a.takes) {
			s.sample(k)
		}
	}
}

// catchUpTakes records the ticks that went by with nothing moving.
func (s *Stage) catchUpTakes(ticks uint64) {
	for ; ticks > 0 && len(s.actions.takes) > 0; ticks-- {
		s.recordTakes()
	}
}

var errLongTake = errors.New("it is at the limit of " + decimal(uint32(maxTakeBytes>>20)) + " MiB")

// sample adds a tick. An actor that has been deleted stays as it last was.
func (s *Stage) sample(k *take) {
	each := len(k.row) / len(k.subjects)
	for i := range k.subjects {
		if who := &k.subjects[i]; who.thing.valid() {
			s.observe(k, who, k.row[i*each:][:each])
		}
	}
	size := k.writer.Size()
	err := k.writer.Add(k.row)
	if more := int64(k.writer.Size() - size); err == nil && more != 0 {
		if err = s.explain(s.scene.Reserve(more)); err == nil {
			k.weight += more
		}
	}
	if k.length = k.writer.Ticks(); err == nil && k.writer.Size() >= maxTakeBytes {
		err = errLongTake
	}
	if err != nil {
		s.sharingNotice(fmt.Sprintf("the take of %s has stopped: %v", k.subjects[0].thing, err))
	}
	if err != nil || k.length >= k.ticks {
		s.stopTake(k)
	}
}

func (s *Stage) observe(k *take, who *subject, row []recording.Value) {
	var all [standardTracks]recording.Value
	o := who.thing.object
	m, e, angles, scale, color := o.Motion(), o.Effects(), o.Angles(), o.Scale(), o.Color()
	for i := range 3 {
		all[positionTracks+i] = recording.Rounded(m.Position[i], k.decimals)
		all[rotationTracks+i] = recording.Rounded(angles[i]*degreesInRadian, max(0, k.decimals-coarserAngles))
		all[scaleTracks+i] = recording.Rounded(scale[i], max(k.decimals, shadeDecimals))
		all[colorTracks+i] = recording.Rounded(float64(color[i]), shadeDecimals)
	}
	all[airborneTrack], all[transparencyTrack] = recording.TruthOf(m.Falling), recording.Rounded(float64(e.Transparency), shadeDecimals)
	all[textTrack] = recording.TextOf(o.Text())
	if voice := cmp.Or(who.voice, who.thing).object.Effects(); voice.Bubble != "" && voice.Hushed > s.scene.Time() {
		all[sayTrack] = recording.TextOf(voice.Bubble)
	}
	// A tick with no clip parts two showings of the same one.
	if a := e.Animation; a.Clip != "" && (a.Clip != who.clip.Clip || a.Start == who.clip.Start) {
		if all[clipTrack] = recording.TextOf(a.Clip); a.Hold {
			all[clipModeTrack] = recording.TextOf(holdMode)
		} else if a.Once {
			all[clipModeTrack] = recording.TextOf(onceMode)
		}
		if a.Speed != 1 {
			all[clipSpeedTrack] = recording.NumberOf(a.Speed)
		}
	}
	who.clip = e.Animation
	for i, standard := range k.standard {
		row[i] = all[standard]
	}
	for i, field := range k.fields {
		row[len(k.standard)+i] = trackValue(s.group.Unpack(nil, s.fieldOf(who.thing, field)))
	}
}

// stopTake may be called again.
func (s *Stage) stopTake(k *take) {
	if k.writer == nil {
		return
	}
	if k.length == 0 {
		_ = k.writer.Add(make([]recording.Value, len(k.row))) // an action needs a tick
	}
	k.result = string(k.writer.Bytes())
	k.writer, k.row, k.subjects = nil, nil, nil
	s.giveBack(k.weight)
	s.actions.takes = slices.DeleteFunc(s.actions.takes, func(other *take) bool { return other == k })
}

var takeMethods = api{
	"GetTime":     func(c call) int { return c.numbers(float64(max(0, c.take().length-1)) / recording.TickRate) },
	"IsRecording": func(c call) int { return c.truth(c.take().writer != nil) },
	"Stop": func(c call) int {
		k := c.take()
		c.stopTake(k)
		c.group.Charge(c.L, int64(len(k.result)/reworkBytes), int64(len(k.result)))
		return c.results(lua.LString(k.result))
	},
}

var takeFields = api{"__tostring": func(c call) int { return c.results(lua.LString("take")) }}

func (c call) take() *take {
	k, ok := c.arg(1, "self").userdata().(*take)
	if !ok {
		c.fail("self is not a take: call it with a colon, as in take:%s()", c.name)
	}
	return k
}

// recordCall takes (actors, options).
func (c call) recordCall() int {
	subjects, b := c.arg(1, "actors").subjects(), c.arg(2, "options").brief()
	c.group.Charge(c.L, packCost+createCost*int64(len(subjects)*(1+len(b.fields))), handleBytes)
	k, err := c.newTake(subjects, b)
	c.must(err)
	file, _ := c.loading()
	k.planned, c.actions.takes = file != "", append(c.actions.takes, k)
	c.sample(k)
	return c.results(&lua.LUserData{Value: k, Metatable: c.takeType})
}

// subjects reads an object, a list of them, or a table of them by their actors' names.
func (a argument) subjects() (all []subject) {
	if a.value.Type() != lua.LTTable {
		t := a.thing()
		return []subject{{name: recording.ActorName(t.name()), thing: t}}
	}
	a.group.Each(a.L, a.table(), func(key, value lua.LValue) {
		t := argument{a.call, value, "each of " + a.label, a.n}.thing()
		name, named := key.(lua.LString)
		if !named {
			name = lua.LString(t.name())
		}
		if all = append(all, subject{name: strings.Clone(recording.ActorName(string(name[:min(len(name), valid.MaxName)]))), thing: t}); len(all) > recording.MaxTracks {
			a.fail("%s has more than %d objects", a.label, recording.MaxTracks)
		}
	})
	if len(all) == 0 {
		a.fail("%s must have at least one object", a.label)
	}
	slices.SortStableFunc(all, func(x, y subject) int { return olderThing(x.thing, y.thing) })
	return all
}

func (a argument) brief() brief {
	a = a.options("tracks", "fields", "precision", "seconds")
	b, names := usualBrief(), characteristicNames()
	if given := a.field("tracks"); !given.absent() {
		b.characteristics = nil
		given.eachItem(len(names), func(item argument) { b.characteristics = append(b.characteristics, names[item.choice(names...)]) })
	}
	a.field("fields").eachItem(replica.MaxFields, func(item argument) { b.fields = append(b.fields, item.ownText(replica.MaxFieldName)) })
	b.decimals = decimalsFor(a.field("precision").numberOr(defaultPrecision, valid.Span{0, 1}))
	const day = (recording.MaxTicks - 1) / recording.TickRate
	b.ticks = 1 + int(ticksIn(a.field("seconds").numberOr(day, valid.Span{0, day})))
	return b
}

// eachItem reads a list that may be empty or absent.
func (a argument) eachItem(limit int, read func(argument)) {
	if !a.absent() && !a.item(1).absent() {
		for i := range a.length(limit) {
			read(a.item(i + 1))
		}
	}
}
