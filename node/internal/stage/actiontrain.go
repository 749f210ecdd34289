package stage

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	recording "paranode/assets/action"
	"paranode/node/internal/phrase"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// training is the world's author playing a part.
type training struct {
	// actor is whose part it is. The avatar drives it, or else stands in for it.
	actor  *thing
	driven bool
	take   *take
	// What follows is put back at the cut.
	pose         world.Motion
	transparency float32
	text         string
	controllers  []world.Controller
}

// cutting is what a training has recorded.
type cutting struct {
	actor  *thing
	name   string
	action string
}

// Train starts to record the character of a name as the player plays it, or with no name
// the avatar. extras are further characteristics and fields. It says whether the player
// has the character's controls, or only stands in for it.
func (s *Stage) Train(name string, extras []string) (actor string, driven bool, err error) {
	if s.actions.training != nil {
		return "", false, errors.New("a take is being recorded: end it with cut")
	}
	t, err := s.trainee(name)
	if err != nil {
		return "", false, err
	}
	b, avatar := usualBrief(), s.player.object
	for _, extra := range extras {
		if slices.Contains(characteristicNames(), extra) {
			b.characteristics = append(b.characteristics, extra)
		} else {
			b.fields = append(b.fields, extra)
		}
	}
	tr := &training{actor: t, pose: avatar.Motion(), transparency: avatar.Effects().Transparency, text: avatar.Text()}
	who := subject{name: recording.ActorName(t.name()), thing: s.player, voice: s.player}
	if tr.driven = t != s.player && s.owns(t) && t.object.Kind() == world.Character && t.object.Entered() && t.object.Mounted() == nil; tr.driven {
		who.thing = t
	}
	if tr.take, err = s.newTake([]subject{who}, b); err != nil {
		return "", false, err
	}
	s.stopAction(s.player, "interrupted")
	if err := s.takePart(tr); err != nil {
		s.stopTake(tr.take)
		return "", false, fmt.Errorf("cannot take the place of %s: %w", t, s.explain(err))
	}
	s.used, s.actions.training = true, tr
	s.proclaim("ontrain", numberField("object", float64(t.object.ID())), textField("name", t.name()))
	return t.name(), tr.driven || t == s.player, nil
}

func (s *Stage) trainee(name string) (*thing, error) {
	if name == "" {
		return s.player, nil
	}
	if exact := s.byName[name]; len(exact) > 0 {
		return exact[0], nil
	}
	names := slices.Sorted(maps.Keys(s.byName))
	choices := make([]phrase.Names, len(names))
	for i, known := range names {
		choices[i] = phrase.Names{Usual: []string{known}}
	}
	found := phrase.Find(choices, name)
	if len(found) == 0 {
		return nil, fmt.Errorf("no object is named %s: look lists those near you", phrase.Quote(name, valid.MaxName))
	} else if len(found) > 1 {
		return nil, fmt.Errorf("that may be %q or %q: give the whole name", names[found[0]], names[found[1]])
	}
	return s.byName[names[found[0]]][0], nil
}

// takePart hides the avatar in the driver's seat, so that keys, commands and the camera all
// work as ever.
func (s *Stage) takePart(tr *training) error {
	avatar, o := s.player.object, tr.actor.object
	if tr.actor == s.player {
		return nil
	}
	if s.stopAction(tr.actor, "interrupted"); !tr.driven {
		avatar.Detach()
		avatar.SetPosition(o.Position())
		avatar.SetFacing(o.Facing())
	} else if err := avatar.Mount(o, [3]float64{}); err != nil {
		return err
	} else {
		tr.controllers = o.Controllers()
		o.SetControllers(nil)
		o.Stop()
		s.showAvatar(1, "")
	}
	s.scene.Follow(avatar)
	return nil
}

func (s *Stage) showAvatar(transparency float32, text string) {
	avatar := s.player.object
	e := avatar.Effects()
	e.Transparency = transparency
	avatar.SetEffects(e)
	avatar.SetText(text)
	s.restyled(s.player)
}

// inTraining reports whether the author is playing a thing's part.
func (s *Stage) inTraining(t *thing) bool {
	tr := s.actions.training
	return tr != nil && (t == tr.actor || t == s.player)
}

// tendTraining takes the first sample only now that ontrain has put everyone in place.
func (s *Stage) tendTraining() {
	if tr := s.actions.training; tr != nil && tr.take.writer != nil && tr.take.length == 0 {
		if !tr.driven && tr.actor != s.player && tr.actor.valid() {
			_ = s.takePart(tr) // only mounting fails
		}
		s.actions.takes = append(s.actions.takes, tr.take)
		s.sample(tr.take)
	}
}

// Cut ends any training, and gives the last take that has not been Kept.
func (s *Stage) Cut() ([]byte, error) {
	a, avatar := &s.actions, s.player.object
	if tr := a.training; tr != nil {
		s.tendTraining()
		s.stopTake(tr.take)
		a.training, a.uncut = nil, &cutting{tr.actor, tr.actor.name(), tr.take.result}
		if tr.actor != s.player {
			avatar.Detach()
			avatar.SetPosition(tr.pose.Position)
			avatar.SetRotation(tr.pose.Rotation)
			s.showAvatar(tr.transparency, tr.text)
		}
		if tr.driven && tr.actor.valid() {
			tr.actor.object.Stop()
			if len(tr.actor.object.Controllers()) == 0 {
				tr.actor.object.SetControllers(tr.controllers)
			}
		}
	}
	if a.uncut == nil {
		return nil, errors.New("there is no take: start one with train")
	}
	return []byte(a.uncut.action), nil
}

// Kept tells scripts that what Cut gave is in the world's folder at path.
func (s *Stage) Kept(path string) {
	if cut := s.actions.uncut; cut != nil {
		s.actions.uncut = nil
		s.proclaim("oncut", numberField("object", float64(cut.actor.object.ID())), textField("name", cut.name),
			textField("path", path), textField("action", cut.action))
	}
}
