package form

import (
	"slices"
	"strings"
	"unicode"

	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// Tamer bounds what players say of one object. The zero value is ready.
type Tamer struct {
	// named are the assets that they have given it.
	named []string
}

// AvatarModel is what a player looks like unless it has chosen a model that it may.
const AvatarModel = "builtin:biped"

// Avatar makes what a player says of itself fit to show.
func (t *Tamer) Avatar(d *Description, node, nick string) {
	said := d.Essence
	d.Essence = Essence{Name: AvatarName(node), Kind: world.Character, Model: said.Model, Trigger: said.Trigger, Gait: said.Gait}
	made := &d.Essence
	if !t.mayName(made.Model) {
		made.Model = AvatarModel
	}
	for i, scale := range said.Scale {
		made.Scale[i] = min(scale, maxAvatarScale)
	}
	made.Radius = min(said.Radius, MaxAvatarRadius/max(made.Scale[0], made.Scale[2], 1))
	made.Gait.Height = min(said.Gait.Height, MaxAvatarHeight/max(made.Scale[1], 1))
	t.Trim(&d.Trim, &Trim{})
	d.Trim.Text = AvatarLabel(nick, d.Trim.Text)
}

// AvatarName is that of a player's object in other members' scenes.
func AvatarName(node string) string { return "player:" + node }

// AvatarLabel is one line that starts with the nick.
func AvatarLabel(nick, text string) string {
	text = strings.ToValidUTF8(text[:min(len(text), maxAvatarText)], "")
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
	if text == "" || text == nick {
		return nick
	}
	return nick + " (" + text + ")"
}

// Trim bounds what a player gives a thing. What it had already may stay.
func (t *Tamer) Trim(d, had *Trim) {
	if d.Texture != had.Texture && !t.mayName(d.Texture) {
		d.Texture = had.Texture
	}
	if l := &d.Light; *l != had.Light {
		l.Range = min(l.Range, MaxPlayerLightRange)
		for i := range 3 {
			l.Color[i], l.Position[i] = min(l.Color[i], maxPlayerIntensity), valid.EitherWay(l.Position[i], maxPlayerOffset)
		}
	}
	if p := &d.Emitter; *p != had.Emitter {
		p.Rate, p.Burst, p.Life = min(p.Rate, MaxPlayerRate), min(p.Burst, maxPlayerBurst), min(p.Life, maxPlayerLife)
		p.Radius, p.Spread = min(p.Radius, maxPlayerOffset), min(p.Spread, maxPlayerParticleSpeed)
		p.Size = [2]float64{min(p.Size[0], maxPlayerParticle), min(p.Size[1], maxPlayerParticle)}
		for i := range 3 {
			p.Offset[i] = valid.EitherWay(p.Offset[i], maxPlayerOffset)
			p.Velocity[i] = valid.EitherWay(p.Velocity[i], maxPlayerParticleSpeed)
			p.Acceleration[i] = valid.EitherWay(p.Acceleration[i], maxPlayerParticleSpeed)
		}
		if !t.mayName(p.Texture) {
			p.Texture = ""
		}
	}
	var sounds []Sound
	for _, v := range d.Sounds {
		if at := slices.IndexFunc(had.Sounds, v.Is); at >= 0 {
			v.Range = had.Sounds[at].Range
		} else if v.Range = min(v.Range, maxPlayerSoundRange); !t.mayName(v.Path) {
			continue
		}
		sounds = append(sounds, v)
	}
	d.Sounds = sounds
}

// mayName reports whether a player may have others load an asset for the thing: one
// that is built in or this world's, and not one of very many.
func (t *Tamer) mayName(path string) bool {
	const scheme = "para://"
	if path == "" || slices.Contains(t.named, path) {
		return true
	}
	if strings.EqualFold(path[:min(len(path), len(scheme))], scheme) || len(t.named) == MaxPlayerAssets || len(path) > valid.MaxName {
		return false
	}
	t.named = append(t.named, path)
	return true
}
