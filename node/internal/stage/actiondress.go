package stage

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	recording "paranode/assets/action"
	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// How a clip is played, if it does not loop.
const onceMode, holdMode = "once", "hold"

// news notes the values of some standard tracks, and reports whether any has changed.
func (f frame) news(first, count int) (changed bool) {
	for i := first; i < first+count; i++ {
		if v := f.value(i); v != f.shown[i] {
			f.shown[i], changed = v, true
		}
	}
	return changed
}

func shownText(v recording.Value, limit int) string {
	text := v.String()
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "")
	}
	return strings.Clone(text)
}

// dressFor gives an actor all that has changed, but for its pose.
func (s *Stage) dressFor(p *performance, f frame) {
	t, o, what := p.thing, p.thing.object, traits(0)
	if f.news(scaleTracks, 3) {
		o.SetScale(f.three(scaleTracks, o.Scale(), valid.Sizes))
		what |= scaleTrait
	}
	if f.news(colorTracks, 3) {
		had := o.Color()
		color := f.three(colorTracks, mgl64.Vec3{float64(had[0]), float64(had[1]), float64(had[2])}, valid.Span{0, 1})
		o.SetColor([3]float32{float32(color[0]), float32(color[1]), float32(color[2])})
		what |= colorTrait
	}
	if f.news(textTrack, 1) {
		o.SetText(shownText(f.shown[textTrack], valid.MaxText))
		what |= textTrait
	}
	if what |= s.affect(o, f); what != 0 {
		s.restyled(t)
		s.played(t, what)
	}
	for i, track := range f.fields {
		if v := f.part.At(track, f.tick); v != f.shown[standardTracks+i] {
			f.shown[standardTracks+i] = v
			s.playField(t, p.reel.Tracks[track].Name, v)
		}
	}
}

func (s *Stage) affect(o *world.Object, f frame) (what traits) {
	e := o.Effects()
	if f.news(transparencyTrack, 1) {
		what |= transparencyTrait
		e.Transparency = float32(min(max(f.shown[transparencyTrack].Number, 0), 1))
	}
	if f.news(sayTrack, 1) {
		what |= bubbleTrait
		if e.Bubble, e.Hushed = shownText(f.shown[sayTrack], valid.MaxText), 0; e.Bubble != "" {
			e.Hushed = s.scene.Time() + recording.MaxTicks/recording.TickRate
		}
	}
	if f.news(clipTrack, 3) {
		what |= animationTrait
		call{Stage: s}.animate(&e, s.clipOf(f.role), defaultFade)
	}
	if what != 0 {
		o.SetEffects(e)
	}
	return what
}

func (s *Stage) clipOf(r *role) world.Animation {
	clip, mode := shownText(r.shown[clipTrack], valid.MaxName), strings.ToLower(r.shown[clipModeTrack].Text)
	if clip == "" {
		return world.Animation{}
	}
	a := world.Animation{Clip: clip, Start: s.scene.Time(), Speed: 1, Once: mode == onceMode || mode == holdMode, Hold: mode == holdMode}
	if speed := r.shown[clipSpeedTrack]; speed.Kind == recording.Number {
		a.Speed = valid.EitherWay(speed.Number, valid.MaxPlaybackSpeed)
	}
	return a
}

// undress ends the loop and the bubble that an action has left, which would else stay for ever.
func (s *Stage) undress(p *performance) {
	if p.role == nil || !p.thing.valid() {
		return
	}
	o := p.thing.object
	e := o.Effects()
	if clip := s.clipOf(p.role); clip.Clip != "" && clip.Clip == e.Animation.Clip && !e.Animation.Once {
		call{Stage: s}.animate(&e, world.Animation{}, defaultFade)
	}
	if e.Bubble != "" && e.Bubble == shownText(p.role.shown[sayTrack], valid.MaxText) {
		e.Hushed = s.scene.Time() + readingTime(e.Bubble)
	}
	if e != o.Effects() {
		o.SetEffects(e)
		s.restyled(p.thing)
	}
}

func scriptValue(v recording.Value) lua.LValue {
	switch v.Kind {
	case recording.None:
		return lua.LNil
	case recording.Number:
		return lua.LNumber(v.Number)
	case recording.Text:
		return lua.LString(v.Text)
	default:
		return lua.LBool(v.Kind == recording.True)
	}
}

// trackValue is None for a table.
func trackValue(v lua.LValue) recording.Value {
	switch v := v.(type) {
	case lua.LNumber:
		return recording.NumberOf(float64(v))
	case lua.LString:
		return recording.TextOf(string(v))
	case lua.LBool:
		return recording.TruthOf(bool(v))
	}
	return recording.Value{}
}

// playField leaves out a value that SetField would refuse.
func (s *Stage) playField(t *thing, name string, v recording.Value) {
	value, _ := s.group.Pack(nil, scriptValue(v)) // it is data
	e, err := s.share(t)
	if err != nil || len(value) > replica.MaxFieldValue {
		return
	}
	if e.foreign {
		_ = s.member.Entities.SetField(e.id, name, value) // the maker has the last word
		return
	}
	had := e.fields[name]
	if slices.Equal(had.value, value) || had.unused() && len(e.fields) >= replica.MaxFields ||
		s.putField(t, name, sharedField{value: value, open: had.open}) != nil {
		return
	}
	if e.published {
		_ = s.member.Entities.SetField(e.id, name, value) // it is within the limits
	}
	s.unsaved(t, playedWith|fieldsDue)
	s.tellField(t, name)
}
