package stage

import (
	"slices"
	"strings"
	"unicode"

	"paranode/node/internal/presence/commons"
	"paranode/world"
)

const avatarModel = "builtin:biped"

// tameAvatar makes what a player says of itself fit to show.
func (e *shared) tameAvatar(d *description, nick string) {
	said := d.Essence
	d.Essence = essence{Name: avatarName(e.id.Maker.Node), Kind: world.Character, Model: said.Model, Trigger: said.Trigger, Gait: said.Gait}
	made := &d.Essence
	if !e.mayName(made.Model) {
		made.Model = avatarModel
	}
	for i, scale := range said.Scale {
		made.Scale[i] = min(scale, maxAvatarScale)
	}
	made.Radius = min(said.Radius, maxAvatarRadius/max(made.Scale[0], made.Scale[2], 1))
	made.Gait.Height = min(said.Gait.Height, maxAvatarHeight/max(made.Scale[1], 1))
	e.tameTrim(&d.Trim, &trim{})
	d.Trim.Text = avatarLabel(nick, d.Trim.Text)
}

func avatarName(node string) string { return "player:" + node }

// avatarLabel is one line that starts with the nick.
func avatarLabel(nick, text string) string {
	text = strings.ToValidUTF8(text[:min(len(text), maxAvatarText)], "")
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
	if text == "" || text == nick {
		return nick
	}
	return nick + " (" + text + ")"
}

// tameWords holds what a player writes above a thing to the rules of talk.
func (s *Stage) tameWords(d, had *trim, node string) {
	if s.member.Commons.Muted(node) {
		d.Text, d.Bubble, d.Hushed = had.Text, had.Bubble, had.Hushed
	}
	if d.Bubble != had.Bubble {
		d.Bubble = commons.Clean(d.Bubble)
	}
}

// tameTrim bounds what a player gives a thing. What it had already may stay.
func (e *shared) tameTrim(d, had *trim) {
	if d.Texture != had.Texture && !e.mayName(d.Texture) {
		d.Texture = had.Texture
	}
	if l := &d.Light; *l != had.Light {
		l.Range = min(l.Range, maxPlayerLightRange)
		for i := range 3 {
			l.Color[i], l.Position[i] = min(l.Color[i], maxPlayerIntensity), eitherWay(l.Position[i], maxPlayerOffset)
		}
	}
	if p := &d.Emitter; *p != had.Emitter {
		p.Rate, p.Burst, p.Life = min(p.Rate, maxPlayerRate), min(p.Burst, maxPlayerBurst), min(p.Life, maxPlayerLife)
		p.Radius, p.Spread = min(p.Radius, maxPlayerOffset), min(p.Spread, maxPlayerParticleSpeed)
		p.Size = [2]float64{min(p.Size[0], maxPlayerParticle), min(p.Size[1], maxPlayerParticle)}
		for i := range 3 {
			p.Offset[i] = eitherWay(p.Offset[i], maxPlayerOffset)
			p.Velocity[i] = eitherWay(p.Velocity[i], maxPlayerParticleSpeed)
			p.Acceleration[i] = eitherWay(p.Acceleration[i], maxPlayerParticleSpeed)
		}
		if !e.mayName(p.Texture) {
			p.Texture = ""
		}
	}
	var sounds []sharedSound
	for _, v := range d.Sounds {
		if at := slices.IndexFunc(had.Sounds, v.is); at >= 0 {
			v.Range = had.Sounds[at].Range
		} else if v.Range = min(v.Range, maxPlayerSoundRange); !e.mayName(v.Path) {
			continue
		}
		sounds = append(sounds, v)
	}
	d.Sounds = sounds
}

func eitherWay(v, most float64) float64 { return min(max(v, -most), most) }

// mayName reports whether a player may have others load an asset for the thing: one
// that is built in or this world's, and not one of very many.
func (e *shared) mayName(path string) bool {
	const scheme = "para://"
	if path == "" || slices.Contains(e.named, path) {
		return true
	}
	if strings.EqualFold(path[:min(len(path), len(scheme))], scheme) || len(e.named) == maxPlayerAssets || len(path) > maxName {
		return false
	}
	e.named = append(e.named, path)
	return true
}
