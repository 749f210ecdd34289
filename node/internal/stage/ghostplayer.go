package stage

import (
	"slices"
	"strings"
	"unicode/utf8"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/form"
	"paranode/node/internal/stage/valid"
)

// knownPlayer is another player as the roster last had it. Only one who has entered
// has a nick to show, and so a ghost.
type knownPlayer struct {
	node, nick     string
	entered, muted bool
}

// avatarOf is a player's own character or its ghost, or nil if it is out of sight.
func (s *Stage) avatarOf(node string) *thing { return s.sharing.things[replica.Avatar(node)] }

// playerOf gives the node whose avatar a thing is, or "".
func (s *Stage) playerOf(t *thing) string {
	if e := t.shared(); e.global() && !e.id.Maker.Hosted() {
		return e.id.Maker.Node
	}
	return ""
}

// bubble shows a line of talk above a player's avatar, on this node alone.
func (s *Stage) bubble(node, text string) {
	t := s.avatarOf(node)
	if t == nil || !s.cfg.Player || text == "" {
		return
	}
	text = strings.Clone(strings.ToValidUTF8(text[:min(len(text), valid.MaxText)], ""))
	fx := t.object.Effects()
	fx.Bubble, fx.Hushed, t.shared().talk = text, s.scene.Time()+readingTime(text), text
	t.object.SetEffects(fx)
}

func readingTime(text string) float64 {
	return bubbleSeconds + float64(readingSeconds*float64(utf8.RuneCountInString(text)))
}

// meetPlayer has watchPlayers follow one, and says how the roster has it now.
func (s *Stage) meetPlayer(node string) (nick string, entered bool) {
	g := &s.sharing.ghosts
	player, entered := s.member.Commons.Player(node)
	if avatar := s.avatarOf(node); (avatar == nil || s.isAwaited(avatar)) && !slices.ContainsFunc(g.players, func(p *knownPlayer) bool { return p.node == node }) {
		g.players = append(g.players, &knownPlayer{node, player.Nick, entered, s.member.Commons.Muted(node)})
	}
	return player.Nick, entered
}

// watchPlayers keeps the avatars in step with the roster.
func (s *Stage) watchPlayers() {
	g, table := &s.sharing.ghosts, s.member.Entities
	for _, p := range g.players {
		player, entered := s.member.Commons.Player(p.node)
		avatar, muted := s.avatarOf(p.node), s.member.Commons.Muted(p.node)
		switch {
		case entered && (!p.entered || player.Nick != p.nick || muted != p.muted):
			s.reformGhost(replica.Avatar(p.node))
		case !entered && avatar != nil:
			s.dropGhost(avatar)
		case avatar != nil:
			s.boundModel(avatar)
		}
		p.nick, p.entered, p.muted = player.Nick, entered, muted
	}
	g.players = slices.DeleteFunc(g.players, func(p *knownPlayer) bool {
		_, known := table.Get(replica.Avatar(p.node))
		return !known && s.avatarOf(p.node) == nil
	})
}

// boundModel takes from an avatar a model that has turned out to be huge.
func (s *Stage) boundModel(avatar *thing) {
	l := s.wardrobe.looks[avatar.look]
	if l == nil || l.shape == nil || l.model == form.AvatarModel {
		return
	}
	low, high := l.shape.Reach()
	scale := avatar.object.Scale()
	for i := range scale {
		if float64(max(-low[i], high[i])*scale[i]) > maxAvatarReach && s.wear(avatar, outfit{model: form.AvatarModel}) != nil {
			s.dress(avatar, noLook)
		}
	}
}
